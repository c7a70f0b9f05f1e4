"""The plugin that each edition's own MkDocs build runs with."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from guidebook.book import Book
from guidebook.catalog.model import file_of
from guidebook.formats.reading import is_markdown
from guidebook.markdown.figures import HANDED_OVER
from guidebook.markdown.sections import WORD_BREAK, searchable, split_sections
from guidebook.publish.plans import EditionPlan
from guidebook.publish.preview import REPORT_ADDRESS
from guidebook.publish.sheets import Sheet, search_entries
from guidebook.publish.urls import to_root
from guidebook.site.dressing import Dresser
from guidebook.site.navigation import navigation_of
from guidebook.site.pages import SheetPage, generated_files
from guidebook.site.plugins import mute
from guidebook.site.theming import prepare_theme
from guidebook.templating import macros_of

FIRST, LAST = 1000, -1000


class EditionHooks:
    def __init__(
        self,
        book: Book,
        plan: EditionPlan,
        dresser: Dresser,
        wanted: set[str],
        with_assets: bool,
        is_predictable: bool,
    ) -> None:
        """Only the sheets whose ids are `wanted` are written. The others are there for the navigation."""
        self.pages: dict[str, SheetPage] = {}
        self.generated: dict[str, str] = {}
        # Pages that need not go through the disk, as no other plugin will look for them there.
        self.taken: dict[str, bytes] = {}
        self._book = book
        self._plan = plan
        self._dresser = dresser
        self._wanted = wanted
        self._with_assets = with_assets
        self._is_predictable = is_predictable
        self._others: list[Page] = []

    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        edition = self._plan.edition
        prepare_theme(config, edition.language, self._book.project.cache, self._is_predictable)
        config.extra["guidebook"] = {"version": edition.version, "language": edition.language}
        if len(self._book.catalog.versions) > 1:
            # Material's own version menu, which would look for mike's folders.
            config.extra.pop("version", None)
        config.theme.static_templates -= {"sitemap.xml", *([] if self._plan.not_found else ["404.html"])}
        # Its index is made from the articles, without parsing every page again.
        mute(config, "material/search", ["page_context"])
        mute(
            config,
            "mermaid2",
            ["post_page"] if self._book.project.options.diagrams.fallback == "mermaid2" else None,
        )

    @event_priority(FIRST)
    def _add_files(self, files: Files, config: MkDocsConfig) -> Files:
        kept = [file for file in files if self._with_assets and not is_markdown(file.src_uri)]
        self._files = {name: self._file(sheet, config) for name, sheet in self._plan.sheets.items()}
        config.nav = None
        return Files([*kept, *self._files.values()])

    @event_priority(LAST)
    def _add_pages(self, files: Files, config: MkDocsConfig) -> None:
        for name, file in self._files.items():
            if files.get_file_from_path(file.src_uri) is file and file.page is None:
                self.pages[name] = SheetPage(
                    file, config, self._book, self._plan.sheets[name], self._plan.pages.get(name)
                )
        for file in files.documentation_pages():
            if file.page is None:
                # Another plugin's page, which every edition has.
                file.dest_uri = self._dresser.root + file.dest_uri
                vars(file).pop("url", None), vars(file).pop("abs_dest_path", None)
                self._others.append(Page(None, file, config))
        self.generated = generated_files(files)
        # Spares MkDocs making a navigation that `on_nav` would throw away.
        config.nav = config.nav or []

    on_files = CombinedEvent(_add_files, _add_pages)

    @event_priority(FIRST)
    def on_nav(self, nav: Navigation, config: MkDocsConfig, files: Files) -> Navigation:
        # A plugin that writes `nav` itself has the last word.
        if not config.nav:
            config.nav = None
            others = [
                page
                for page in self._others
                if self._book.project.nav is None and page.file.inclusion.is_in_nav()
            ]
            nav = navigation_of(self._plan.navigation, self.pages, files, others)
        nav.homepage = self.pages.get(self._book.catalog.editions[self._plan.edition].home.id)
        return nav

    @event_priority(LAST)
    def on_env(self, env: Environment, config: MkDocsConfig, files: Files) -> None:
        for name, page in self.pages.items():
            if name not in self._wanted:
                files.remove(page.file)

    @event_priority(FIRST)
    def on_post_page(self, output: str, page: Page, config: MkDocsConfig) -> str:
        sheet = page.sheet if isinstance(page, SheetPage) else None
        if sheet and "<h1" not in (page.content or ""):
            # A lower heading is the title, and the theme has added it once more.
            output = output.replace(f"<h1>{page.title}</h1>", "", 1)
        if HANDED_OVER in output and (mermaid2 := config.plugins.get("mermaid2")):
            output = mermaid2.on_post_page(output, config=config, page=page) or output
        chrome, language = (
            (sheet.chrome, sheet.language) if sheet else (self._plan.chrome, self._dresser.language)
        )
        output = self._dresser.dress(
            output, chrome, to_root(page.file.dest_uri), language, is_page=bool(sheet)
        )
        if not self._is_predictable:
            return output
        self.taken[page.file.dest_uri] = output.encode(errors="xmlcharrefreplace")
        return ""

    @event_priority(FIRST)
    def on_post_template(self, output: str, template_name: str, config: MkDocsConfig) -> str:
        if template_name != "404.html":
            return output
        base, dresser = urlsplit(config.site_url or "/").path, self._dresser
        home = self._book.catalog.editions[self._plan.edition].home.address
        output = output.replace(
            "<h1>404 - Not found</h1>",
            str(macros_of("guidebook/chrome.html").not_found(base + home, dresser.words)),
            1,
        )
        return dresser.dress(output, self._plan.chrome, base, dresser.language, is_page=False)

    @event_priority(FIRST)
    def on_post_build(self, config: MkDocsConfig) -> None:
        search: Any = config.plugins.get("material/search")
        if not search or not search.config.enabled:
            return
        index = search.search_index
        if WORD_BREAK not in index.config["separator"] and r"\u200b" not in index.config["separator"]:
            index.config["separator"] += r"|\u200b"
        index.entries += self._search_entries()
        for page in self._others:
            first = len(index.entries)
            index.add_entry_from_context(page)
            for entry in index.entries[first:]:
                entry["location"] = entry["location"].removeprefix(self._dresser.root)

    def _search_entries(self) -> Iterator[dict[str, Any]]:
        for page in self.pages.values():
            if page.sheet.address != REPORT_ADDRESS:
                is_as_rendered = page.article and page.content == page.rendered
                sections = (
                    page.article.sections
                    if page.article and is_as_rendered
                    else searchable(split_sections(page.content or ""))
                )
                yield from search_entries(
                    page.sheet,
                    sections if page.article else sections[:1],
                    self._dresser.root,
                    dict(page.meta),
                )

    def _file(self, sheet: Sheet, config: MkDocsConfig) -> File:
        text = self._plan.pages[sheet.id].text if sheet.id in self._plan.pages else None
        if sheet.own_path and Path(sheet.own_path).suffix == ".md":
            file = File(sheet.own_path, config.docs_dir, config.site_dir, config.use_directory_urls)
        else:
            file = File.generated(config, f"{sheet.id}.md", content=text.guide.body if text else "")
        file.dest_uri, file.inclusion = file_of(sheet.address), InclusionLevel.INCLUDED
        return file
