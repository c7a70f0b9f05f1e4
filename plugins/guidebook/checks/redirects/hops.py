"""The table that redirects from all places go into, and following them to their ends."""

import re

from msgspec import Struct
from msgspec.structs import replace

from guidebook import limits
from guidebook.catalog.addresses import Addresses
from guidebook.catalog.model import Catalog, address_key, file_of
from guidebook.findings import SITE, Finding, Origin
from guidebook.project import Project
from guidebook.sources.tree import join
from guidebook.text import did_you_mean

_UNSAFE = re.compile(r"[\x00-\x1f\\]|(^|/)\.\.(/|$)|://")
_LONGEST_FILE_NAME = 255


class Redirect(Struct, frozen=True):
    # Both from the site's root, with a leading slash and not percent-encoded. The target may be a URL.
    source: str
    target: str
    # Not for the default version's named addresses, which a release turns into pages.
    permanent: bool = True
    # The target's query and fragment.
    suffix: str = ""
    origin: Origin | None = None


class Hop(Struct, frozen=True):
    source: str
    # None for an address that is declared gone.
    target: str | None
    # Where it is written. Without that, its faults are nobody's to mend, and are not reported.
    origin: Origin | None = None
    permanent: bool = True
    suffix: str = ""
    is_imported: bool = False


class Hops:
    def __init__(self, project: Project, catalog: Catalog) -> None:
        self.project = project
        self.catalog = catalog
        self.addresses = Addresses(project.options, catalog.default, project.directory_urls)
        # One for each line, though a line of `redirects:` makes a hop in every edition.
        self.findings: dict[Origin, Finding] = {}
        self._hops: dict[str, Hop] = {}
        # By the file that would answer: `/a.html` and `/a/` lead to one place, but are two redirects.
        self._spellings: dict[str, Hop] = {}
        self._sections = {self._section(key) for key in catalog.by_address}

    def __contains__(self, address: str) -> bool:
        return address_key(address) in self._hops

    def get(self, address: str) -> Hop | None:
        return self._hops.get(address_key(address))

    def add(self, hop: Hop) -> None:
        """A live page beats every hop, and an earlier hop a later one."""
        page, file = self.catalog.page_at(hop.source), file_of(hop.source)
        if _UNSAFE.search(hop.source) or any(
            len(part.encode()) > _LONGEST_FILE_NAME for part in file.split("/")
        ):
            # Also for an address from the lock file, which would die without a word.
            origin = hop.origin or Origin(SITE, self.project.lock_file.name)
            self.refuse(replace(hop, origin=origin), "is no address inside the site")
        elif not page:
            self._spellings.setdefault(
                file, replace(self._hops.setdefault(address_key(hop.source), hop), source=hop.source)
            )
        elif address_key(hop.source) != address_key(hop.target or "?"):
            self.refuse(hop, "would hide the page that is published there")
        elif file != page.file:
            self._spellings.setdefault(file, hop)

    def refuse(self, hop: Hop, fault: str, hint: str = "", code: str = "redirect-invalid") -> None:
        if hop.origin:
            source = hop.source[:200]
            finding = Finding(code, f"the redirect from {source} {fault}", hop.origin, hint, subject=source)
            self.findings.setdefault(hop.origin, finding)

    def resolve_all(self) -> list[Redirect]:
        return [redirect for hop in self._spellings.values() if (redirect := self.resolve(hop))]

    def resolve(self, first: Hop) -> Redirect | None:
        hop, seen = first, set()
        while hop.target is not None:
            key, page = address_key(hop.target), self.catalog.page_at(hop.target)
            if page or (key not in self._hops and self._is_elsewhere(hop.target, hop)):
                target = f"/{page.address}" if page else hop.target
                return Redirect(
                    first.source, target, first.permanent, hop.suffix or first.suffix, first.origin
                )
            if key in seen:
                self.refuse(first, "leads in a loop")
                break
            if key not in self._hops:
                self._refuse_dead_end(hop, hop.target)
                break
            seen.add(key)
            hop = self._hops[key]
        return None

    def is_published(self, path: str) -> bool:
        """Whether it is a page, or one of the site's own files."""
        own_files = self.catalog.volumes[self.catalog.default.version][0].tree
        return bool(self.catalog.page_at(path) or own_files.first_file([join(path), file_of(path)]))

    def _refuse_dead_end(self, hop: Hop, path: str) -> None:
        if hop.origin and hop.origin not in self.findings:
            pages = self.catalog.by_address if len(self.findings) < limits.HINTS else ()
            hint = did_you_mean(f"/{address_key(path)}", (f"/{key}" for key in pages))
            self.refuse(hop, f"leads to {path}, where there is no page", hint)

    def _is_elsewhere(self, path: str, hop: Hop) -> bool:
        """Whether it is another site, one of the site's own files, or a part that is not built here."""
        if "://" in path or self.is_published(path):
            return True
        return hop.is_imported and self._section(address_key(path)) not in self._sections

    def _section(self, key: str) -> str:
        head, _, rest = key.partition("/")
        return rest.partition("/")[0] if head in self.catalog.languages else head


def split_target(written: str) -> tuple[str, str]:
    """Its path, and its query and fragment. This comes before decoding, since a name can hold `#` or `?`."""
    path = re.split("[?#]", written, maxsplit=1)[0]
    return path, written[len(path) :]
