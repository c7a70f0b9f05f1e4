"""The page on which a release says what changed. Its lists are added when it is composed."""

from msgspec.structs import replace

from guidebook.catalog.formats import GENERATED_FORMAT
from guidebook.config.options import SourceOptions
from guidebook.reading.generated import generated_guide
from guidebook.reading.model import SourceVersion
from guidebook.support.templating import render_template

PAGE_ID = "version-changes"


def changes_source(beside: SourceVersion, version: str, earlier: str, language: str) -> SourceVersion:
    title = f"Changes in {version}"
    body = render_template("guidebook/version-changes-start.html", title=title, earlier=earlier)
    guide = replace(generated_guide(PAGE_ID, title, body, PAGE_ID, language), compares_with=earlier)
    return SourceVersion(
        tree=beside.tree,
        options=SourceOptions(beside.options.repo, format=GENERATED_FORMAT.name),
        guides=[guide],
        folders=(),
        version=version,
        is_development=beside.is_development,
    )
