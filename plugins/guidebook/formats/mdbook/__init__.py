"""mdBook books, whose pages are the chapters listed in `SUMMARY.md`."""

from pathlib import Path

from guidebook.formats.mdbook.directives import scan_components
from guidebook.formats.mdbook.reader import detect, read
from guidebook.reading.format import Format, syntax_in
from guidebook.reading.model import ComponentRules

FORMAT = Format(
    name="mdbook",
    read=read,
    syntax=syntax_in("guidebook.formats.mdbook.syntax"),
    components=ComponentRules(Path(__file__).with_name("components"), scan_components, 'the directive "{}"'),
    detect=detect,
)
