"""Resolving and checking every link, anchor and image of a page."""

import posixpath
import re
from collections.abc import Mapping
from copy import copy
from urllib.parse import quote, unquote

from guidebook import limits
from guidebook.catalog.model import Catalog, Page, Text
from guidebook.checks.links.anchors import Anchors
from guidebook.checks.links.hints import hint_for
from guidebook.checks.links.model import Browsed, Destination, File, Linked, Missing, split_url
from guidebook.checks.links.targets import Targets
from guidebook.checks.redirects.plan import Redirects
from guidebook.findings import Problem
from guidebook.markdown.articles import Articles, finding_of
from guidebook.markdown.model import Article, Link
from guidebook.project import Project
from guidebook.sources.forge import without_credentials
from guidebook.text import did_you_mean


class Linker:
    def __init__(
        self,
        project: Project,
        catalog: Catalog,
        articles: Articles,
        redirects: Redirects,
        generated: Mapping[str, str],
    ) -> None:
        self._catalog = catalog
        self._articles = articles
        self._redirects = redirects
        self._anchors: dict[int, Anchors] = {}
        self._targets = Targets(project, catalog, redirects, generated)

    def knowing(self, generated: Mapping[str, str]) -> "Linker":
        """A linker that knows of these files of other plugins."""
        other = copy(self)
        other._targets = copy(self._targets)
        other._targets.generated = generated
        return other

    def link(self, page: Page, text: Text, article: Article) -> Linked:
        problems: list[Problem] = []
        destinations = [self._destination(link, page, text, article, problems) for link in article.links]
        for link in article.mentions:
            if isinstance(
                target := self._targets.in_repository(split_url(link.url)[0], page.edition), Missing
            ):
                problems.append(self._missing(link, target, page, text, len(problems)))
        return Linked(destinations, [finding_of(problem, text, str(page.edition)) for problem in problems])

    def _destination(
        self, link: Link, page: Page, text: Text, article: Article, problems: list[Problem]
    ) -> Destination:
        _, query, fragment = split_url(link.url)
        target = self._targets.find(link, text, page)
        if isinstance(target, Missing):
            problems.append(self._missing(link, target, page, text, len(problems)))
            return Destination(link.url, is_checked=True)
        if isinstance(target, Browsed):
            return Destination(link.url, is_checked=True)
        if target == link.url:
            return Destination(link.url)
        if isinstance(target, Page) and fragment:
            anchor = self._anchor(unquote(fragment), target, article if target is page else None, page)
            # A forge's URL can name lines, or a heading that the reader's version of the page lacks.
            if (
                anchor is None
                and (re.fullmatch(r"L\d+.*", fragment) or target.edition.version != self._catalog.versions[0])
                and "://" in link.url
            ):
                return Destination(link.url)
            if anchor is None:
                own = article if target is page else None
                problems.append(self._dead_anchor(link, unquote(fragment), target, own, len(problems)))
            fragment = fragment if anchor is None else quote(anchor, safe=":")
        # `?raw=true` and the like speak to the forge.
        keeps_query = not isinstance(target, File) and "://" not in link.url
        return Destination(target, (query if keeps_query else "") + (f"#{fragment}" if fragment else ""))

    def _anchor(self, fragment: str, target: Page, own: Article | None, page: Page) -> str | None:
        if not target.text:
            return "" if fragment == "top" else None
        shown = self._anchors_of(own or self._articles[target.text])
        found = shown.find(fragment, loosely=target.text.volume.links.loose_anchors)
        if found is None and target.original and target.is_translation:
            original = self._anchors_of(self._articles[target.original])
            if anchor := original.find(fragment):
                found = original.translated(anchor, shown)
                # An untranslated page's link is right as it stands, and lands at the top.
                return "" if found is None and not page.is_translation else found
        return found

    def _anchors_of(self, article: Article) -> Anchors:
        if id(article) not in self._anchors:
            self._anchors[id(article)] = Anchors(article)
        return self._anchors[id(article)]

    def _dead_anchor(
        self, link: Link, fragment: str, target: Page, own: Article | None, earlier: int
    ) -> Problem:
        """`earlier` counts the page's problems so far."""
        name = posixpath.basename(target.text.guide.path) if target.text else f"/{target.address}"
        anchors = (own or self._articles[target.text]).anchors if target.text else []
        hint = did_you_mean(fragment, anchors) if earlier < limits.HINTS else ""
        message = f'{name} has no heading "{fragment}"'
        return Problem("broken-anchor", message, link.line, hint, link.include, f"{name} {fragment}")

    def _missing(self, link: Link, missing: Missing, page: Page, text: Text, earlier: int) -> Problem:
        written = unquote(without_credentials(split_url(link.url)[0]))
        if missing.is_folder:
            message = f'"{written}" is a folder, and the source has no `web_url` at which to show it'
            return Problem("unsupported-syntax", message, link.line, "", link.include, written)
        code = "external-link" if "://" in link.url else "missing-image" if link.is_image else "broken-link"
        contents, moves = self._catalog.editions[page.edition], self._redirects.moves
        hint = hint_for(written, missing, text, contents, page, moves) if earlier < limits.HINTS else ""
        return Problem(code, f'"{written}" does not exist', link.line, hint, link.include, written)
