"""Resolving and checking every link, anchor and image of a page."""

import posixpath
import re
from collections.abc import Mapping
from copy import copy
from urllib.parse import quote, unquote

from msgspec import Struct

from guidebook.catalog.likeness import plain
from guidebook.catalog.model import Catalog, Page, Text, address_key
from guidebook.checks.anchors import find_anchor, translated_anchor
from guidebook.checks.redirects import Redirects
from guidebook.checks.targets import Browsed, File, Missing, SitePath, Targets, split_url
from guidebook.findings import Finding, Problem
from guidebook.formats.reading import is_markdown, without_suffix
from guidebook.markdown.articles import Articles, finding_of
from guidebook.markdown.model import Article, Link
from guidebook.project import Project
from guidebook.sources.forge import without_credentials
from guidebook.sources.tree import below, is_below
from guidebook.text import did_you_mean, nearest


class Destination(Struct, frozen=True):
    # A string is used as it is.
    target: Page | File | SitePath | str
    # The query and the fragment.
    suffix: str = ""
    # Whether a URL is known to be good or bad without asking its host.
    is_checked: bool = False


class Linked(Struct, frozen=True):
    """One page's links, in the order of its article's."""

    destinations: list[Destination]
    findings: list[Finding]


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
                problems.append(self._missing(link, target, page, text))
        return Linked(destinations, [finding_of(problem, text, str(page.edition)) for problem in problems])

    def _destination(
        self, link: Link, page: Page, text: Text, article: Article, problems: list[Problem]
    ) -> Destination:
        _, query, fragment = split_url(link.url)
        target = self._targets.find(link, text, page)
        if isinstance(target, Missing):
            problems.append(self._missing(link, target, page, text))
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
                problems.append(
                    self._dead_anchor(link, unquote(fragment), target, article if target is page else None)
                )
            fragment = fragment if anchor is None else quote(anchor, safe=":")
        # `?raw=true` and the like speak to the forge.
        keeps_query = not isinstance(target, File) and "://" not in link.url
        return Destination(target, (query if keeps_query else "") + (f"#{fragment}" if fragment else ""))

    def _anchor(self, fragment: str, target: Page, own: Article | None, page: Page) -> str | None:
        if not target.text:
            return "" if fragment == "top" else None
        shown = own or self._articles[target.text]
        found = find_anchor(fragment, shown)
        if found is None and target.text.guide.dialect == "hugo":
            # Before version 0.60, Hugo turned all punctuation in an id into hyphens.
            found = next((anchor for anchor in shown.anchors if plain(anchor) == plain(fragment)), None)
        if found is None and target.original and target.is_translation:
            original = self._articles[target.original]
            if anchor := find_anchor(fragment, original):
                found = translated_anchor(anchor, original, shown)
                # An untranslated page's link is right as it stands, and lands at the top.
                return "" if found is None and not page.is_translation else found
        return found

    def _dead_anchor(self, link: Link, fragment: str, target: Page, own: Article | None) -> Problem:
        name = posixpath.basename(target.text.guide.path) if target.text else f"/{target.address}"
        anchors = (own or self._articles[target.text]).anchors if target.text else []
        message = f'{name} has no heading "{fragment}"'
        return Problem("broken-anchor", message, link.line, did_you_mean(fragment, anchors), link.include)

    def _missing(self, link: Link, missing: Missing, page: Page, text: Text) -> Problem:
        written = unquote(without_credentials(split_url(link.url)[0]))
        if missing.is_folder:
            message = f'"{written}" is a folder, and the source has no `web_url` at which to show it'
            return Problem("unsupported-syntax", message, link.line, include=link.include)
        code = "external-link" if "://" in link.url else "missing-image" if link.is_image else "broken-link"
        return Problem(
            code,
            f'"{written}" does not exist',
            link.line,
            self._hint(written, missing, page, text),
            link.include,
        )

    def _hint(self, written: str, missing: Missing, page: Page, text: Text) -> str:
        if re.fullmatch(r"[\w.+-]+@[\w-]+\.[a-z.]+", written):
            return f'; did you mean "mailto:{written}"?'
        if renamed := self._renamed(written, missing, page, text):
            return f'; the page is now "{renamed}"'
        if written.startswith("www."):
            return f'; did you mean "https://{written}"?'
        if written.startswith("/") and text.volume.links.route and not posixpath.splitext(written)[1]:
            hint = did_you_mean(
                written, (f"/{each.address}" for each in self._catalog.editions[page.edition].pages.values())
            )
            return hint or "; `elsewhere:` can send it to a part of the site that is built elsewhere"
        found = _nearest_file(
            missing, [guide.path for guide in text.volume.guides if guide.language == text.guide.language]
        )
        return f'; did you mean "{found if "://" in written else _relative(found, text)}"?' if found else ""

    def _renamed(self, written: str, missing: Missing, page: Page, text: Text) -> str | None:
        moves = self._redirects.moves
        if moved := moves.found.get(f"/{address_key(written)}/"):
            return f"/{moved.address}"
        folder = next((each for each in text.volume.folders if is_below(missing.path, each)), "")
        names = (
            without_suffix(below(missing.path, folder)),
            without_suffix(posixpath.normpath(f"{page.id}/../{written}")),
        )
        renames = moves.renames.get(page.edition.version, {})
        new = next((renames[name] for name in names if name in renames), None)
        successor = self._catalog.editions[page.edition].pages.get(new or "")
        if not successor or not successor.text:
            return None
        suffix = posixpath.splitext(successor.text.guide.path)[1] if is_markdown(written) else ""
        if text.volume.links.route is None:
            return _relative(successor.text.guide.path, text)
        return posixpath.relpath(f"/{successor.id}", f"/{posixpath.dirname(page.id)}") + suffix


def _nearest_file(missing: Missing, guides: list[str]) -> str | None:
    """The same name in another folder, or else the nearest name at each step of the path."""
    tree, name = missing.tree, posixpath.basename(missing.path)
    if is_markdown(name) and (
        same := [path for path in guides if posixpath.basename(path).lower() == name.lower()]
    ):
        return nearest(missing.path, same) or same[0]
    found = ""
    for step in missing.path.split("/"):
        names = tree.entries(found)
        if not (best := step if step in names else nearest(step, names)):
            return None
        found = posixpath.join(found, best)
    return found


def _relative(path: str, text: Text) -> str:
    return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(text.guide.path)}")
