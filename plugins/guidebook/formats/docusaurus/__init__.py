"""Docusaurus sites: their configuration, documents, sidebars and MDX."""

from pathlib import Path

from guidebook.formats.docusaurus.bundled import bundled_files
from guidebook.formats.docusaurus.component_scanner import scan_components
from guidebook.formats.docusaurus.definitions import find_definition
from guidebook.formats.docusaurus.detection import detect
from guidebook.formats.docusaurus.new_release import release
from guidebook.formats.docusaurus.reader import read, read_blogs, read_standalone, read_static, versions
from guidebook.reading.format import Format
from guidebook.reading.markdown.context import Syntax
from guidebook.reading.model import ComponentRules


def _syntax() -> Syntax:
    from guidebook.formats.docusaurus.syntax import SYNTAX

    return SYNTAX


FORMAT = Format(
    name="docusaurus",
    read=read,
    syntax=_syntax,
    components=ComponentRules(
        Path(__file__).with_name("components"), scan_components, "the component <{}>", find_definition
    ),
    versions=versions,
    release=release,
    parts={"standalone_pages": read_standalone, "blog": read_blogs, "static": read_static},
    built_copies=bundled_files,
    detect=detect,
)
