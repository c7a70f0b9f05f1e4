"""The registry of source formats. All other code looks formats up here instead of naming them."""

from collections.abc import Mapping
from functools import cache

from guidebook.extension import with_added
from guidebook.formats import docusaurus, generated, github, hugo, mdbook, mkdocs
from guidebook.reading.format import Format

# The fallback format, for a folder that no other format recognises as a site.
PLAIN_FORMAT = github.FORMAT
# The format of the pages in the site's own `docs_dir`.
OWN_FORMAT = mkdocs.FORMAT
# The format of the pages that Guidebook generates. A source cannot choose this format.
GENERATED_FORMAT = generated.FORMAT


@cache
def formats() -> Mapping[str, Format]:
    """Return the formats by name, in the order in which `guidebook init` looks for them."""
    built_in = (docusaurus.FORMAT, hugo.FORMAT, OWN_FORMAT, mdbook.FORMAT, PLAIN_FORMAT, GENERATED_FORMAT)
    core = {each.name: each for each in built_in}
    return with_added("format", core, lambda extension: ((each.name, each) for each in extension.formats))
