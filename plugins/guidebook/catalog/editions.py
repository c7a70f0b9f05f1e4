"""Build the catalog: give each version's pages an address in each language."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.addresses import Addresses, addresses_of
from guidebook.catalog.blogs import BlogBuilder
from guidebook.catalog.chapter_keys import follow_chapter_keys
from guidebook.catalog.chapters import Arrangement, arrange, is_readme
from guidebook.catalog.imported_rules import imported_rules, matcher, netlify_access_rules
from guidebook.catalog.loading.site_sources import SiteSources
from guidebook.catalog.loading.version_series import OF_SOURCE
from guidebook.catalog.model import (
    Blogs,
    Catalog,
    Chapter,
    Contents,
    Edition,
    GuidePage,
    Listing,
    Page,
    Replaced,
    address_key,
    guide_pages,
    is_unlisted,
)
from guidebook.catalog.source_overlay import Merged, MergedPage, merge_sources, page_slug
from guidebook.catalog.static_files import add_static_files, overwritten_files
from guidebook.config.project import Project
from guidebook.errors import OptionError
from guidebook.findings import Finding
from guidebook.reading.model import STANDALONE, Guide, Place
from guidebook.reading.withholding import Withholding
from guidebook.sources.tree import below, is_below, join
from guidebook.support.languages import words_for

# Files at the site's root. No page may use one of these names as its folder.
_RESERVED = ("_redirects", "_headers", "_preview", "sitemap.xml", "versions.json", "guidebook-manifest.json")
_STANDALONE_URL = "{language}/{page}"


class Revisions(Struct, frozen=True):
    """What other plugins do to the pages, by edition and page id."""

    bodies: dict[Edition, dict[str, str]] = {}
    removed: dict[Edition, dict[str, Page]] = {}
    # The keys of the tags that plugins removed from a post, by the post's address.
    lost_tags: dict[str, set[str]] = {}


def build_catalog(site_sources: SiteSources, project: Project, revised: Revisions) -> Catalog:
    options, site = project.options, site_sources.series[""]
    for part, count in (("version", len(site.names)), ("language", len(project.languages))):
        if count > 1 and f"{{{part}}}" not in options.url:
            raise OptionError(("url",), f"must contain {{{part}}}, since the site has more than one")
    sources_of = {
        name: [site_sources.own, *each, *site_sources.shared] if name in site.names else each
        for name, each in site_sources.versions.items()
    }
    withholding = Withholding(source for each in sources_of.values() for source in each)
    own_tree = site_sources.own.tree
    catalog = Catalog(
        editions={},
        default=Edition(site.default, project.languages[0]),
        languages=list(project.languages),
        series=site_sources.series,
        by_address={},
        sources=sources_of,
        orphans=[],
        replaced=[],
        static={},
        headers=[],
        own_files={
            name
            for name in project.own.files
            if not (withholding.draft_reason(own_tree, name) or withholding.is_converted(own_tree, name))
        },
        withholding=withholding,
        rules=list(imported_rules(sources_of, project)),
        findings=[],
    )
    addresses = addresses_of(project, catalog)
    taken: dict[str, Page] = {}
    rules = [*(rule for _, rule in catalog.rules if rule.guards_access), *netlify_access_rules(project)]
    guards = [matcher(rule, project.base_path) for rule in rules]
    for version, sources in catalog.sources.items():
        merged = merge_sources(sources, options, project.languages[0])
        catalog.replaced.extend(
            Replaced(Edition(version, old.language), name, old, new) for name, old, new in merged.replaced
        )
        editions = tuple(str(Edition(version, language)) for language in project.languages)
        for name in project.own.unlisted & merged.pages.keys():
            merged.pages[name].listed = False
        arrangement = arrange(merged, options.chapters)
        findings = [*merged.findings, *follow_chapter_keys(arrangement, merged.pages, project)]
        catalog.findings.extend(
            replace(each, editions=(edition,)) for each in findings for edition in editions
        )
        for language in project.languages:
            edition = Edition(version, language)
            builder = _EditionBuilder(catalog, addresses, taken, edition, revised, guards)
            catalog.editions[edition] = builder.build(merged, arrangement)
    feeds = (name for each in catalog.editions.values() for name in each.blogs.feeds)
    catalog.findings.extend(overwritten_files(catalog))
    add_static_files(catalog, site_sources.shared, {*_RESERVED, *feeds})
    return catalog


class _EditionBuilder:
    def __init__(
        self,
        catalog: Catalog,
        addresses: Addresses,
        taken: dict[str, Page],
        edition: Edition,
        revised: Revisions,
        guards: list[Callable[[str], bool]],
    ) -> None:
        # Keep the access rules that protect only some pages, since those pages must be hidden from search.
        # Skip a rule that also protects the search index: the whole edition is then private.
        self._guards = [each for each in guards if not each(f"{addresses.root(edition)}search/index.json")]
        self._all_guards = guards
        self._bodies = revised.bodies
        self._lost_tags = revised.lost_tags
        self._removed = revised.removed.get(edition, {})
        self._catalog = catalog
        self._addresses = addresses
        # The pages by lower-case address, since Netlify and macOS treat `Queue` and `queue` as the same name.
        self._taken = taken
        self._edition = edition
        self._pages: dict[str, Page] = {}
        # If this edition is one version of a separately versioned source: that source's name. Otherwise
        # empty.
        self._only_source = edition.version.rpartition(OF_SOURCE)[0]

    def build(self, merged: Merged, arrangement: Arrangement) -> Contents:
        # Add READMEs last, so that a README gets its folder's address only if no other page has it.
        own = {name for name, page in merged.pages.items() if _is_own_standalone(page.first)}
        for name in sorted(merged.pages, key=lambda name: (name not in own, is_readme(name), name)):
            self._add_page(name, merged.pages[name], arrangement.places.get(name))
        # Drop the pages that other plugins removed. Their addresses stay in `_taken`, so that no other page
        # is given one of them.
        for name in self._removed.keys() & self._pages.keys():
            if (page := self._pages.pop(name)).edition == self._edition:
                del self._catalog.by_address[address_key(page.address)]
        root = self._addresses.language_root(self._edition.language)
        blogs = self._add_blogs(root)
        chapters = self._with_indexes(arrangement.chapters, merged.pages)
        home, front = self._pages[chapters[""].index or ""], self._taken.get(address_key(root).lower())
        front = self._pages.get(front.id, home) if front and not front.versioned else home
        if self._only_source:
            front = self._catalog.editions[
                Edition(self._catalog.default.version, self._edition.language)
            ].front
        return Contents(
            edition=self._edition,
            pages=self._pages,
            removed=self._removed,
            chapters=chapters,
            links=[link for link in merged.links if link.place.chapter in chapters],
            ranks=arrangement.ranks,
            home=home,
            front=front,
            blogs=blogs,
            root=self._addresses.root(self._edition),
        )

    def _add_blogs(self, root: str) -> Blogs:
        blogs = [blog for source in self._catalog.sources[self._edition.version] for blog in source.blogs]
        if not blogs:
            return Blogs()
        # Posts belong to no version, so all versions reuse the lists that were built for the first one.
        if first := self._catalog.editions.get(Edition(self._catalog.versions[0], self._edition.language)):
            for page in (first.pages[name] for name in first.blogs.lists if name not in self._pages):
                self._register(page)
            return first.blogs
        words = words_for(self._edition.language, self._addresses.options.words)
        builder = BlogBuilder(self._edition.language, root, words, self._list_at)
        return builder.build(blogs, guide_pages(self._pages.values()), self._lost_tags)

    def _list_at(self, address: str) -> str:
        """Register the page for a list of posts at `address`, and return the page's id.

        If a guide already has that address, the guide is used, and its text introduces the list.
        """
        where = self._where(join(STANDALONE, address, STANDALONE), _STANDALONE_URL, address, True, False)
        holder = self._holder(Listing(**where))
        page = holder if holder and holder.id not in self._removed else Listing(**where)
        self._register(page)
        return page.id

    def _add_page(self, name: str, merged_page: MergedPage, place: Place | None) -> None:
        default = self._catalog.default.language
        original = merged_page.guides.get(default)
        guide = merged_page.guides.get(self._edition.language, original)
        if not guide:
            return
        if not original and not guide.translation.needs_no_original:
            self._catalog.orphans.append((self._edition, name, guide))
            return
        if original and original.is_unlisted and not guide.is_unlisted:
            # The translation comes from another source, which cannot know that the original is unlisted.
            guide = replace(guide, visibility=original.visibility)
        has_own_address = guide is not original and (guide.translation.twin or "slug" in guide.meta)
        addressed = guide if has_own_address else merged_page.first
        pattern, slug = merged_page.pattern, page_slug(addressed)
        if merged_page.slug:
            slug = join(merged_page.slug)
        elif addressed.route.address is not None:
            pattern, slug = _STANDALONE_URL, addressed.route.address
        # Keep an unlisted guide out of the navigation. This is decided for each language, since a translation
        # can be unlisted while its original is listed.
        place = None if guide.is_unlisted else place
        if place and place.weight is None:
            weights = (each.nav.weight for each in (guide, original, merged_page.first) if each)
            place = replace(place, weight=next((weight for weight in weights if weight is not None), None))
        versioned, series = merged_page.first.source.options.versioned, _series_of(merged_page)
        page = GuidePage(
            guide=self._as_revised(guide, name, self._edition.language),
            original=original and self._as_revised(original, name, default),
            place=place,
            **self._where(name, pattern, slug, addressed.route.is_index, versioned, series),
        )
        if is_readme(name) and self._holder(page):
            page = replace(page, **self._where(name, pattern, join(slug, "README"), False, versioned, series))
        if protected := self._protected_original(page):
            self._pages[name] = protected
            return
        if any(guards(page.address) for guards in self._guards):
            # Hide a page that an access rule protects. Search, feeds and lists are public, and would leak its
            # text.
            page = replace(page, guide=page.guide.hidden())
        holder = self._holder(page)
        if holder and holder.kind == "guide" and _is_own_standalone(holder.guide) and not guide.source.is_own:
            # Skip this upstream page without a finding. The site has put a standalone page at the same
            # address on purpose, typically to replace upstream's home page.
            return
        if holder:
            other = holder.guide.path if holder.kind == "guide" else f"a chapter of {holder.edition}"
            self._conflict(guide, f"{other} has its address too, or one that differs only in case")
        elif page.address.split("/")[0] in _RESERVED:
            self._conflict(guide, "its address is that of one of the site's own files")
        else:
            self._register(page)

    def _protected_original(self, page: GuidePage) -> Page | None:
        """Return the original of an untranslated page, if an access rule protects only the original.

        The edition then leads to that page, since a copy at its own address would be public.
        """
        language, guards = page.guide.language, self._all_guards
        if not guards or language == self._edition.language or any(each(page.address) for each in guards):
            return None
        original = self._catalog.editions[Edition(self._edition.version, language)].pages.get(page.id)
        return original if original and any(each(original.address) for each in guards) else None

    def _as_revised(self, guide: Guide, name: str, language: str) -> Guide:
        body = self._bodies.get(Edition(self._edition.version, language), {}).get(name)
        return guide if body is None else replace(guide, revised_body=body)

    def _with_indexes(
        self, all_chapters: dict[str, Chapter], merged_pages: dict[str, MergedPage]
    ) -> dict[str, Chapter]:
        """Return this edition's non-empty chapters, each with an index page, which is generated if needed."""
        members: dict[str, list[MergedPage]] = defaultdict(list, {"": []})
        homes = {chapter.index: name for name, chapter in all_chapters.items()}
        for name, page in self._pages.items():
            chapter = page.place.chapter if page.place else homes.get(name)
            while chapter:
                members[chapter].append(merged_pages[name])
                chapter = all_chapters[chapter].place.chapter
        chapters = {
            name: chapter
            if chapter.index in self._pages and not (name and is_unlisted(self._pages[chapter.index]))
            else replace(chapter, index=self._index(chapter, members[name]))
            for name, chapter in all_chapters.items()
            if name in members
        }
        if not chapters[""].index:
            # The edition has no home page yet. If the edition holds only one source, use the index page of
            # that source's chapter. Otherwise use the first page.
            own = chapters.get(self._into(self._only_source)) if self._only_source else None
            chapters[""] = replace(chapters[""], index=own.index if own else next(iter(self._pages)))
        return chapters

    def _into(self, source: str) -> str:
        return join(self._addresses.options.sources[source].into)

    def _index(self, chapter: Chapter, members: list[MergedPage]) -> str | None:
        is_own = all(each.first.source.is_own for each in members)
        if chapter.id and is_own and self._addresses.options.plain_docs_dir:
            return None
        if self._pages and self._removed.keys() & {chapter.index, join(chapter.id, "index")}:
            return None
        all_series = set(map(_series_of, members)) or {self._only_source}
        series = next((each for each in all_series if each and is_below(chapter.id, self._into(each))), "")
        if self._only_source and not series and self._pages:
            return None
        series = series or self._only_source
        versioned = not members or any(
            each.first.source.options.versioned and not _series_of(each) for each in members
        )
        versioned |= not chapter.id and len(self._catalog.series) > 1
        pattern = members[0].pattern if members else self._addresses.options.url
        name, slug = join(chapter.id, "index"), chapter.slug or chapter.id
        while name in self._pages:
            name += "-"
        while holder := self._holder(
            page := Listing(**self._where(name, pattern, slug, True, versioned, series))
        ):
            if not chapter.id and holder.id in self._pages:
                return holder.id
            if not chapter.id and holder.id in self._removed:
                break
            slug = join("category", slug)
        if chapter.id and page.file in self._catalog.own_files:
            # The site has written this folder's `index.html` by hand.
            page = Listing(**self._where(name, pattern, join("category", slug), True, versioned, series))
        self._register(page)
        return name

    def _where(
        self, name: str, pattern: str, slug: str, is_index: bool, versioned: bool, series: str = ""
    ) -> dict[str, Any]:
        """Return the constructor arguments, such as the address, that `GuidePage` and `Listing` share."""
        addresses, default, versions = self._addresses, self._catalog.default, self._catalog.series[series]
        release, has_version = self._edition, versioned or bool(series)
        if series:
            # This source has its own versions. Its default version is shown in every version of the site, so
            # treat those pages as unversioned.
            versioned, inner = bool(self._only_source), self._into(series)
            slug = below(slug, inner) if is_below(slug, inner) else slug
            release = release if versioned else Edition(versions.release(versions.default), release.language)
        edition = self._edition if versioned else Edition(default.version, self._edition.language)
        address = addresses.of(addresses.folder(pattern, release, versioned=has_version), slug, is_index)
        named = None
        if has_version and edition.version == default.version and len(versions.names) > 1:
            named = addresses.of(addresses.folder(pattern, release, named=True), slug, is_index)
        return {
            "id": name,
            "edition": edition,
            "address": address,
            "named_address": named if named != address else None,
            "versioned": versioned,
            "series": series,
        }

    def _holder(self, page: Page) -> Page | None:
        holder = self._taken.get(address_key(page.address).lower())
        is_same = holder and not page.versioned and (holder.id, holder.edition) == (page.id, page.edition)
        return None if is_same else holder

    def _register(self, page: Page) -> None:
        self._pages[page.id] = page
        self._taken[address_key(page.address).lower()] = page
        if page.edition == self._edition:
            self._catalog.by_address[address_key(page.address)] = page

    def _conflict(self, guide: Guide, cause: str) -> None:
        message, editions = f"this page is left out: {cause}", (str(self._edition),)
        self._catalog.findings.append(Finding("address-conflict", message, guide.origin(), editions=editions))


def _series_of(page: MergedPage) -> str:
    return page.first.source.name if page.first.source.options.versions else ""


def _is_own_standalone(guide: Guide) -> bool:
    return guide.source.is_own and not guide.source.options.versioned and not guide.post
