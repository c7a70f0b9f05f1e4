"""The `guidebook` object in templates: the values for our partials, and a cache of repeated parts."""

import logging
import re
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from jinja2.runtime import Context
from mkdocs.config.defaults import MkDocsConfig

from guidebook.compose.model import REPORT_ADDRESS, ComposedEdition, ComposedPage
from guidebook.compose.urls import encoded
from guidebook.publish.assets import page_script, search_modules, stylesheet
from guidebook.site.material import internals as material_internals
from guidebook.support.languages import direction_of, language_tag

log = logging.getLogger("mkdocs.plugins.guidebook")

# Fallback positions for Guidebook's partials, for when the theme's templates do not include them. Each
# partial is inserted after the first of its patterns that matches the page.
_SPARE_PLACES = (
    ("head", ("(?=</head>)",)),
    ("menus", ("(?=</nav>)", "<body[^>]*>")),
    ("banners", ('<div [^>]*data-md-component="container"[^>]*>', "<body[^>]*>")),
    ("footer", ("(?=</footer>)", "(?=</body>)")),
    ("notice", (r"<article\b[^>]*>", '<[^<>]*role="main"[^>]*>', "<body[^>]*>")),
)
# A placeholder for the relative path to the site's root, so that all pages can share navigation items.
_ROOT = "<!--root-->"
_INDENTATION = re.compile(r"\n\s+")


class Partials:
    """Values for one edition's templates. Call `set_page` before rendering each page."""

    # Placeholders in HTML that is rendered once and reused for many pages. They mark where each page's own
    # navigation children, title and menus go.
    CHILDREN, TITLE, MENUS = "<!--children-->", "<!--title-->", "<!--menus-->"
    # Lets templates call Python's `id()`. They use a navigation item's `id()` as a cache key, because the
    # items themselves are not hashable.
    identity = staticmethod(id)

    def __init__(self, edition: ComposedEdition, config: MkDocsConfig, is_steady: bool) -> None:
        """`is_steady` is true if no plugin changes the configuration between pages."""
        self.language = language_tag(edition.language)
        self.words = edition.words
        self.is_preview = edition.is_preview
        self.errors = edition.errors
        self.frame = edition.frame
        self.has_search = False
        self.search_scopes = msgspec.to_builtins(edition.search_scopes)
        self.search_versions = edition.search_versions
        self.search_modules = [name for name, _ in search_modules()]
        self._edition = edition
        self._config = config
        self._is_material = material_internals.is_material(config.theme)
        self._overridden = _own_templates(config)
        # Reuse no rendered parts if the site overrides a partial. That partial may differ between pages, and
        # the theme's partials may include it.
        self.may_reuse = is_steady and not any(name.startswith("partials/") for name in self._overridden)
        self._reused: dict[object, Any] = {}
        self.set_page(None, "./")

    def set_page(self, page: ComposedPage | None, root: str) -> None:
        """Set the page that is about to be rendered, or None for the 404 page.

        `root` is the URL of the site's root as seen from that page, such as `../../`.
        """
        edition = self._edition
        self.root = root
        self.page = page
        self.url = (
            page and self._config.site_url and self._config.site_url + encoded(page.canonical or page.address)
        )
        self.top_link = page.top_link if page else None
        self.home = root + encoded(edition.front)
        self.stylesheet = root + stylesheet(edition.has_overlays, self.frame.brand)[0]
        self.script = root + page_script()[0]
        self.report = root + REPORT_ADDRESS if self.is_preview else None
        self.report_anchor = page.report_anchor if page else ""
        self.is_hidden = self.is_preview or bool(page and page.is_hidden)
        self.menus = menus = page.menus if page else edition.menus
        self.alternates = menus.languages if page else []
        self.has_alternates = bool(self.alternates or self.frame.feeds or (page and page.markdown_file))
        self.page_language = language_tag(page.language) if page else self.language
        self._toc: str | None = None
        needs = {
            "head": True,
            "menus": menus.versions or menus.languages,
            "banners": menus.banner
            or self.report
            or self.has_alternates
            or self.frame.top_links
            or self.frame.announcement,
            "announcement": self.frame.announcement,
            "footer": self.frame.footer_links,
            "notice": menus.notice,
            "search": edition.root and self._is_material,
        }
        self._missing = {name for name, is_needed in needs.items() if is_needed}

    def needs(self, name: str) -> bool:
        """Whether the page needs the partial `name` and does not have it yet.

        This returns True only once per page, so the caller must then include the partial.
        """
        is_missing = name in self._missing
        self._missing.discard(name)
        return is_missing

    def is_overridden(self, name: str) -> bool:
        return name in self._overridden

    def completed(self, html: str) -> str:
        """Insert the partials that the page needs but its templates did not include.

        This is how themes other than Material get Guidebook's menus and banners.
        """
        for name, places in _SPARE_PLACES:
            if self.needs(name):
                if place := next(filter(None, (re.search(each, html) for each in places)), None):
                    template = self._config.theme.get_env().get_template(f"guidebook/{name}.html")
                    html = html[: place.end()] + template.render(config=self._config) + html[place.end() :]
                elif "<html" in html:
                    log.warning(
                        f"guidebook: a template has no place for guidebook/{name}.html; include it there"
                    )
        if self.needs("search") and 'id="__config"' in html:
            html = material_internals.with_own_search(html, self.root, encoded(self._edition.root))
        return html

    # The methods below are for the templates in `templates/material/`.

    def announcement(self) -> str:
        """Return the announcement's text, and record that the page has it.

        The text is returned on every call, because the theme renders its announcement block twice.
        """
        self.needs("announcement")
        return self.frame.announcement

    def with_own_search(self, caller: Callable[[], str]) -> str:
        if not self.needs("search"):
            return self.reused("config", caller)
        root = encoded(self._edition.root)
        return self.reused("config", lambda: material_internals.with_own_search(caller(), self.root, root))

    def with_language(self, html: str) -> str:
        if (language := self.page_language) == self.language:
            return html
        return material_internals.with_article_language(html, language, direction_of(language))

    def reused(self, name: Hashable, caller: Callable[[], str]) -> str:
        """Return the HTML that `caller` renders, cached under `name`.

        Pages at the same folder depth share the result, since their relative links are the same.
        """
        if not self.may_reuse:
            return caller()
        if (name, self.root) not in self._reused:
            self._reused[name, self.root] = _INDENTATION.sub("\n", caller())
        return str(self._reused[name, self.root])

    @jinja2.pass_context
    def once(self, context: Context, name: str, variant: object = "") -> str:
        return self.reused(
            f"{name}{variant}", lambda: context.environment.get_template(name).render(context.get_all())
        )

    def header(self, caller: Callable[[], str]) -> list[str]:
        """Render the theme's header, and split it at the placeholders `TITLE` and `MENUS`.

        Return [] if the header does not contain `TITLE` exactly once.
        """
        if ("header parts", self.root) not in self._reused:
            parts = re.split(f"({self.TITLE}|{self.MENUS})", self.reused("header", caller))
            self._reused["header parts", self.root] = parts if parts.count(self.TITLE) == 1 else []
        return self._reused["header parts", self.root]  # type: ignore[no-any-return]

    def toc(self, caller: Callable[[], str]) -> str:
        """Render the table of contents once, although each page shows it twice."""
        self._toc = self._toc or caller()
        return self._toc

    def translator(self) -> Callable[[str], str]:
        """Return a cached function that translates the theme's interface texts.

        The theme's own macro is slow, because it rebuilds its table of translations on every call.
        """
        language = self._config.theme["language"]
        if ("words", language) not in self._reused:
            template = self._config.theme.get_env().get_template("theme/partials/language.html")
            module: Any = template.make_module({"config": self._config})
            self._reused["words", language] = cache(
                lambda key: self.language if key == "language" else module.t(key)
            )
        return self._reused["words", language]  # type: ignore[no-any-return]

    def nav_items(self, render: Callable[..., str], items: Sequence[Any], path: str) -> str:
        """Render navigation items. For a chapter, `render` must output `CHILDREN` in place of its items."""
        return self._nav_items(render, items, path, None).replace(_ROOT, self.root)

    def _nav_items(self, render: Callable[..., str], items: Sequence[Any], path: str, parent: Any) -> str:
        """Render navigation items, reusing their HTML between pages.

        A chapter looks different when it contains the current page, so that form has its own cache entry.
        """
        known = self._reused.setdefault((path, bool(parent and parent.active)), {})
        parts, leader = [], parent and self._index_of(parent)
        for number, item in enumerate(items, 1):
            if item is leader:
                continue
            if not item.active and id(item) in known:
                parts.append(known[id(item)][0])
                continue
            place, index = f"{path}_{number}", self._index_of(item)
            is_chapter = item.active and item.is_section
            key = (id(item), bool(index and index.active)) if is_chapter else id(item)
            if is_chapter and key in known:
                html = known[key][0]
            else:
                html = render(item, place, parent, index).replace(f' href="{self.root}', f' href="{_ROOT}')
            # Store the item too, so that its `id()` cannot be reused by another object.
            if is_chapter:
                known[key] = html, item
            if self.CHILDREN in html:
                html = html.replace(self.CHILDREN, self._nav_items(render, item.children, place, item))
            if not item.active:
                known[key] = html, item
            parts.append(html)
        return "".join(parts)

    def _index_of(self, item: Any) -> Any:
        if not item.children or "navigation.indexes" not in self._config.theme["features"]:
            return None
        return next((child for child in item.children if getattr(child, "is_index", False)), None)


def _own_templates(config: MkDocsConfig) -> set[str]:
    folder = config.theme.custom_dir
    return {path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.html")} if folder else set()
