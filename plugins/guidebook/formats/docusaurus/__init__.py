"""Docusaurus sites: their configuration, documents, sidebars and MDX."""

from pathlib import Path

from guidebook.formats.docusaurus.bundled import bundled_address
from guidebook.formats.docusaurus.detection import detect
from guidebook.formats.docusaurus.freezing import release
from guidebook.formats.docusaurus.marking import marks
from guidebook.formats.docusaurus.reader import read, read_blogs, read_standalone, read_static, versions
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
    parts={"standalone_pages": read_standalone, "blog": read_blogs, "static": read_static},
    copy_of=bundled_address,
    detect=detect,
)
