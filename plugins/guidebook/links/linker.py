"""Resolve every link, anchor and image of a page, and report the broken ones."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote, unquote

from msgspec.structs import replace

from guidebook import limits
from guidebook.catalog.model import Catalog, Edition, File, GuidePage, Page, is_unlisted
from guidebook.config.project import Project
from guidebook.findings import Mend, Problem
from guidebook.links.anchors import Anchors
from guidebook.links.by_address import names_version
from guidebook.links.counterparts import Counterparts
from guidebook.links.front_matter import front_matter_links, part_problems
from guidebook.links.hints import Suggestion, Suggestions, is_address, path_to
from guidebook.links.mends import link_mend
from guidebook.links.model import Browsed, Destination, FormerAnchors, Linked, Missing, Target, split_url
from guidebook.links.redirects.plan import Redirects
from guidebook.links.targets import Targets
from guidebook.links.unpublished import GENERATED, cause_for_address, cause_for_files
from guidebook.reading.markdown.model import Link
from guidebook.reading.model import Guide
from guidebook.render.articles import Articles, finding_of, origin_of
from guidebook.support.credentials import without_credentials
from guidebook.support.file_names import is_markdown
from guidebook.support.similarity import plain
from guidebook.support.text import did_you_mean

# Starts a text fragment, which the browser looks for in the page's text.
_TEXT_FRAGMENT = ":~:"


class Linker:
    def __init__(
        self,
        project: Project,
        catalog: Catalog,
        articles: Articles,
        redirects: Redirects,
        counterparts: Counterparts,
        former_anchors: FormerAnchors,
        added_files: Mapping[Edition, Mapping[str, str]],
    ) -> None:
        self._catalog = catalog
        self._own_url = project.own_url
        self._has_open_graph = project.options.open_graph
        self._articles = articles
        self._suggestions = Suggestions(project, catalog, redirects)
        self._former_anchors = former_anchors
        self._counterparts = counterparts
        self._anchors: dict[Guide, Anchors] = {}
        self._targets = Targets(project, catalog, redirects, added_files)

    def link_all(self, pages: Iterable[GuidePage]) -> dict[GuidePage, Linked]:
        return {page: self._link(page) for page in pages}

    def _link(self, page: GuidePage) -> Linked:
        article, problems = self._articles[page.guide], list[Problem]()
        destinations = []
        for link in article.links:
            known, found = len(problems), self._destination(link, page, problems)
            destinations.append(replace(found, fault=problems[-1].subject) if problems[known:] else found)
        for link in (each for each in article.mentions if "external-link" not in each.exempt):
            target = self._targets.in_repository(split_url(link.url)[0], page.edition)
            if isinstance(target, Missing):
                problems.append(self._missing(link, target, page, len(problems) < limits.HINTS))
        named = {
            link.url: self._destination(link, page, problems)
            for link in front_matter_links(page, self._catalog, self._has_open_graph)
        }
        problems += part_problems(page, self._catalog)
        findings = [finding_of(each, page.guide, str(page.edition)) for each in problems]
        return Linked(destinations, findings, named)

    def _destination(self, link: Link, page: GuidePage, problems: list[Problem]) -> Destination:
        _, query, fragment = split_url(link.url)
        target, with_hint = self._targets.find(link, page.guide, page), len(problems) < limits.HINTS
        if isinstance(target, Missing):
            problems.append(self._missing(link, target, page, with_hint))
        if isinstance(target, Missing | Browsed):
            return Destination(link.url, is_checked=True)
        if target == link.url:
            return Destination(link.url)
        if isinstance(target, Page) and (own := self._in_own_version(link, target, page)):
            # The link resolved to another version, and now goes to the reader's version instead. Drop the
            # fragment if its heading exists only in that other version.
            if fragment and self._anchor(unquote(fragment), own, page) is None:
                is_there = self._anchor(unquote(fragment), target, page) is not None
                fragment = "" if is_there else fragment
            target = own
        if isinstance(target, Page) and fragment and _TEXT_FRAGMENT not in fragment:
            anchor = self._anchor(unquote(fragment), target, page)
            if anchor is None and "plain=1" in query and target.kind == "guide":
                return _source_view(target.guide, fragment) or Destination(target)
            if anchor is None and self._own_url and link.url.startswith(self._own_url):
                problems.append(
                    replace(
                        self._dead_anchor(link, unquote(fragment), target, page, with_hint), code="own-url"
                    )
                )
                return Destination(target, f"{query}#{fragment}")
            # The heading was not found. Leave a full URL, such as a GitHub link, as written if its fragment
            # is a line number. Do the same if the target is not in the newest version, since the URL may
            # refer to a heading that was added later.
            may_differ = target.edition.version != self._catalog.versions[0]
            if anchor is None and "://" in link.url and (may_differ or re.fullmatch(r"L\d.*", fragment)):
                return Destination(link.url)
            if anchor is None and not (target.kind == "guide" and self._articles[target.guide].lacks_text):
                problems.append(self._dead_anchor(link, unquote(fragment), target, page, with_hint))
            fragment = fragment if anchor is None else quote(anchor, safe=":")
        # Links from unversioned pages, such as posts, go to a version that this run builds. `mkdocs serve`
        # may not build them all.
        if isinstance(target, Page) and not page.versioned:
            target = self._counterparts.in_this_run(target)
        # Drop the query from links to files and from full URLs. A query such as `?raw=true` means something
        # only to the repository's host.
        keeps_query = not isinstance(target, File) and "://" not in link.url
        return Destination(target, (query if keeps_query else "") + (f"#{fragment}" if fragment else ""))

    def _in_own_version(self, link: Link, target: Page, page: GuidePage) -> Page | None:
        """Return the page in the reader's own version, for a link that does not name a version."""
        version = self._catalog.version_name(target)
        has_versions = page.series or (page.versioned and target.versioned)
        if target.edition.version == page.edition.version or page.series != target.series or not has_versions:
            return None
        is_absolute = link.url.removeprefix("pathname://").startswith("/") and not link.url.startswith("//")
        if names_version(link.url, version, target) or "://" in link.url:
            return None
        if not (page.guide.source.is_own or is_absolute):
            return None
        return self._counterparts.same(target, Edition(page.edition.version, target.edition.language))

    def _anchor(self, fragment: str, target: Page, page: GuidePage) -> str | None:
        if target.kind == "listing":
            return "" if fragment == "top" else None
        shown = self._anchors_of(target.guide)
        found = shown.find(fragment, loosely=target.guide.source.links.loose_anchors)
        if found is None and plain(fragment) == plain(self._articles.title(target.guide)):
            return ""
        if found is None and target.original and target.is_translation:
            original = self._anchors_of(target.original)
            if anchor := original.find(fragment):
                found = original.translated(anchor, shown)
                # The heading exists in the original, but may have no match in the translation. In that case,
                # link to the top of the page. Report the anchor only if the linking page is a translation
                # too.
                return "" if found is None and not page.is_translation else found
        return found

    def _anchors_of(self, guide: Guide) -> Anchors:
        if guide not in self._anchors:
            self._anchors[guide] = Anchors(self._articles[guide])
        return self._anchors[guide]

    def _dead_anchor(
        self, link: Link, fragment: str, target: Page, page: GuidePage, with_hint: bool
    ) -> Problem:
        name, hint, mend = f"/{target.address}", "", None
        if target.kind == "guide":
            name = posixpath.basename(target.guide.path)
            hint = did_you_mean(fragment, self._articles[target.guide].anchors) if with_hint else ""
        if url := self._moved_heading(link.url, target, page):
            hint, mend = f'; the heading is now at "{url}"', _mend(link, url, page)
        message = f'{name} has no heading "{fragment}"'
        return Problem(
            "broken-anchor", message, link.line, hint, link.include, f"{name} {fragment}", mend=mend
        )

    def _moved_heading(self, url: str, target: Page, page: GuidePage) -> str | None:
        """Return the URL of a link's heading at its new location, or None if no move is known."""
        path, query, fragment = split_url(url)
        places = self._former_anchors.places.get(target, {}) if target.kind == "guide" else {}
        place = places.get(unquote(fragment))
        if not place or not place.anchor or isinstance(place.page, str) or is_unlisted(place.page):
            return None
        if place.page == target:
            return f"{path}{query}#{place.anchor}"
        other = path_to(place.page, page, path) if target.edition == page.edition else None
        if other and self._targets.find(Link(other, 1), page.guide, page) == place.page:
            return f"{other}#{place.anchor}"
        return None

    def _advice(self, link: Link, written: str, missing: Missing, page: GuidePage) -> tuple[str, Mend | None]:
        """Return the hint for the first suggestion that resolves, and an automatic fix if it is certain."""
        for each in self._suggestions.for_link(written, missing, page):
            target = self._targets.find(replace(link, url=_escaped(each.path)), page.guide, page)
            if each.successor and not (isinstance(target, Page) and target.id == each.successor.id):
                continue
            # Do not suggest the linking page itself just because its name is similar.
            # Pages rarely link to themselves.
            if isinstance(target, Page) and target.id == page.id and not (each.is_sure or each.successor):
                continue
            if not isinstance(target, Missing) and (not link.is_image or _may_be_image(each.path)):
                return each.hint, self._sure_mend(link, each, target, page)
        if is_address(written, page.guide):
            return "; `elsewhere:` can send it to a part of the site that is built elsewhere", None
        return "", None

    def _sure_mend(self, link: Link, suggestion: Suggestion, target: Target, page: GuidePage) -> Mend | None:
        path, _, fragment = split_url(link.url)
        # Offer no fix for a URL with credentials, since the suggested path would drop them.
        if not suggestion.is_sure or without_credentials(path) != path:
            return None
        start = "./" if path.startswith("./") and not suggestion.path.startswith((".", "/")) else ""
        url: str | None = start + _escaped(suggestion.path) + link.url.removeprefix(path)
        if (
            url
            and fragment
            and isinstance(target, Page)
            and self._anchor(unquote(fragment), target, page) is None
        ):
            url = self._moved_heading(url, target, page)
        return _mend(link, url, page) if url else None

    def _missing(self, link: Link, missing: Missing, page: GuidePage, with_hint: bool) -> Problem:
        written = unquote(without_credentials(split_url(link.url)[0]))
        if missing.is_folder:
            message = f'"{written}" is a folder, and the source has no `web_url` at which to show it'
            return Problem("unsupported-syntax", message, link.line, "; set one", link.include, written)
        if missing.is_own_url:
            hint = did_you_mean(missing.path, self._catalog.public_addresses()) if with_hint else ""
            hint = hint or "; if another site serves that address, name it in `elsewhere`"
            message = f'"{written}" is below `site_url`, and is no address of this site'
            return Problem("own-url", message, link.line, hint, link.include, written)
        code = "external-link" if "://" in link.url else "missing-image" if link.is_image else "broken-link"
        if missing.reason:
            message = f'"{written}" is not published: {missing.reason}'
            return Problem(code, message, link.line, "", link.include, written)
        cause = cause_for_files(self._catalog, missing.tree, missing.alternatives)
        if not cause and written.startswith("/") and not link.is_image:
            cause = cause_for_address(self._catalog, page.guide.source.name, written)
        hint, mend = "", None
        if cause == GENERATED:
            hint = "; make it in a checkout, and name that folder as the source"
        elif with_hint:
            hint, mend = self._advice(link, written, missing, page)
        message = f'"{written}" is not published: {cause}' if cause else f'"{written}" does not exist'
        return Problem(code, message, link.line, hint, link.include, written, mend=mend)


def _mend(link: Link, url: str, page: GuidePage) -> Mend:
    origin = origin_of(page.guide, link.line, link.include)
    return link_mend(page.guide.source.tree.text(origin.path), origin.line, link.url, url)


def _escaped(path: str) -> str:
    """Escape the characters of a file's name that would end a link's path."""
    return re.sub(r"""[%#?()<>"']""", lambda found: quote(found[0]), path)


def _may_be_image(path: str) -> bool:
    return bool(posixpath.splitext(path)[1]) and not is_markdown(path) and not path.startswith("mailto:")


def _source_view(guide: Guide, fragment: str) -> Destination | None:
    """Return a link to a line of a page's Markdown source on its repository's host, such as GitHub."""
    forge = guide.source.tree.forge
    return Destination(forge.link("blob", guide.path), f"?plain=1#{fragment}") if forge else None
