"""Find the pages that an update changes, and the upstream commits that changed each."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, field

from guidebook.book import Book
from guidebook.catalog.model import GuidePage, address_key
from guidebook.links.pairing import pair_pages
from guidebook.publish.manifest import content_digest
from guidebook.review.update.pins import MovedPin
from guidebook.review.update.unlisted import Unlisted, files_of
from guidebook.support.similarity import PageIdentity

Kind = Literal["added", "changed", "moved", "removed"]


class UpstreamCommit(Struct, frozen=True):
    id: str
    summary: str = field(name="subject")
    url: str


class PageChange(Struct, frozen=True, kw_only=True):
    """One change to one page, in all the versions that have it."""

    kind: Kind
    title: str
    source: str
    # This and the later fields are empty for an unlisted page, since the report can be public.
    address: str = ""
    former_address: str = ""
    # For a removed page: where its address now redirects to, if anywhere.
    redirect: str = ""
    path: str = ""
    versions: list[str] = []
    commits: list[UpstreamCommit] = []
    diff_url: str = ""


def page_changes(old: Book, new: Book, moved_pins: list[MovedPin], unlisted: Unlisted) -> list[PageChange]:
    """Return the pages that the update added, changed, moved or removed, in versions that both sites have."""
    groups: dict[tuple[Kind, str, str], list[tuple[GuidePage | None, GuidePage | None]]] = defaultdict(list)
    for kind, was, now in _differences(old, new):
        page = now or was
        assert page
        groups[kind, page.edition.language, page.id].append((was, now))
    changes, counted = [], []
    for (kind, _, _), pairs in sorted(groups.items()):
        pages = [page for pair in pairs for page in pair if page]
        if any(map(unlisted.has, pages)):
            counted.append(
                PageChange(kind=kind, title="An unlisted page", source=pages[-1].guide.source.name)
            )
        else:
            changes.append(_change(kind, pairs, old, new, moved_pins, unlisted))
    # Put unlisted pages last. In alphabetical order, their position would hint at their names.
    return changes + counted


def _differences(old: Book, new: Book) -> Iterator[tuple[Kind, GuidePage | None, GuidePage | None]]:
    """Yield (kind of change, old page, new page). Skip pages that only show another language's text."""
    before, after, redirects = _by_edition(old, new), _by_edition(new, old), new.redirects.permanent_targets()

    def identify(page: GuidePage) -> PageIdentity:
        return (old if page in old.links else new).articles.identity(page)

    for edition in before | after:
        pairs = pair_pages(before[edition], after[edition], redirects, identify)
        written = {was: now for was, now in pairs if _is_written(was) and _is_written(now)}
        for was, now in written.items():
            # A change of the default version changes addresses, but does not count as moving a page.
            is_same_default = old.catalog.series[was.series].default == new.catalog.series[now.series].default
            if was.address != now.address and (is_same_default or was.id != now.id):
                yield "moved", was, now
            elif _state(old, was) != _state(new, now):
                yield "changed", was, now
        paired = {*written, *written.values()}
        yield from (
            ("removed", was, None) for was in before[edition] if _is_written(was) and was not in paired
        )
        yield from (("added", None, now) for now in after[edition] if _is_written(now) and now not in paired)


def _by_edition(book: Book, other: Book) -> dict[tuple[str, str], list[GuidePage]]:
    """Group the pages of `book` by version and language. Leave out the versions that `other` lacks."""
    releases = {series.release(name) for series in other.catalog.series.values() for name in series.names}
    editions = defaultdict(list)
    for page in book.links:
        if not (page.versioned or page.series) or book.catalog.release_of(page) in releases:
            editions[book.catalog.stored_version(page), page.edition.language].append(page)
    return editions


def _is_written(page: GuidePage) -> bool:
    return page.guide.language == page.edition.language


def _state(book: Book, page: GuidePage) -> tuple[object, ...]:
    return content_digest(book, page), book.articles.expansion_digest(page.guide), page.guide.meta


def _change(
    kind: Kind,
    pairs: list[tuple[GuidePage | None, GuidePage | None]],
    old: Book,
    new: Book,
    moved_pins: list[MovedPin],
    unlisted: Unlisted,
) -> PageChange:
    commits: dict[str, UpstreamCommit] = {}
    diff_urls, pages = [], []
    for was, now in pairs:
        sides = [(book, page) for book, page in ((new, now), (old, was)) if page]
        pages.append(page := sides[0][1])
        paths = {path for book, each in sides for _, path in files_of(book, each)}
        tree = page.guide.source.tree
        for moved in moved_pins:
            if moved.source == tree.source and tree.commit in (moved.old, moved.new):
                diff_urls.append(
                    tree.forge.compare_link(moved.old, moved.new, page.guide.path) if tree.forge else ""
                )
                for each in (each for each in moved.commits or () if each.paths & paths):
                    if unlisted.is_touched_by(tree.source, each):
                        continue
                    url = tree.forge.commit_link(each.id) if tree.forge else ""
                    # Key by the subject line, so that a fix cherry-picked to several branches is listed once.
                    commits.setdefault(each.summary, UpstreamCommit(each.id, each.summary, url))
    page, was = pages[0], pairs[0][0]
    book = old if kind == "removed" else new
    has_versions = len(book.catalog.series[page.series].names) > 1
    redirect = new.redirects.by_key.get(address_key(page.address)) if kind == "removed" else None
    is_public = redirect and not unlisted.is_named_in(redirect.target)
    return PageChange(
        kind=kind,
        redirect=redirect.target if redirect and is_public else "",
        title=book.navigations[page.edition].title(page),
        address=f"/{page.address}",
        former_address=f"/{was.address}" if was and kind == "moved" else "",
        source=page.guide.source.name,
        path=page.guide.path,
        versions=[
            book.catalog.version_name(each)
            for each in pages
            if has_versions and (each.versioned or each.series)
        ],
        commits=list(commits.values()),
        diff_url=next(iter(diff_urls), ""),
    )
