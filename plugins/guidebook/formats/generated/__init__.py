"""The pages that Guidebook writes itself, such as the list of a release's changes."""

from guidebook.reading.format import Format
from guidebook.reading.generated import html_syntax
from guidebook.reading.model import SourceVersion

FORMAT = Format(
    name="generated",
    read=lambda request, version: SourceVersion(
        tree=request.tree, options=request.options, guides=[], folders=()
    ),
    syntax=html_syntax,
)
