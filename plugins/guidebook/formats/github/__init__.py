"""Folders of Markdown, written to be read on GitHub or GitLab."""

from guidebook.formats.github.reader import read
from guidebook.reading.format import Format
from guidebook.reading.markdown.context import Syntax


def _syntax() -> Syntax:
    from guidebook.formats.github.syntax import SYNTAX

    return SYNTAX


FORMAT = Format(name="github", read=read, syntax=_syntax)
