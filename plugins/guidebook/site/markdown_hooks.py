"""Let other plugins change each edition's Markdown and its list of files, before anything is rendered."""

from functools import partial
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, BuildError
from mkdocs.structure.files import get_files, set_exclusions
from mkdocs.structure.nav import get_navigation
from msgspec.structs import replace

from guidebook.book import HookResult
from guidebook.catalog.model import Catalog, Edition
from guidebook.compose.editions import unrendered
from guidebook.compose.model import ComposedEdition
from guidebook.config.project import Project
from guidebook.site.edition_plugin import EditionPlugin
from guidebook.site.internals import set_current_page
from guidebook.site.logs import Record, show_new
from guidebook.site.plugins import may_change_pages
from guidebook.site.runs import Run
from guidebook.support.workers import parallel_map

_Result = tuple[HookResult, list[Record]]


def with_hooks(project: Project, run: Run, config: MkDocsConfig) -> Project:
    """Set `project.hooks`, if the site has a plugin or hook that can change pages before rendering."""
    return replace(project, hooks=partial(_run_hooks, run)) if may_change_pages(config) else project


def _run_hooks(
    run: Run, project: Project, catalog: Catalog, editions: list[Edition]
) -> dict[Edition, HookResult]:
    # Run the editions one by one or in separate processes. Threads are unsafe, because plugins keep state.
    each_edition = map if run.command == "serve" else parallel_map
    results = list(each_edition(partial(_cached_hooks, run, project, catalog), editions))
    for _, logs in results:
        show_new(logs, run.logged)
    return {edition: changes for edition, (changes, _) in zip(editions, results, strict=True)}


def _cached_hooks(run: Run, project: Project, catalog: Catalog, edition: Edition) -> _Result:
    composed = unrendered(catalog, project, edition)
    if run.caching == "never":
        return _edition_hooks(run, composed)
    return project.cache.call(tuple[HookResult, list[Record]], _edition_hooks, run, composed)


def _edition_hooks(run: Run, composed: ComposedEdition) -> _Result:
    with run.edition_config() as (config, logs):
        try:
            return _run_events(config, EditionPlugin(composed, run).added_to(config), composed), logs
        except BuildError as error:
            raise Abort(f"{error}\nAborted while building {composed.name}.") from None


def _run_events(config: MkDocsConfig, plugin: EditionPlugin, composed: ComposedEdition) -> HookResult:
    """Run the events of a MkDocs build up to `on_page_markdown`."""
    plugins = config.plugins
    config = plugins.on_config(config)
    plugins.on_pre_build(config=config)
    files = plugins.on_files(get_files(config), config=config)
    set_exclusions(files, config)
    plugins.on_nav(get_navigation(files, config), config=config, files=files)
    bodies = {}
    for name, page in plugin.pages.items():
        if not plugin.is_built(name, files):
            continue
        set_current_page(config, page)
        current = plugins.on_pre_page(page, config=config, files=files)
        current.read_source(config)
        body = plugins.on_page_markdown(current.markdown or "", page=current, config=config, files=files)
        if body != composed.pages[name].markdown:
            bodies[name] = body
    ours = {page.file for page in plugin.pages.values()}
    added = (file for file in files if file.generated_by and file not in ours)
    return HookResult(
        bodies=bodies,
        removed={name for name in composed.pages if not plugin.is_built(name, files)},
        files={
            file.src_uri: unquote(file.url).removeprefix("./")
            for file in added
            if file.inclusion.is_included()
        },
    )
