"""Hugo sites: their configuration, content, menus and shortcodes."""

from guidebook.formats.hugo.detection import detect
from guidebook.formats.hugo.reader import read, versions
from guidebook.formats.model import Format
from guidebook.markdown.context import Syntax


def _syntax() -> Syntax:
    from guidebook.formats.hugo.syntax import SYNTAX

    return SYNTAX


FORMAT = Format(name="hugo", read=read, syntax=_syntax, versions=versions, detect=detect)
