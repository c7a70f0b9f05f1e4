"""The plugin that gives one edition's pages, navigation and menus to that edition's own MkDocs build."""

from collections.abc import Container
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Link, Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from guidebook.catalog.model import file_of
from guidebook.compose.model import ComposedEdition, ComposedPage
from guidebook.compose.urls import encoded, to_root
from guidebook.reading.markdown.model import HANDED_OVER
from guidebook.site import internals
from guidebook.site.material import internals as material_internals
from guidebook.site.material.partials import Partials
from guidebook.site.material.theme import prepare_theme
from guidebook.site.navigation import GivenNavigation, navigation_of
from guidebook.site.pages import GivenPage
from guidebook.site.plugins import FIRST, LAST, THEME_SEARCHES, may_read_written_pages, uses_our_search
from guidebook.site.runs import Run
from guidebook.support.file_names import is_markdown
from guidebook.support.values import sequence


class EditionPlugin:
    def __init__(
        self,
        edition: ComposedEdition,
        run: Run,
        *,
        wanted: Container[str] | None = None,
        with_assets: bool = True,
    ) -> None:
        """If `wanted` is given, only the pages whose ids it contains are rendered."""
        self.pages: dict[str, GivenPage] = {}
        # Rendered pages that are kept in memory, when no plugin needs them on disk.
        self.output: dict[str, bytes] = {}
        # The next three attributes are used to find out what other plugins changed. `drawn` has each page's
        # HTML as the theme rendered it. `given_navigation` is the navigation before the plugins ran, and
        # `navigation` is the one after.
        self.drawn: dict[str, str] = {}
        self.given_navigation = GivenNavigation()
        self.navigation = Navigation([], [])
        self._has_plugins = run.has_plugins
        self._is_served = run.command == "serve"
        self._edition = edition
        self._project = run.project
        self._wanted = wanted
        self._with_assets = with_assets
        self.other_pages: list[Page] = []

    def added_to(self, config: MkDocsConfig) -> Self:
        self._writes_pages = may_read_written_pages(config)
        config.plugins["guidebook/edition"] = self  # type: ignore[assignment]
        return self

    def is_wanted(self, name: str) -> bool:
        return self._wanted is None or name in self._wanted

    def is_built(self, name: str, files: Files) -> bool:
        """Whether MkDocs will build the page whose id is `name`, even if a plugin replaced or renamed it."""
        file = files.get_file_from_path(self._paths[name])
        if not file and self._files[name].src_uri != self._paths[name]:
            # A plugin has renamed the file.
            file = next((each for each in files if each is self._files[name]), None)
        return file is not None and (
            file.inclusion.is_in_serve() if self._is_served else file.inclusion.is_included()
        )

    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        edition = self._edition
        config.extra["guidebook"] = {"version": edition.version, "language": edition.language}
        config.theme.static_templates -= {"sitemap.xml", *([] if edition.not_found_folders else ["404.html"])}
        self.has_search = uses_our_search(config)
        for name in THEME_SEARCHES if self.has_search else ():
            internals.mute(config, name, ["page_context", "post_build"])
        has_fallback = self._project.options.diagrams.fallback == "mermaid2"
        internals.mute(config, "mermaid2", ["post_page"] if has_fallback else None)
        # Reuse rendered parts of the theme only if this plugin has the only `on_page_context` handler.
        # Another handler could make any part of the theme differ from page to page.
        self._partials = Partials(edition, config, len(internals.handlers_of(config, "page_context")) == 1)
        self._partials.has_search = self.has_search
        prepare_theme(config, edition, self._partials, self._project.cache, self._with_assets)

    @event_priority(FIRST)
    def _add_files(self, files: Files, config: MkDocsConfig) -> Files:
        withheld = set(self._edition.withheld_files)
        kept = [
            file
            for file in files
            if self._with_assets and not is_markdown(file.src_uri) and file.src_uri not in withheld
        ]
        own_paths = {page.own_path for page in self._edition.pages.values()}
        self._files = {name: _file_of(page, config, own_paths) for name, page in self._edition.pages.items()}
        self._paths = {name: file.src_uri for name, file in self._files.items()}
        config.nav = None
        return Files([*kept, *self._files.values()])

    @event_priority(LAST)
    def _add_pages(self, files: Files, config: MkDocsConfig) -> None:
        for name, file in self._files.items():
            if files.get_file_from_path(file.src_uri) is file and file.page is None:
                composed = self._edition.pages[name]
                is_home = composed.address == self._edition.front
                self.pages[name] = GivenPage(file, config, composed, is_home, self._has_plugins)
        for file in files.documentation_pages():
            if file.page is None:
                # Another plugin added this page. Every edition gets a copy, so move it into this edition's
                # folder.
                internals.move_file(file, self._edition.root + file.dest_uri)
                self.other_pages.append(Page(None, file, config))
        # Set an empty navigation, or MkDocs would compute one that `on_nav` replaces anyway.
        config.nav = config.nav or []

    on_files = CombinedEvent(_add_files, _add_pages)

    @event_priority(FIRST)
    def _give_navigation(self, nav: Navigation, config: MkDocsConfig, files: Files) -> Navigation:
        # If another plugin has set `nav`, keep it.
        if not config.nav:
            config.nav = None
            has_nav = self._project.own.nav is not None
            others = [page for page in self.other_pages if not has_nav and page.file.inclusion.is_in_nav()]
            listed = {
                name: page for name, page in self.pages.items() if has_nav or page.file.inclusion.is_in_nav()
            }
            nav = navigation_of(self._edition.navigation, listed, files, others)
            if self._has_plugins:
                self.given_navigation = GivenNavigation(
                    [*nav, *(page for name, page in self.pages.items() if name not in listed)]
                )
        # The edition for a separately versioned source does not contain the site's front page. In that case,
        # use a link to the front page as `nav.homepage`.
        elsewhere: Any = Link(config.site_name, encoded(self._edition.front) or ".")
        nav.homepage = next((each for each in self.pages.values() if each.is_homepage), elsewhere)
        return nav

    @event_priority(LAST)
    def _take_navigation(self, nav: Navigation, config: MkDocsConfig, files: Files) -> None:
        self.navigation = nav

    on_nav = CombinedEvent(_give_navigation, _take_navigation)

    @event_priority(material_internals.TAGS_PRIORITY + 1)
    def _hide_lost_tags(self, markdown: str, page: Page, config: MkDocsConfig, files: Files) -> None:
        """Temporarily remove some of a page's tags, so that the theme's tags plugin does not list them.

        These are the tags that another plugin changed or removed when the page was rendered before.
        `_restore_tags` puts them back as soon as the tags plugin has run.
        """
        if isinstance(page, GivenPage) and page.composed.lost_tags:
            self._all_tags = sequence(page.meta.get("tags"))
            page.meta["tags"] = [each for each in self._all_tags if str(each) not in page.composed.lost_tags]

    @event_priority(material_internals.TAGS_PRIORITY - 1)
    def _restore_tags(self, markdown: str, page: Page, config: MkDocsConfig, files: Files) -> None:
        if isinstance(page, GivenPage) and page.composed.lost_tags:
            page.meta["tags"] = self._all_tags

    on_page_markdown = CombinedEvent(_hide_lost_tags, _restore_tags)

    @event_priority(FIRST)
    def _follow_titles(self, env: Environment, config: MkDocsConfig, files: Files) -> None:
        for page in self.pages.values() if self._has_plugins else ():
            page.follow_title()
            page.follow_headings()

    @event_priority(LAST)
    def _settle_pages(self, env: Environment, config: MkDocsConfig, files: Files) -> None:
        # Update the titles again, since other plugins may have changed the pages during `on_env`.
        self._follow_titles(env, config, files)
        for name, page in self.pages.items():
            page.show_late_label()
            if not self.is_wanted(name) and page.file.src_uri in files.src_uris:
                files.remove(page.file)

    on_env = CombinedEvent(_follow_titles, _settle_pages)

    @event_priority(FIRST)
    def on_template_context(self, context: TemplateContext, template_name: str, config: MkDocsConfig) -> None:
        # The 404 page is served at any depth, so its links must start from the site's root.
        is_not_found = template_name == "404.html"
        self._partials.set_page(
            None, urlsplit(config.site_url or "/").path if is_not_found else to_root(template_name)
        )

    @event_priority(FIRST)
    def on_post_template(self, output: str, template_name: str, config: MkDocsConfig) -> str:
        return self._partials.completed(output) if template_name == "404.html" else output

    @event_priority(FIRST)
    def on_page_context(
        self, context: TemplateContext, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if isinstance(page, GivenPage):
            page.take_back_late_label()
        self._partials.set_page(
            page.composed if isinstance(page, GivenPage) else None, to_root(page.file.dest_uri)
        )

    @event_priority(FIRST)
    def _complete_page(self, output: str, page: Page, config: MkDocsConfig) -> str:
        if (mermaid2 := config.plugins.get("mermaid2")) and HANDED_OVER in output:
            output = mermaid2.on_post_page(output, config=config, page=page) or output
        output = self._partials.completed(output)
        if self._has_plugins:
            self.drawn[page.file.dest_uri] = output
        return output

    @event_priority(LAST)
    def _take_page(self, output: str, page: Page, config: MkDocsConfig) -> str:
        is_listing = isinstance(page, GivenPage) and page.composed.kind == "listing"
        if is_listing and page.file.dest_uri in (*config.theme.static_templates, *config.extra_templates):
            # Do not write the generated list, since MkDocs has already written the site's own template at
            # this path.
            return ""
        if self._writes_pages or not output or output.isspace():
            return output
        self.output[page.file.dest_uri] = output.encode(errors="xmlcharrefreplace")
        return ""

    on_post_page = CombinedEvent(_complete_page, _take_page)

    @event_priority(FIRST)
    def on_post_build(self, config: MkDocsConfig) -> None:
        for entry in () if self.has_search else material_internals.lunr_entries(config):
            entry["location"] = entry["location"].removeprefix(self._edition.root)


def _file_of(page: ComposedPage, config: MkDocsConfig, own_paths: Container[str | None]) -> File:
    if page.own_path and Path(page.own_path).suffix == ".md":
        file = File(page.own_path, config.docs_dir, config.site_dir, config.use_directory_urls)
    else:
        # Add `-` if a file in `docs_dir` already has this name, as a standalone `index.md` may.
        name = f"{page.id}-.md" if f"{page.id}.md" in own_paths else f"{page.id}.md"
        file = File.generated(config, name, content=page.markdown)
    file.dest_uri = file_of(page.address)
    file.inclusion = InclusionLevel.NOT_IN_NAV if page.is_removed else InclusionLevel.INCLUDED
    return file
