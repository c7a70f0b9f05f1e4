"""The table of all redirects, which resolves chains of them."""

import re

from msgspec import Struct
from msgspec.structs import replace

from guidebook import limits
from guidebook.catalog.addresses import addresses_of
from guidebook.catalog.model import Catalog, address_key, file_of
from guidebook.config.project import Project
from guidebook.findings import SITE, Finding, Mend, Origin
from guidebook.links.mends import line_of, redirect_mend
from guidebook.links.redirects.scope import Scope
from guidebook.links.unpublished import cause_for_address
from guidebook.stored.lock import Published
from guidebook.support.text import decode, did_you_mean

_UNSAFE = re.compile(r"[\x00-\x1f\\]|(^|/)\.\.(/|$)|://")
_LONGEST_FILE_NAME = 255


class Rule(Struct, frozen=True):
    # `source` and `target` are paths from the site's root. They start with a slash and are not
    # percent-encoded. `target` may also be a full URL.
    source: str
    # None for an address that is declared gone.
    target: str | None
    # Where the rule is written. A generated rule has no origin, and its faults are not reported.
    origin: Origin | None = None
    # False for a temporary redirect. For example, `/docs/v2/a/` redirects to `/docs/a/` only while `v2` is
    # the default version. After the next release, it is a page itself.
    permanent: bool = True
    # The target's query and fragment.
    suffix: str = ""
    # The HTTP status of a rule that was imported from a `_redirects` file, as written there.
    status: str = ""


class Redirect(Rule, frozen=True):
    """A rule that leads straight to its final target."""

    target: str


class RedirectTable:
    def __init__(self, project: Project, catalog: Catalog, recorded: tuple[Published, ...]) -> None:
        self.project = project
        self.catalog = catalog
        self.addresses = addresses_of(project, catalog)
        # Keyed by origin, so that a line of `redirects:` gets one finding although
        # it makes a rule in every edition.
        self.findings: dict[Origin, Finding] = {}
        self.recorded = recorded
        self._rules: dict[str, Rule] = {}
        self._scopes: dict[str, Scope] = {}
        # The rules again, keyed by the file that a host would serve. `/a.html` and `/a/` share one key in
        # `_rules`, but each needs its own redirect.
        self._spellings: dict[str, Rule] = {}
        self._sections = {self._section(key) for key in catalog.by_address}

    def __contains__(self, address: str) -> bool:
        return address_key(address) in self._rules

    def scope_of(self, source: str) -> Scope:
        if source not in self._scopes:
            self._scopes[source] = Scope(source, self.catalog, self.addresses)
        return self._scopes[source]

    def get(self, address: str) -> Rule | None:
        return self._rules.get(address_key(address))

    def add(self, rule: Rule) -> None:
        """Add a rule, unless a page or an earlier rule has its address."""
        page, file = self.catalog.page_at(rule.source), file_of(rule.source)
        if _UNSAFE.search(rule.source) or any(
            len(part.encode()) > _LONGEST_FILE_NAME for part in file.split("/")
        ):
            # Report this for addresses from the lock file too, which would otherwise break without notice.
            origin = rule.origin or Origin(SITE, self.project.lock_file.name)
            self.refuse(replace(rule, origin=origin), "is no address inside the site")
        elif not page:
            self._spellings.setdefault(
                file, replace(self._rules.setdefault(address_key(rule.source), rule), source=rule.source)
            )
        elif address_key(rule.source) != address_key(rule.target or "?"):
            self.refuse(rule, "would hide the page that is published there")
        elif file != page.file:
            self._spellings.setdefault(file, rule)

    def refuse(
        self, rule: Rule, fault: str, hint: str = "", code: str = "redirect-invalid", mend: Mend | None = None
    ) -> None:
        if rule.origin:
            source = rule.source[:200]
            finding = Finding(
                code, f"the redirect from {source} {fault}", rule.origin, hint, subject=source, mend=mend
            )
            self.findings.setdefault(rule.origin, finding)

    def resolve_all(self) -> list[Redirect]:
        return [redirect for rule in self._spellings.values() if (redirect := self.resolve(rule))]

    def resolve(self, first: Rule) -> Redirect | None:
        rule, seen = first, set()
        while rule.target is not None:
            key, page = address_key(rule.target), self.catalog.page_at(rule.target)
            if page or (key not in self._rules and self._is_elsewhere(rule.target, rule)):
                target = f"/{page.address}" if page else rule.target
                suffix = rule.suffix or first.suffix
                return Redirect(first.source, target, first.origin, first.permanent, suffix, first.status)
            if key in seen:
                self.refuse(first, "leads in a loop")
                break
            if key not in self._rules:
                self._refuse_dead_end(rule, rule.target)
                break
            seen.add(key)
            rule = self._rules[key]
            # One temporary rule makes the whole chain temporary, since browsers cache permanent redirects.
            if rule.status and not rule.permanent and first.permanent:
                first = replace(first, permanent=False, status=first.status and rule.status)
        return None

    def is_published(self, path: str) -> bool:
        return bool(self.catalog.page_at(path)) or self.catalog.has_file(path)

    def _refuse_dead_end(self, rule: Rule, path: str) -> None:
        if rule.origin and rule.origin not in self.findings:
            pages = self.catalog.public_addresses() if len(self.findings) < limits.HINTS else ()
            hint = did_you_mean(f"/{address_key(path)}", (f"/{key}" for key in pages))
            if rule.origin.source == SITE and any(
                address_key(each.address) == address_key(path) for each in self.recorded
            ):
                # The lost page has its own finding, and fixing that one fixes this redirect too.
                self.refuse(rule, f"leads to {path}, which is gone", code="redirect-unusable")
            elif cause := cause_for_address(self.catalog, rule.origin.source, path):
                self.refuse(rule, f"leads to {path}, which is not published: {cause}")
            else:
                self.refuse(
                    rule, f"leads to {path}, where there is no page", hint, mend=self._mend(rule.origin, path)
                )

    def _mend(self, origin: Origin, path: str) -> Mend | None:
        file = self.project.config_file
        if (origin.source, origin.path) == (SITE, file.name):
            text = decode(self.project.planned_content(file) or file.read_bytes())
        else:
            trees = (each.tree for each in self.catalog.all_sources if each.name == origin.source)
            text = next(filter(None, (tree.text(origin.path) for tree in trees)), "")
        return redirect_mend(line_of(text, origin.line), address_key(path), self.catalog.public_addresses())

    def _is_elsewhere(self, path: str, rule: Rule) -> bool:
        """Whether the target is another site, one of the site's own files, or a part not built here."""
        if "://" in path or self.is_published(path):
            return True
        return bool(rule.status) and self._section(address_key(path)) not in self._sections

    def _section(self, key: str) -> str:
        head, _, rest = key.partition("/")
        return rest.partition("/")[0] if head in self.catalog.languages else head


def split_target(written: str) -> tuple[str, str]:
    """Split a target into its path and its query and fragment, before it is percent-decoded."""
    path = re.split("[?#]", written, maxsplit=1)[0]
    return path, written[len(path) :]
