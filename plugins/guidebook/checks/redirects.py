"""Every redirect of the site, each leading to its end in one hop."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from msgspec import Struct

from guidebook.catalog.addresses import Addresses
from guidebook.catalog.model import Catalog, Contents, Page, address_key
from guidebook.checks.moves import Lost, Moves, edition_of, find_moves
from guidebook.config_file import option_origin
from guidebook.findings import SITE, Finding, Origin
from guidebook.formats.model import ImportedRule
from guidebook.formats.reading import without_suffix
from guidebook.markdown.articles import Articles
from guidebook.project import Project
from guidebook.sources.lock import Lock, Published
from guidebook.sources.tree import join
from guidebook.text import did_you_mean
from guidebook.words import match_language

PLACEHOLDER = re.compile(r"\*|:[A-Za-z]")
_UNSAFE = re.compile(r"[\x00-\x1f\\]|(^|/)\.\.(/|$)")


class Redirect(Struct, frozen=True):
    # Both from the site's root, with a leading slash and not percent-encoded. The target may be a URL.
    source: str
    target: str
    # Not for the default version's named addresses, which a release turns into pages.
    permanent: bool = True


class Redirects(Struct, frozen=True):
    # By `address_key` of their sources.
    exact: dict[str, Redirect]
    # Imported rules that only a host can apply, such as wildcards and rewrites.
    patterns: list[ImportedRule]
    moves: Moves
    findings: list[Finding]


class _Hop(Struct, frozen=True):
    source: str
    # None for an address that is declared gone.
    target: str | None
    origin: Origin | None = None
    permanent: bool = True
    is_imported: bool = False


def plan_redirects(project: Project, catalog: Catalog, articles: Articles, lock: Lock) -> Redirects:
    return _Planner(project, catalog).plan(articles, lock)


class _Planner:
    def __init__(self, project: Project, catalog: Catalog) -> None:
        self._project = project
        self._catalog = catalog
        self._addresses = Addresses(project.options, catalog.default, project.directory_urls)
        self._hops: dict[str, _Hop] = {}
        self._findings: list[Finding] = []
        self._sections = {self._section(address) for address in catalog.by_address}

    def plan(self, articles: Articles, lock: Lock) -> Redirects:
        """Each step adds only what the steps before it left open, so their order is their precedence."""
        catalog = self._catalog
        self._add_configured(lock)
        moves = find_moves(
            lock.addresses, catalog, articles, lambda record: address_key(record.address) in self._hops
        )
        self._add_aliases(only={address_key(lost.record.address) for lost in moves.lost})
        for record in lock.addresses:
            page = moves.found.get(record.address)
            if page or record.moved_to:
                self._add(_Hop(record.address, f"/{page.address}" if page else record.moved_to))
        self._add_aliases()
        patterns = [rule for rule in self._imported_rules() if self._add_imported(rule)]
        self._add_entrances()
        exact = {key: redirect for key, hop in self._hops.items() if (redirect := self._resolve(hop))}
        self._add_named(exact)
        self._findings += [
            self._lost(lost) for lost in moves.lost if address_key(lost.record.address) not in self._hops
        ]
        return Redirects(exact, patterns, moves, self._findings)

    def _add(self, hop: _Hop) -> None:
        if _UNSAFE.search(hop.source):
            self._invalid(hop, "is no address inside the site")
        elif not self._catalog.page_at(hop.source):
            self._hops.setdefault(address_key(hop.source), hop)
        elif hop.origin and address_key(hop.source) != address_key(hop.target or "?"):
            self._invalid(hop, "would hide the page that is published there")

    def _add_configured(self, lock: Lock) -> None:
        editions = self._catalog.editions
        configured = {
            _normal(old): (old, new and _normal(new)) for old, new in self._project.options.redirects.items()
        }
        for old, (written, new) in configured.items():
            origin = option_origin(self._project.config_file, ("redirects", written))
            if old.startswith("/"):
                guess = next(
                    (
                        edition_of(r, self._catalog)[0]
                        for r in lock.addresses
                        if address_key(r.address) == address_key(old)
                    ),
                    self._catalog.default,
                )
                self._add(_Hop(old, self._target(new, editions[guess]), origin))
                continue
            if all(old in contents.pages for contents in editions.values()):
                self._invalid(_Hop(old, new, origin), "would hide the page of that id")
            known = [
                (record.address, edition_of(record, self._catalog)[0])
                for record in lock.addresses
                if record.id == old
            ]
            # Without a record: the address that it would have, in each edition that has its successor.
            successor = (new or "").partition("#")[0]
            having = [edition for edition, contents in editions.items() if successor in contents.pages]
            known += [(self._address_of(old, editions[edition]), edition) for edition in having or editions]
            for address, edition in known:
                if old not in editions[edition].pages and not self._catalog.page_at(address):
                    self._add(_Hop(address, self._target(new, editions[edition]), origin))

    def _target(self, written: str | None, contents: Contents) -> str | None:
        if written is None or written.startswith("/") or "://" in written:
            return written
        name, mark, fragment = written.partition("#")
        same_language = [
            each
            for each in self._catalog.editions.values()
            if each.edition.language == contents.edition.language
        ]
        page = next((each.pages[name] for each in (contents, *same_language) if name in each.pages), None)
        return (f"/{page.address}" if page else self._address_of(name, contents)) + mark + fragment

    def _address_of(self, page_id: str, contents: Contents) -> str:
        folder, name = posixpath.split(page_id)
        is_index = name.lower() in ("index", "readme")
        root = self._addresses.folder(self._project.options.url, contents.edition)
        return "/" + self._addresses.of(root, folder if is_index else page_id, is_index)

    def _add_aliases(self, only: set[str] | None = None) -> None:
        default = self._catalog.default
        # Old versions repeat a page's aliases, and the default version has the first claim.
        for contents in sorted(
            self._catalog.editions.values(), key=lambda each: each.edition.version != default.version
        ):
            for page in contents.published():
                for alias in page.text.guide.aliases if page.text else ():
                    source = self._alias_address(alias, page)
                    if page.text and (only is None or address_key(source) in only):
                        reports = only is None and (
                            page.edition.version == default.version or not alias.startswith("/")
                        )
                        self._add(_Hop(source, f"/{page.address}", page.text.origin() if reports else None))

    def _alias_address(self, alias: str, page: Page) -> str:
        if "://" in alias:
            return f"/../{alias}"
        if not alias.startswith("/"):
            return "/" + join(posixpath.dirname(address_key(page.address)), without_suffix(unquote(alias)))
        path = without_suffix(join(unquote(alias)))
        head, _, rest = path.partition("/")
        if page.edition.language == self._catalog.default.language or (
            page.is_translation and match_language(head, self._catalog.languages)
        ):
            return f"/{path}"
        root = self._addresses.language_root(page.edition.language)
        return f"/{root}{rest if match_language(head, self._catalog.languages) else path}"

    def _imported_rules(self) -> Iterator[ImportedRule]:
        """Of each source's newest version that has any."""
        newest: dict[str, list[ImportedRule]] = {}
        for volumes in reversed(self._catalog.volumes.values()):
            newest |= {volume.tree.source: volume.redirects for volume in volumes if volume.redirects}
        return (rule for source in sorted(newest) for rule in newest[source])

    def _add_imported(self, rule: ImportedRule) -> bool:
        """Returns whether it has to go to the host as it is."""
        target = rule.target if "://" in rule.target else unquote(rule.target)
        hop = _Hop(
            unquote(rule.source),
            target,
            rule.origin,
            not rule.status.startswith(("302", "307")),
            is_imported=True,
        )
        is_conditional = bool(rule.query or rule.conditions) or not rule.source.startswith("/")
        if not is_conditional and not PLACEHOLDER.search(rule.source) and rule.status.startswith("3"):
            self._add(hop)
            return False
        if is_conditional:
            return True
        pattern = re.compile(
            "".join(_part_pattern(part) for part in f"/{address_key(hop.source)}".split("/")[1:])
        )
        # On Netlify a file beats a rule that is not forced.
        beats_files = rule.status.endswith("!") or self._project.options.host == "cloudflare"
        if (
            beats_files
            and rule.status.startswith(("2", "3"))
            and any(pattern.fullmatch(f"/{key}") for key in self._catalog.by_address)
        ):
            self._invalid(hop, "would hide pages that are published there")
            return False
        if PLACEHOLDER.search(rule.target) or not rule.status.startswith("3"):
            if rule.status.startswith("3") and "*" in rule.source and pattern.fullmatch(rule.target):
                self._invalid(hop, "leads in a loop")
                return False
            return True
        return self._resolve(hop) is not None

    def _add_entrances(self) -> None:
        """The site's root, and each language's and edition's, lead to a home page if they are none."""
        for edition, contents in self._catalog.editions.items():
            roots = [contents.root, self._addresses.folder(self._project.options.url, edition)]
            if edition.version == self._catalog.default.version:
                roots += [
                    self._addresses.language_root(edition.language),
                    *([""] if edition == self._catalog.default else []),
                ]
            for root in roots:
                self._add(_Hop(f"/{root}", f"/{contents.home.address}", permanent=False))

    def _add_named(self, exact: dict[str, Redirect]) -> None:
        pairs = [
            (f"/{page.named_address}", f"/{page.address}")
            for page in self._catalog.by_address.values()
            if page.named_address
        ]
        for edition, contents in self._catalog.editions.items() if pairs else ():
            if edition.version == self._catalog.default.version:
                plain, named = (
                    f"/{self._addresses.folder(self._project.options.url, edition, named=each)}"
                    for each in (False, True)
                )
                pairs.append((named, f"/{contents.home.address}"))
                for redirect in exact.values():
                    page = self._catalog.page_at(redirect.target)
                    if (
                        page
                        and page.edition == edition
                        and redirect.source.startswith(plain)
                        and not redirect.source.startswith(named)
                    ):
                        pairs.append((named + redirect.source.removeprefix(plain), redirect.target))
        for source, target in pairs:
            if not self._catalog.page_at(source):
                exact.setdefault(address_key(source), Redirect(source, target, permanent=False))

    def _resolve(self, first: _Hop) -> Redirect | None:
        hop, seen = first, set()
        while hop.target is not None:
            path, *suffix = re.split("(?=[?#])", hop.target, maxsplit=1)
            key = address_key(path)
            if "://" in path:
                return Redirect(first.source, hop.target, first.permanent)
            if page := self._catalog.page_at(path):
                return Redirect(first.source, f"/{page.address}{''.join(suffix)}", first.permanent)
            if key in seen:
                self._invalid(first, "leads in a loop")
                break
            if key not in self._hops:
                if self._is_elsewhere(path, hop):
                    return Redirect(first.source, hop.target, first.permanent)
                hint = (
                    did_you_mean(f"/{key}", (f"/{address}" for address in self._catalog.by_address))
                    if hop.origin
                    else ""
                )
                self._invalid(hop, f"leads to {path}, where there is no page", hint)
                break
            seen.add(key)
            hop = self._hops[key]
        return None

    def _is_elsewhere(self, path: str, hop: _Hop) -> bool:
        is_own_file = (self._project.docs_dir / join(path)).exists() and not _UNSAFE.search(path)
        return is_own_file or (hop.is_imported and self._section(address_key(path)) not in self._sections)

    def _section(self, key: str) -> str:
        head, _, rest = key.partition("/")
        return rest.partition("/")[0] if head in self._catalog.languages else head

    def _invalid(self, hop: _Hop, fault: str, hint: str = "") -> None:
        if hop.origin:
            source = hop.source if len(hop.source) < 200 else f"{hop.source[:200]}..."
            self._findings.append(
                Finding("redirect-invalid", f"the redirect from {source} {fault}", hop.origin, hint)
            )

    def _lost(self, lost: Lost) -> Finding:
        record: Published = lost.record
        guesses = f"; it may be {' or '.join(lost.candidates)}" if lost.candidates else ""
        line = f"{record.id}: {lost.candidates[0] if lost.candidates else 'new/page'}"
        hint = f'{guesses}; add "{line}" under `redirects:`, or "{record.id}: null" if it is gone'
        message = f'{record.address} ("{record.title}") was published, and no page clearly took its place'
        return Finding(
            "url-lost", message, Origin(SITE, self._project.lock_file.name), hint, (str(lost.edition),)
        )


def _normal(name: str) -> str:
    if "://" in name:
        return name
    path, mark, fragment = name.partition("#")
    return (unquote(path) if path.startswith("/") else without_suffix(join(path))) + mark + fragment


def _part_pattern(part: str) -> str:
    if part == "*":
        return "(/.*)?"
    return "/" + (
        "[^/]+" if part.startswith(":") else re.escape(part.partition("*")[0]) + ".*" * ("*" in part)
    )
