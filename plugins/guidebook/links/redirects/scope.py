"""Limit the addresses for which an untrusted source may define redirects."""

from urllib.parse import unquote

from guidebook.catalog.addresses import Addresses
from guidebook.catalog.imported_rules import PLACEHOLDER, matcher
from guidebook.catalog.loading.version_series import OF_SOURCE
from guidebook.catalog.model import Catalog, Edition, address_key, guide_pages
from guidebook.catalog.static_files import SPEAKS_FOR_SITE
from guidebook.reading.model import ImportedRule, SourceVersion
from guidebook.sources.tree import is_below, join

_SITE_FOLDERS = ("assets", "_preview")
_SITE_FILES = ("sitemap.xml", "sitemap.xml.gz", "404")


class Scope:
    """The addresses that belong to one source, and those that are reserved for the site or other sources."""

    def __init__(self, name: str, catalog: Catalog, addresses: Addresses) -> None:
        self._name = name
        self._catalog = catalog
        self._into = join(addresses.options.sources[name].into)
        self._folders: set[str] = set()
        self._foreign_folders = {f"{each.root}search" for each in catalog.editions.values()}
        self._foreign_folders.update(_SITE_FOLDERS)
        for edition in catalog.editions:
            for source in catalog.sources[edition.version]:
                folders = {each.lower() for each in _folders_of(source, addresses, edition)}
                if source.name == name:
                    self._folders |= folders
                elif source.options.into:
                    self._foreign_folders |= folders
        self._foreign_folders -= self._folders
        pages = guide_pages(catalog.by_address.values())
        self._foreign = {
            *(page.address for page in pages if page.guide.source.name != name),
            *(address for address, file in catalog.static.items() if file.tree.source != name),
            *catalog.own_files,
            *_SITE_FILES,
            *(f"{folder}/index" for folder in self._foreign_folders),
        }
        self._foreign_keys = {address_key(each).lower() for each in self._foreign}

    def is_reserved(self, address: str) -> bool:
        """Whether the address belongs to the site itself, or to another source."""
        key = address_key(address).lower()
        is_own = any(folder and is_below(key, folder) for folder in self._folders if self._into)
        return (
            key in self._foreign_keys
            or (bool(SPEAKS_FOR_SITE.match(key)) and not key.startswith(".."))
            or (not is_own and any(is_below(key, folder) for folder in self._foreign_folders))
        )

    def obstacle_to(self, rule: ImportedRule) -> str | None:
        """Return why the source is not allowed to define this rule, or None if it is allowed."""
        is_external = not rule.target.startswith("/") or rule.target.startswith(("//", "/\\"))
        if rule.target and is_external and not rule.status.startswith("3"):
            return "it would serve another host's content as the site's"
        source = unquote(rule.source)
        placeholder = PLACEHOLDER.search(source)
        start = source[: placeholder.start()].rpartition("/")[0] if placeholder else source
        page = None if is_external else self._catalog.page_at(unquote(rule.target.partition("#")[0]))
        # Allow a redirect from any address to the source's own pages, unless `into`
        # confines the source to a folder.
        is_former_address = not self._into and not is_external and rule.status.startswith("3")
        is_former_address &= not page or page.kind == "listing" or page.guide.source.name == self._name
        is_inside = any(is_below(address_key(start).lower(), folder) for folder in self._folders)
        if (
            (".." in source.split("/") and (placeholder or not rule.status.startswith("3")))
            or not source.startswith("/")
            or rule.is_from_domain_root
            or not (is_inside or is_former_address)
            or self.is_reserved(start)
            or (placeholder and (not start or any(map(matcher(rule, ""), self._foreign))))
        ):
            return "it reaches outside the source's own pages"
        return None


def _folders_of(source: SourceVersion, addresses: Addresses, edition: Edition) -> list[str]:
    """Return the folders in which an edition has the source's pages."""
    root = addresses.language_root(edition.language)
    if source.blogs or source.static_files or source.is_own:
        return [join(root, blog.address) for blog in source.blogs]
    if source.options.versions:
        return [
            join(addresses.folder("", Edition(source.name + OF_SOURCE, edition.language), versioned=False))
        ]
    pattern, is_versioned = source.options.url or addresses.options.url, source.options.versioned
    return [
        join(addresses.folder(pattern, edition, versioned=is_versioned, named=is_named), source.options.into)
        for is_named in (False, True)
    ]
