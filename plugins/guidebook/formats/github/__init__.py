"""Folders of Markdown, written to be read on GitHub or GitLab."""

from guidebook.formats.github.reader import read
from guidebook.reading.format import Format, syntax_in

FORMAT = Format(name="github", read=read, syntax=syntax_in("guidebook.formats.github.syntax"))
