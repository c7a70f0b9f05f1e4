"""Hugo sites: their configuration, content, menus and shortcodes."""

from pathlib import Path

from guidebook.formats.hugo.detection import detect
from guidebook.formats.hugo.go_functions import template_values
from guidebook.formats.hugo.layouts import find_definition
from guidebook.formats.hugo.new_release import release
from guidebook.formats.hugo.reader import read, read_blogs, read_standalone, read_static, versions
from guidebook.formats.hugo.shortcodes import scan_components
from guidebook.reading.format import Format, syntax_in
from guidebook.reading.model import ComponentRules, SourceVersion


def _translate(path: str, source: SourceVersion) -> str:
    from guidebook.formats.hugo.go_templates import translate_template

    return translate_template(path, source)


FORMAT = Format(
    name="hugo",
    read=read,
    syntax=syntax_in("guidebook.formats.hugo.syntax"),
    components=ComponentRules(
        folder=Path(__file__).with_name("components"),
        scan_components=scan_components,
        called='the shortcode "{}"',
        find_definition=find_definition,
        hides_unknown=True,
        translate=_translate,
        template_values=template_values,
    ),
    versions=versions,
    release=release,
    parts={"standalone_pages": read_standalone, "blog": read_blogs, "static": read_static},
    detect=detect,
)
