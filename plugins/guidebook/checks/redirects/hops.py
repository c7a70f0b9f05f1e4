"""The table that redirects from all places go into, and following them to their ends."""

import re

from msgspec import Struct

from guidebook.catalog.addresses import Addresses
from guidebook.catalog.model import Catalog, address_key
from guidebook.findings import Finding, Origin
from guidebook.project import Project
from guidebook.sources.tree import join
from guidebook.text import did_you_mean

_UNSAFE = re.compile(r"[\x00-\x1f\\]|(^|/)\.\.(/|$)|://|[^/]{200}")


class Redirect(Struct, frozen=True):
    # Both from the site's root, with a leading slash and not percent-encoded. The target may be a URL.
    source: str
    target: str
    # Not for the default version's named addresses, which a release turns into pages.
    permanent: bool = True


class Hop(Struct, frozen=True):
    source: str
    # None for an address that is declared gone.
    target: str | None
    # Where it is written. Without that, its faults are nobody's to mend, and are not reported.
    origin: Origin | None = None
    permanent: bool = True
    is_imported: bool = False


class Hops:
    def __init__(self, project: Project, catalog: Catalog) -> None:
        self.project = project
        self.catalog = catalog
        self.addresses = Addresses(project.options, catalog.default, project.directory_urls)
        # One for each line, though a line of `redirects:` makes a hop in every edition.
        self.findings: dict[Origin, Finding] = {}
        self._hops: dict[str, Hop] = {}
        self._sections = {self._section(key) for key in catalog.by_address}

    def __contains__(self, address: str) -> bool:
        return address_key(address) in self._hops

    def add(self, hop: Hop) -> None:
        """A live page beats every hop, and an earlier hop a later one."""
        if _UNSAFE.search(hop.source):
            self.refuse(hop, "is no address inside the site")
        elif not self.catalog.page_at(hop.source):
            self._hops.setdefault(address_key(hop.source), hop)
        elif address_key(hop.source) != address_key(hop.target or "?"):
            self.refuse(hop, "would hide the page that is published there")

    def refuse(self, hop: Hop, fault: str, hint: str = "") -> None:
        if hop.origin:
            message = f"the redirect from {hop.source[:200]} {fault}"
            self.findings.setdefault(hop.origin, Finding("redirect-invalid", message, hop.origin, hint))

    def resolve_all(self) -> dict[str, Redirect]:
        return {key: redirect for key, hop in self._hops.items() if (redirect := self.resolve(hop))}

    def resolve(self, first: Hop) -> Redirect | None:
        hop, seen = first, set()
        while hop.target is not None:
            path, suffix = split_target(hop.target)
            key = address_key(path)
            if page := self.catalog.page_at(path):
                return Redirect(first.source, f"/{page.address}{suffix}", first.permanent)
            if key not in self._hops and self._is_elsewhere(path, hop):
                return Redirect(first.source, hop.target, first.permanent)
            if key in seen:
                self.refuse(first, "leads in a loop")
                break
            if key not in self._hops:
                self._refuse_dead_end(hop, path)
                break
            seen.add(key)
            hop = self._hops[key]
        return None

    def _refuse_dead_end(self, hop: Hop, path: str) -> None:
        if hop.origin and hop.origin not in self.findings:
            hint = did_you_mean(f"/{address_key(path)}", (f"/{key}" for key in self.catalog.by_address))
            self.refuse(hop, f"leads to {path}, where there is no page", hint)

    def _is_elsewhere(self, path: str, hop: Hop) -> bool:
        """Whether it is another site, one of the site's own files, or a part that is not built here."""
        if "://" in path or self.catalog.volumes[self.catalog.default.version][0].tree.is_file(join(path)):
            return True
        return hop.is_imported and self._section(address_key(path)) not in self._sections

    def _section(self, key: str) -> str:
        head, _, rest = key.partition("/")
        return rest.partition("/")[0] if head in self.catalog.languages else head


def split_target(target: str) -> tuple[str, str]:
    """Its path, and its query and fragment."""
    path = re.split("[?#]", target, maxsplit=1)[0]
    return path, target[len(path) :]
