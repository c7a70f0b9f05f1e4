"""MkDocs sites: pages for Python-Markdown, in the order of their own `nav`."""

from pathlib import Path

from guidebook.formats.mkdocs.detection import detect
from guidebook.formats.mkdocs.directives import scan_components
from guidebook.formats.mkdocs.extensions import for_upstream
from guidebook.formats.mkdocs.reader import read
from guidebook.reading.format import Format, syntax_in
from guidebook.reading.model import ComponentRules

FORMAT = Format(
    name="mkdocs",
    read=read,
    syntax=syntax_in("guidebook.formats.mkdocs.syntax"),
    components=ComponentRules(Path(__file__).with_name("components"), scan_components, 'the directive "{}"'),
    detect=detect,
    choose_extensions=for_upstream,
)
