"""What changed for readers between two sites."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from guidebook.catalog.model import address_key
from guidebook.links.pairing import pair_pages
from guidebook.publish.manifest import unlisted_key
from guidebook.sources.releases import version_key
from guidebook.stored.manifest import Fault, Manifest, ManifestPage, NavLine
from guidebook.support.languages import language_key
from guidebook.support.sequence_diff import runs
from guidebook.support.similarity import PageIdentity
from guidebook.support.values import grouped

Pair = tuple[ManifestPage, ManifestPage]


class LostAddress(Struct, frozen=True):
    """An address that was a page or a redirect, and is now neither."""

    address: str
    # The page that this address used to lead to, as it is in the new site. None if the page was removed.
    page: ManifestPage | None


class NavChange(Struct, frozen=True):
    edition: str
    before: list[NavLine]
    after: list[NavLine]


class SharedChange(Struct, frozen=True):
    """A change to a setting that affects every page, or to a file that is not a page."""

    name: str
    before: str
    after: str

    @property
    def kind(self) -> str:
        return "removed" if not self.after else "changed" if self.before else "added"


class Diff(Struct, frozen=True, kw_only=True):
    errors: list[Fault]
    lost: list[LostAddress]
    # Pages that lost their translation and now show another language. They are also listed in `changed`.
    fallen_back: list[Pair]
    translations_behind: list[ManifestPage]
    changed: list[Pair]
    # Pages whose output changed because of other pages, files or settings.
    affected: list[Pair]
    navigation: list[NavChange]
    added: list[ManifestPage]
    moved: list[Pair]
    removed: list[ManifestPage]
    # The new redirects, apart from those of moved pages.
    redirects: dict[str, str]
    shared: list[SharedChange]
    files: list[SharedChange]
    # The editions that one of the two builds left out.
    not_compared: list[str]

    @property
    def edited(self) -> list[Pair]:
        return [(was, now) for was, now in self.changed if not _fell_back(was, now)]


def compare(old: Manifest, new: Manifest) -> Diff:
    before = {address_key(each.address): each for each in old.pages if each.edition not in new.not_built}
    after = {address_key(each.address): each for each in new.pages if each.edition not in old.not_built}
    # These two lookups also cover the editions that one build left out. A page without a version is in every
    # build, whichever edition it is listed under, and must not count as added or removed.
    in_old, in_new = ({address_key(each.address): each for each in site.pages} for site in (old, new))
    unlisted = set(new.unlisted)
    removed = {key: entry for key, entry in before.items() if key not in in_new}
    # The report is public, so it does not name a page that has become unlisted.
    removed = {key: entry for key, entry in removed.items() if unlisted_key(key) not in unlisted}
    added = {key: entry for key, entry in after.items() if key not in in_old}
    moved = list(_moves(old, new, removed, added))
    # If a page moved and a new page took over its old address, count the new page as added.
    left = {address_key(was.address) for was, _ in moved} - {address_key(now.address) for _, now in moved}
    added |= {key: after[key] for key in sorted(left & after.keys())}
    stayed = (in_old.keys() & in_new.keys()) - {address_key(was.address) for was, _ in moved}
    pairs = sorted(
        [(in_old[key], in_new[key]) for key in stayed] + moved,
        key=lambda pair: pair[1].address,
    )
    shared, moved_from = _shared_changes(old.shared, new.shared), {was.address for was, _ in moved}
    return Diff(
        errors=new.errors,
        lost=list(_lost(old, new, before, moved)),
        fallen_back=[(was, now) for was, now in pairs if _fell_back(was, now)],
        translations_behind=[now for was, now in pairs if _fell_behind(was, now)],
        changed=[(was, now) for was, now in pairs if _is_changed(was, now)],
        affected=[(was, now) for was, now in pairs if _is_affected(was, now)],
        navigation=[
            NavChange(new.shown_name(edition), old.navigation[edition], lines)
            for edition, lines in new.navigation.items()
            if edition in old.navigation
            and list(map(nav_key, lines)) != list(map(nav_key, old.navigation[edition]))
        ],
        added=list(added.values()),
        moved=sorted(moved, key=lambda pair: pair[0].address),
        removed=list(removed.values()),
        redirects={
            source: target
            for source, target in new.redirects.items()
            if old.redirects.get(source) != target and source not in moved_from
        },
        shared=[*shared, *_frame_changes(old, new, shared)],
        files=_shared_changes(old.files, new.files),
        not_compared=list(map(new.shown_name, dict.fromkeys([*new.not_built, *old.not_built]))),
    )


def nav_key(line: NavLine) -> tuple[object, ...]:
    """Return a comparison key for a navigation entry.

    The key leaves out addresses within the site, so moving a page does not count as a navigation change.
    """
    return line.depth, line.label, line.description, "" if line.target.startswith("/") else line.target


def _is_changed(was: ManifestPage, now: ManifestPage) -> bool:
    looks_the_same = was.markup and (was.markup, was.visible) == (now.markup, now.visible)
    return now.has_new_source(was) and not looks_the_same


def _is_affected(was: ManifestPage, now: ManifestPage) -> bool:
    looks_different = bool(was.visible and now.visible) and was.visible != now.visible
    # Ignore differences with a known cause: moving changes relative links, and an
    # outdated translation gains a notice.
    is_explained = now.has_new_source(was) or was.address != now.address or _fell_behind(was, now)
    return looks_different and not is_explained


def _shared_changes(old: dict[str, str] | None, new: dict[str, str] | None) -> list[SharedChange]:
    if old is None or new is None:
        return []
    names = (name for name in sorted(old | new) if old.get(name) != new.get(name))
    return [SharedChange(name, old.get(name, ""), new.get(name, "")) for name in names]


def _frame_changes(old: Manifest, new: Manifest, settings: list[SharedChange]) -> list[SharedChange]:
    """Return the changes to banners, headers and footers, except those that `settings` already lists."""
    # Skip this if the builds include different editions, since the menus would differ for that reason alone.
    if old.not_built != new.not_built:
        return []
    shown = "\n".join(each.before + each.after for each in settings)
    names = defaultdict(list)
    for name in sorted(old.frames.keys() & new.frames.keys()):
        changed = [
            sides for is_equal, *sides in runs(old.frames[name], new.frames[name], str) if not is_equal
        ]
        before, after = (
            " · ".join(line for sides in changed for line in sides[side] if line not in shown)
            for side in (0, 1)
        )
        if before or after:
            names[before, after].append(name)
    return [SharedChange("; ".join(each), before, after) for (before, after), each in names.items()]


def _fell_back(was: ManifestPage, now: ManifestPage) -> bool:
    return bool(was.wordings and now.shown_in)


def _fell_behind(was: ManifestPage, now: ManifestPage) -> bool:
    if was.original_words and set(now.behind) - set(was.behind):
        return True
    # Also check whether the original changed while the translation did not. That works without a lock file.
    is_reworded = was.wordings[:1] != now.wordings[:1] and (
        not was.original_words or was.original_words != now.original_words
    )
    return is_reworded and was.wordings[1:] == now.wordings[1:]


def _lost(
    old: Manifest, new: Manifest, before: dict[str, ManifestPage], moved: list[Pair]
) -> Iterator[LostAddress]:
    pages = {address_key(each.address): each for each in new.pages}
    answered = {*pages, *map(address_key, [*new.redirects, *new.temporary_redirects])}
    successors = pages | {address_key(was.address): now for was, now in moved}
    targets = {each.address: key for key, each in before.items()} | {
        source: key
        for source, target in old.redirects.items()
        if (key := address_key(target.partition("#")[0])) in before or "://" in target
    }
    for address, key in sorted(targets.items()):
        if address_key(address) not in answered and unlisted_key(address) not in new.unlisted:
            yield LostAddress(address, successors.get(key))


def redirects_of(manifest: Manifest) -> dict[str, str]:
    return {address_key(source): target for source, target in manifest.redirects.items()}


def identity_of(entry: ManifestPage) -> PageIdentity:
    return PageIdentity(entry.id, entry.original_title or entry.title, entry.fingerprint)


def _moves(
    old: Manifest, new: Manifest, removed: dict[str, ManifestPage], added: dict[str, ManifestPage]
) -> Iterator[Pair]:
    """Yield (old, new) for each page that moved, and delete those pages from `removed` and `added`."""
    before, after, redirects = _by_edition(old), _by_edition(new), redirects_of(new)
    for edition, pages in before.items():
        later = after.get(edition, [])
        # In a chain of renames, an address passes from one page to another.
        kept = {address_key(each.address) for each in pages} & {address_key(each.address) for each in later}
        for was, now in pair_pages(pages, later, redirects, identity_of):
            source, target = address_key(was.address), address_key(now.address)
            if (
                source != target
                and (source in removed or source in kept)
                and (target in added or target in kept)
            ):
                removed.pop(source, None)
                added.pop(target, None)
                yield was, now


def _by_edition(manifest: Manifest) -> dict[tuple[str, str], list[ManifestPage]]:
    return grouped(manifest.pages, lambda page: (version_key(page.version), language_key(page.language)))
