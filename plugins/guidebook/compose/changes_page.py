"""Render the lists on a release's changes page, and the menus for comparing other versions."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.loading.changes_page import PAGE_ID
from guidebook.catalog.model import Edition, GuidePage, guide_pages, is_hidden
from guidebook.catalog.version_changes import Change, PageState, changes_between
from guidebook.compose.urls import relative
from guidebook.links.pairing import former_ids
from guidebook.sources.releases import is_branch, short_name
from guidebook.support.languages import Words, say, words_for
from guidebook.support.templating import render_template
from guidebook.support.values import grouped


def changes_html(book: Book, page: GuidePage, href: Callable[[str], str]) -> str:
    """Render the list of changes since the previous version.

    `href` converts a page's address to the URL that the list links to.
    """
    earlier = Edition(page.guide.compares_with, page.edition.language)
    words = words_for(page.edition.language, book.project.options.words)
    old, new = page_states(book, earlier), page_states(book, page.edition)
    former = former_ids_in(book, earlier, page.edition)
    changes = book.project.cache.call(list[Change], _listed_changes, old, new, former)
    return render_template(
        "guidebook/version-changes.html",
        words=words,
        refs=[note for each in (earlier, page.edition) for note in ref_notes(book, each.version, words)],
        sections=grouped(changes, lambda each: each.section),
        pieces=re.compile(r"\{(name|was|now)\}").split,
        href=href,
    )


def _listed_changes(
    old: Mapping[str, PageState], new: Mapping[str, PageState], former: Mapping[str, str]
) -> list[Change]:
    """Return the changes between two versions, without the schemas of the changed pages.

    The result is cached. With the schemas, the cache would store a copy of one for every change.
    """
    changes = changes_between(old, new, former)
    return [replace(each, page=replace(each.page, fields=None, contract=None)) for each in changes]


def picker_html(book: Book, page: GuidePage) -> str:
    """Render the menus for choosing two versions to compare. Return "" if fewer than three exist."""
    language, href = page.edition.language, partial(relative, page.address)
    hidden = set(book.project.options.versions.hidden) - {page.edition.version}
    versions = [name for name in compared_versions(book, language) if name not in hidden]
    if len(versions) < 3 or page.edition.version not in versions:
        return ""
    pages = {name: book.catalog.editions[Edition(name, language)].pages.get(PAGE_ID) for name in versions}
    return render_template(
        "guidebook/version-picker.html",
        words=words_for(language, book.project.options.words),
        root=href(""),
        file=href(comparisons_file(language)),
        version=page.edition.version,
        earlier=versions[: versions.index(page.edition.version)][::-1],
        targets={name: href(each.address) for name, each in reversed(pages.items()) if each},
    )


def comparisons_file(language: str) -> str:
    return f"assets/version-changes.{language}.json"


def compared_versions(book: Book, language: str) -> list[str]:
    """Return the versions to compare, oldest first: each version being built, and its predecessor."""
    names, built = (
        book.catalog.versions,
        {each.version for each in book.editions if each.language == language},
    )
    return [name for place, name in enumerate(names) if built & {name, names[max(place - 1, 0)]}][::-1]


def ref_notes(book: Book, version: str, words: Words) -> list[str]:
    """Return a note for each git branch that this version's pages are read from.

    Readers are told because a branch can contain commits that were made after the release.
    """
    stored, sources = book.catalog.stored_name(version), book.project.options.sources
    pins = (
        pin
        for pin in book.pins
        if pin.version == stored and sources[pin.source].versioned and not sources[pin.source].versions
    )
    heads = grouped((pin for pin in pins if is_branch(pin.ref)), lambda pin: (pin.ref, pin.commit))
    return [
        say(
            words,
            "changes_ref",
            version=version,
            branch=short_name(ref),
            commit=commit[:7],
            sources=", ".join(pin.source for pin in same),
        )
        for (ref, commit), same in heads.items()
    ]


def page_states(book: Book, edition: Edition) -> dict[str, PageState]:
    return {
        page.id: PageState(
            id=page.id,
            title=book.quoted_title(page),
            address=page.address,
            digest=(page.original or page.guide).digests.wording,
            fields=page.guide.reference.signatures if page.guide.reference else None,
            contract=page.guide.contract,
        )
        for page in _compared(book, edition)
    }


def former_ids_in(book: Book, earlier: Edition, edition: Edition) -> dict[str, str]:
    old, new = _compared(book, earlier), _compared(book, edition)
    return former_ids(old, new, book.redirects.permanent_targets(), book.articles.identity)


def _compared(book: Book, edition: Edition) -> list[GuidePage]:
    pages = guide_pages(book.catalog.editions[edition].pages.values())
    return [page for page in pages if page.versioned and not (is_hidden(page) or page.guide.compares_with)]
