"""Building the catalog: each version's entries, given an address in each language."""

import posixpath
from collections import defaultdict

from msgspec.structs import replace

from guidebook.catalog.addresses import Addresses
from guidebook.catalog.chapters import Arrangement, arrange, is_readme
from guidebook.catalog.entries import Entry, Merged, merge_volumes, page_slug
from guidebook.catalog.model import Catalog, Chapter, Contents, Edition, Page, Text, address_key
from guidebook.errors import OptionError
from guidebook.findings import Finding
from guidebook.formats.model import Place
from guidebook.formats.volumes import Library
from guidebook.project import Project
from guidebook.sources.tree import join
from guidebook.text import did_you_mean

# Files at the site's root, which a page's folder must not stand in the way of.
_RESERVED = ("_redirects", "_headers", "_preview", "sitemap.xml", "versions.json", "guidebook-manifest.json")


def build_catalog(library: Library, project: Project) -> Catalog:
    options = project.options
    for part, count in (("version", len(library.versions)), ("language", len(project.languages))):
        if count > 1 and f"{{{part}}}" not in options.url:
            raise OptionError(("url",), f"must contain {{{part}}}, since the site has more than one")
    catalog = Catalog(
        editions={},
        default=Edition(library.default_version, project.languages[0]),
        moving_version=options.versions.current,
        by_address={},
        volumes={name: [library.own, *each, *library.unversioned] for name, each in library.versions.items()},
        orphans=[],
        findings=[],
    )
    addresses = Addresses(options, catalog.default, project.directory_urls)
    taken: dict[str, Page] = {}
    for version, volumes in catalog.volumes.items():
        merged = merge_volumes(volumes, options.url, project.languages[0])
        for name in project.own_unlisted & merged.entries.keys():
            merged.entries[name].listed = False
        arrangement = arrange(merged, options.chapters)
        for language in project.languages:
            edition = Edition(version, language)
            catalog.editions[edition] = _EditionBuilder(catalog, addresses, taken, edition).build(
                merged, arrangement
            )
    _check_chapter_options(catalog, project)
    return catalog


class _EditionBuilder:
    def __init__(
        self, catalog: Catalog, addresses: Addresses, taken: dict[str, Page], edition: Edition
    ) -> None:
        self._catalog = catalog
        self._addresses = addresses
        # By address in lower case: Netlify and macOS do not tell `Queue` from `queue`.
        self._taken = taken
        self._edition = edition
        self._pages: dict[str, Page] = {}

    def build(self, merged: Merged, arrangement: Arrangement) -> Contents:
        # A README comes last, because it yields its folder's address to any other page.
        for name in sorted(merged.entries, key=lambda name: (is_readme(name), name)):
            self._add_page(name, merged.entries[name], arrangement.places.get(name))
        chapters = self._with_indexes(arrangement.chapters, merged.entries)
        home = self._pages[chapters[""].index or ""]
        return Contents(
            edition=self._edition,
            pages=self._pages,
            chapters=chapters,
            links=[link for link in merged.links if link.place.chapter in chapters],
            ranks=arrangement.ranks,
            home=home,
            root=self._addresses.root(self._edition),
        )

    def _add_page(self, name: str, entry: Entry, place: Place | None) -> None:
        original = entry.texts.get(self._catalog.default.language)
        text = entry.texts.get(self._edition.language, original)
        if not text:
            return
        if not original and not text.guide.standalone:
            self._catalog.orphans.append((self._edition, name, text))
            return
        has_own_address = text is not original and (text.guide.twin or "slug" in text.guide.meta)
        addressed = text if has_own_address else entry.first
        pattern, slug = entry.pattern, page_slug(addressed)
        if addressed.guide.address is not None:
            pattern, slug = "{language}/{page}", addressed.guide.address
        if place and place.weight is None:
            weights = (each.guide.weight for each in (text, original, entry.first) if each)
            place = replace(place, weight=next((weight for weight in weights if weight is not None), None))
        versioned = entry.first.volume.options.versioned
        page = self._page(name, pattern, slug, addressed.guide.is_index, versioned, text, original, place)
        if is_readme(name) and self._holder(page):
            page = self._page(name, pattern, join(slug, "README"), False, versioned, text, original, place)
        if holder := self._holder(page):
            other = holder.text.guide.path if holder.text else f"a chapter of {holder.edition}"
            self._conflict(text, f"{other} has its address too, or one that differs only in case")
        elif page.address.split("/")[0] in _RESERVED:
            self._conflict(text, "its address is that of one of the site's own files")
        else:
            self._register(page)

    def _with_indexes(
        self, all_chapters: dict[str, Chapter], entries: dict[str, Entry]
    ) -> dict[str, Chapter]:
        """The chapters that have pages in this edition, each led by a page: its own or a generated one."""
        members: dict[str, list[Entry]] = defaultdict(list, {"": []})
        homes = {chapter.index: name for name, chapter in all_chapters.items()}
        for name, page in self._pages.items():
            chapter = page.place.chapter if page.place else homes.get(name)
            while chapter:
                members[chapter].append(entries[name])
                chapter = all_chapters[chapter].place.chapter
        return {
            name: chapter
            if chapter.index in self._pages
            else replace(chapter, index=self._index(chapter, members[name]))
            for name, chapter in all_chapters.items()
            if name in members
        }

    def _index(self, chapter: Chapter, members: list[Entry]) -> str:
        versioned = not members or any(entry.first.volume.options.versioned for entry in members)
        pattern = members[0].pattern if members else self._addresses.options.url
        name, slug = join(chapter.id, "index"), chapter.slug or chapter.id
        while name in self._pages:
            name += "-"
        while holder := self._holder(page := self._page(name, pattern, slug, True, versioned)):
            if not chapter.id and holder.id in self._pages:
                return holder.id
            slug = join("category", slug)
        self._register(page)
        return name

    def _page(
        self,
        name: str,
        pattern: str,
        slug: str,
        is_index: bool,
        versioned: bool,
        text: Text | None = None,
        original: Text | None = None,
        place: Place | None = None,
    ) -> Page:
        addresses, default = self._addresses, self._catalog.default
        edition = self._edition if versioned else Edition(default.version, self._edition.language)
        address = addresses.of(addresses.folder(pattern, edition, versioned=versioned), slug, is_index)
        named = None
        if versioned and edition.version == default.version and len(self._catalog.volumes) > 1:
            named = addresses.of(addresses.folder(pattern, edition, named=True), slug, is_index)
        return Page(
            id=name,
            edition=edition,
            address=address,
            named_address=named if named != address else None,
            text=text,
            original=original,
            place=place,
            versioned=versioned,
        )

    def _holder(self, page: Page) -> Page | None:
        holder = self._taken.get(address_key(page.address).lower())
        is_same = holder and not page.versioned and (holder.id, holder.edition) == (page.id, page.edition)
        return None if is_same else holder

    def _register(self, page: Page) -> None:
        self._pages[page.id] = page
        self._taken[address_key(page.address).lower()] = page
        if page.edition == self._edition:
            self._catalog.by_address[address_key(page.address)] = page

    def _conflict(self, text: Text, cause: str) -> None:
        finding = Finding(
            "address-conflict",
            f"this page is left out: {cause}",
            text.origin(),
            editions=(str(self._edition),),
        )
        self._catalog.findings.append(finding)


def _check_chapter_options(catalog: Catalog, project: Project) -> None:
    configured = project.options.chapters
    known = (
        {name for each in catalog.editions.values() for name in (*each.chapters, *each.pages)}
        if configured
        else set()
    )
    for name, chapter in configured.items():
        if not chapter.pages and join(name) not in known:
            raise OptionError(
                ("chapters", name), f'no edition has a folder "{name}"{did_you_mean(name, known)}'
            )
        for key, anchor in (("after", chapter.after), ("before", chapter.before)):
            if anchor and not {join(anchor), join(posixpath.dirname(name), anchor)} & known:
                message = f'there is no chapter or page "{anchor}"{did_you_mean(anchor, known)}'
                raise OptionError(("chapters", name, key), message)
