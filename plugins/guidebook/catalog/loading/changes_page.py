"""Create the page that lists a release's changes. `compose/changes_page.py` adds the lists later."""

from msgspec.structs import replace

from guidebook.catalog.formats import GENERATED_FORMAT
from guidebook.config.options import SourceOptions
from guidebook.config.project import Project
from guidebook.reading.generated import generated_guide
from guidebook.reading.model import Guide, SourceVersion
from guidebook.support.languages import say, words_for
from guidebook.support.templating import render_template

PAGE_ID = "version-changes"


def changes_source(beside: SourceVersion, version: str, earlier: str, project: Project) -> SourceVersion:
    guides: list[Guide] = []
    for language in project.languages:
        words = words_for(language, project.options.words)
        title = say(words, "changes_title", version=version)
        body = render_template(
            "guidebook/version-changes-start.html", title=title, earlier=earlier, words=words
        )
        # Add no translation if its text equals the original's. That language then falls back to the original.
        if not guides or body != guides[0].body:
            guide = generated_guide(PAGE_ID, title, body, PAGE_ID, language)
            guides.append(replace(guide, compares_with=earlier))
    return SourceVersion(
        tree=beside.tree,
        options=SourceOptions(beside.options.repo, format=GENERATED_FORMAT.name),
        guides=guides,
        folders=(),
        version=version,
        is_development=beside.is_development,
    )
