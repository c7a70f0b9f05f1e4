"""Docusaurus sites: their configuration, documents, sidebars and MDX."""

from pathlib import Path

from guidebook.formats.docusaurus.detection import detect
from guidebook.formats.docusaurus.freezing import release
from guidebook.formats.docusaurus.marking import marks
from guidebook.formats.docusaurus.reader import read, read_standalone, versions
from guidebook.formats.model import ComponentRules, Format
from guidebook.markdown.context import Syntax


def _syntax() -> Syntax:
    from guidebook.formats.docusaurus.syntax import SYNTAX

    return SYNTAX


FORMAT = Format(
    name="docusaurus",
    read=read,
    syntax=_syntax,
    components=ComponentRules(Path(__file__).with_name("components"), marks, "the component <{}>"),
    versions=versions,
    release=release,
    read_standalone=read_standalone,
    detect=detect,
)
