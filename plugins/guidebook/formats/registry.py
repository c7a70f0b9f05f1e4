"""The list of formats. No other code names a format."""

from collections.abc import Mapping
from types import MappingProxyType

from guidebook.formats import crd, docusaurus, github, helm, hugo, mdbook, mkdocs
from guidebook.formats.model import Format

# In the order in which `guidebook init` looks for them.
FORMATS: Mapping[str, Format] = MappingProxyType(
    {
        each.name: each
        for each in (
            docusaurus.FORMAT,
            hugo.FORMAT,
            mkdocs.FORMAT,
            mdbook.FORMAT,
            github.FORMAT,
            crd.FORMAT,
            helm.FORMAT,
        )
    }
)
# For a folder in which no format finds a site.
PLAIN_FORMAT = github.FORMAT
# For the pages of the site's own `docs_dir`.
OWN_FORMAT = mkdocs.FORMAT
