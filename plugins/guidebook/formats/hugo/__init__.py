"""Hugo sites: their configuration, content, menus and shortcodes."""

from pathlib import Path

from guidebook.formats.hugo.detection import detect
from guidebook.formats.hugo.go_templates import translate_shortcode
from guidebook.formats.hugo.new_release import release
from guidebook.formats.hugo.reader import read, read_blogs, read_standalone, read_static, versions
from guidebook.formats.hugo.shortcodes import scan_components
from guidebook.formats.model import ComponentRules, Format
from guidebook.render.markdown.context import Syntax


def _syntax() -> Syntax:
    from guidebook.formats.hugo.syntax import SYNTAX

    return SYNTAX


FORMAT = Format(
    name="hugo",
    read=read,
    syntax=_syntax,
    components=ComponentRules(
        Path(__file__).with_name("components"), scan_components, 'the shortcode "{}"', translate_shortcode
    ),
    versions=versions,
    release=release,
    parts={"standalone_pages": read_standalone, "blog": read_blogs, "static": read_static},
    detect=detect,
)
