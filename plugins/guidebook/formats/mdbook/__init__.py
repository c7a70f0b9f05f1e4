"""Books for mdBook: the chapters that their summary lists."""

from pathlib import Path

from guidebook.formats.mdbook.directives import scan_components
from guidebook.formats.mdbook.reader import detect, read
from guidebook.reading.format import Format
from guidebook.reading.markdown.context import Syntax
from guidebook.reading.model import ComponentRules


def _syntax() -> Syntax:
    from guidebook.formats.mdbook.syntax import SYNTAX

    return SYNTAX


FORMAT = Format(
    name="mdbook",
    read=read,
    syntax=_syntax,
    components=ComponentRules(Path(__file__).with_name("components"), scan_components, 'the directive "{}"'),
    detect=detect,
)
