"""Match old pages to new pages, for the preview report, `diff`, `update`, `serve` and the changes pages."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

from guidebook.catalog.model import GuidePage, address_key
from guidebook.stored.manifest import ManifestPage
from guidebook.support.similarity import PageIdentity, clear_matches, is_unrelated, score

_Page = TypeVar("_Page", GuidePage, ManifestPage)


def pair_pages(
    old: Sequence[_Page],
    new: Sequence[_Page],
    redirects: Mapping[str, str],
    identify: Callable[[_Page], PageIdentity],
) -> list[tuple[_Page, _Page]]:
    """Pair an edition's old pages with its new pages. Unpaired pages were removed or added.

    Pages are matched by address, then by id, then by redirect, and finally by text similarity. Chains of
    renames (a to b, b to c) are detected before all of these. `redirects` maps the `address_key` of an old
    address to its target.
    """
    lost, found = {page.id: page for page in old}, {page.id: page for page in new}
    at_address = {address_key(page.address): page for page in new}
    pairs = []

    def take(candidates: Iterable[tuple[_Page, _Page | None]]) -> None:
        for was, now in candidates:
            if now and was.id in lost and now.id in found:
                pairs.append((lost.pop(was.id), found.pop(now.id)))

    take(chained_renames(old, new, redirects, identify))
    # A page that keeps its id and its text has moved, even if another page now has its address. That happens
    # when an `index.md` is added beside a `README.md`.
    moved = [(was, now) for was in old if (now := found.get(was.id)) and now.address != was.address]
    displaced = (pair for pair in moved if address_key(pair[0].address) in at_address)
    take(pair for pair in displaced if not is_unrelated(*map(identify, pair)))
    take((was, at_address.get(address_key(was.address))) for was in old)
    take((was, found.get(was.id)) for was in old)
    targets = ((was, redirects.get(address_key(was.address))) for was in lost.values())
    led = [(was, now) for was, target in targets if target and (now := at_address.get(address_key(target)))]
    # If several pages redirect to the same page, pair the most similar one with it.
    take(sorted(led, key=lambda pair: (-score(*map(identify, pair)), pair[0].id)))
    # If several pages redirect to one page, the less similar ones count as removed. Drop them here, so that
    # the step below does not pair them by text.
    for was, _ in led:
        lost.pop(was.id, None)
    if lost and found:
        sides = (
            [each for each in map(identify, side.values()) if each.fingerprint] for side in (lost, found)
        )
        take((lost[was], found[now]) for was, now in clear_matches(*sides).items())
    return pairs


def chained_renames(
    old: Sequence[_Page],
    new: Sequence[_Page],
    redirects: Mapping[str, str],
    identify: Callable[[_Page], PageIdentity],
) -> Iterator[tuple[_Page, _Page]]:
    """Yield (old, new) pairs for chains of renames, such as `a` becoming `b` while `b` becomes `c`."""
    before, after = {page.id: page for page in old}, {page.id: page for page in new}
    gone: list[str] = sorted(before.keys() - after.keys())
    added = after.keys() - before.keys()
    if not added:
        return
    both = before.keys() & after.keys()
    taken: set[str] = {name for name in both if is_unrelated(identify(before[name]), identify(after[name]))}
    if not taken:
        return
    lost = [identify(before[name]) for name in sorted([*gone, *taken])]
    found = [identify(after[name]) for name in sorted(added | taken)]
    matches = clear_matches(*([each for each in side if each.fingerprint] for side in (lost, found)))
    # A chain starts at an old page whose id no longer exists, or whose id now belongs to an entirely new
    # page.
    starts = [name for name in gone if matches.get(name) in taken]
    starts += sorted(taken & matches.keys() - set(matches.values()))
    for first in starts:
        chain = [first, matches[first]]
        while chain[-1] in taken and chain[-1] in matches:
            chain.append(matches[chain[-1]])
        second = address_key(after[chain[1]].address)
        is_led_elsewhere = address_key(redirects.get(address_key(before[first].address), second)) != second
        if chain[-1] in added and not is_led_elsewhere:
            yield from ((before[was], after[now]) for was, now in pairwise(chain))


def former_ids(
    old: Sequence[_Page],
    new: Sequence[_Page],
    redirects: Mapping[str, str],
    identify: Callable[[_Page], PageIdentity],
) -> dict[str, str]:
    """Map the id of each page in the version `new` to the id of the same page in the version `old`."""
    by_id, targets = {page.id: page for page in old}, {address_key(page.address) for page in new}
    # The redirects for renamed pages start from addresses in the new version, so convert them to addresses in
    # the old one. For example, a redirect from `v2/guide/a` is applied to the old version's page `guide/a`.
    own = {}
    for source, target in redirects.items():
        tails = (source.split("/", depth)[-1] for depth in range(source.count("/") + 1))
        if address_key(target) in targets and (was := next(filter(None, map(by_id.get, tails)), None)):
            own[address_key(was.address)] = target
    return {now.id: was.id for was, now in pair_pages(old, new, own, identify)}
