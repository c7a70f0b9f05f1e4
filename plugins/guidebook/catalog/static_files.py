"""Choose which static files of the sources are published, and at which addresses."""

import re
from collections.abc import Container, Iterable, Iterator

from guidebook.catalog.model import Catalog, File
from guidebook.findings import SITE, Finding, Origin
from guidebook.reading.model import SourceVersion
from guidebook.sources.tree import enclosing_folders
from guidebook.support.file_names import is_inert

# Matches paths such as `.well-known/...` or `ads.txt`. Search engines, app stores and certificate authorities
# accept such files as proof of owning the domain, so only a trusted source may publish them.
SPEAKS_FOR_SITE = re.compile(r"(?i)\.|[^/]*\.(txt|json|toml)$")


def add_static_files(catalog: Catalog, sources: Iterable[SourceVersion], reserved: Container[str]) -> None:
    """Add the sources' static files to the catalog. `reserved` names the files that the build writes."""
    if not (sources := [each for each in sources if each.static_files]):
        return
    own, editions = catalog.own_tree, tuple(map(str, catalog.editions))
    pages = {page.file for page in catalog.by_address.values()}
    folders = {folder for name in pages for folder in enclosing_folders(name)[1:]}
    for source in sources:
        for address, path in source.static_files.items():
            if reason := catalog.withholding.reason(source.tree, path, "static"):
                cause = reason
            elif not source.options.trusted and (not is_inert(address) or SPEAKS_FOR_SITE.match(address)):
                cause = "its name or type is not known to be harmless, and the source is not `trusted`"
            elif address == "_headers":
                catalog.headers.append(File(source.tree, path))
                continue
            elif (
                address in reserved
                or address in folders
                or own.is_file(address)
                or any(each in pages or each in catalog.static for each in enclosing_folders(address))
            ):
                cause = "the site has a page or a file of its own there"
            else:
                catalog.static[address] = File(source.tree, path)
                continue
            message = f"/{address} is not published: {cause}"
            catalog.findings.append(
                Finding("static-withheld", message, Origin(source.name, path), editions=editions)
            )


def overwritten_files(catalog: Catalog) -> Iterator[Finding]:
    """Report each HTML file in `docs_dir` whose place a page takes."""
    written = {name for name in catalog.own_files if name.endswith(".html")}
    for name in sorted(written.intersection(page.file for page in catalog.by_address.values() if written)):
        message = f"/{name} is not published: the site has a page there"
        hint, editions = "; delete the file, or move the page", tuple(map(str, catalog.editions))
        yield Finding("static-withheld", message, Origin(SITE, name), hint, editions)
