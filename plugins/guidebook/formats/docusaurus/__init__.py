"""Docusaurus sites: their configuration, documents, sidebars and MDX."""

from pathlib import Path

from guidebook.formats.docusaurus import reader
from guidebook.formats.docusaurus.component_scanner import scan_components
from guidebook.formats.docusaurus.definitions import find_definition
from guidebook.formats.docusaurus.detection import detect
from guidebook.formats.docusaurus.loose_pages import owns_pages
from guidebook.formats.docusaurus.new_release import release
from guidebook.reading.format import Format, syntax_in
from guidebook.reading.model import ComponentRules

FORMAT = Format(
    name="docusaurus",
    read=reader.read,
    syntax=syntax_in("guidebook.formats.docusaurus.syntax"),
    components=ComponentRules(
        Path(__file__).with_name("components"), scan_components, "the component <{}>", find_definition
    ),
    versions=reader.versions,
    release=release,
    parts={
        "standalone_pages": reader.read_standalone,
        "blog": reader.read_blogs,
        "static": reader.read_static,
    },
    built_copies=reader.bundled_files,
    detect=detect,
    owns_pages=owns_pages,
)
