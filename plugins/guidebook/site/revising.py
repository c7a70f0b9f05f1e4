"""Letting other plugins change each edition's Markdown, and add files, before anything is rendered."""

from functools import partial
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, BuildError
from mkdocs.structure.files import get_files, set_exclusions
from mkdocs.structure.nav import get_navigation
from msgspec import Struct

from guidebook.book import Revision
from guidebook.catalog.model import Catalog, Edition
from guidebook.compose.editions import unrendered
from guidebook.compose.model import ComposedEdition
from guidebook.site.edition_plugin import EditionPlugin
from guidebook.site.internals import set_current_page
from guidebook.site.logs import Record, show_new
from guidebook.site.runs import Run


class _Result(Struct):
    revision: Revision
    logs: list[Record]


def revise_editions(run: Run, catalog: Catalog, editions: list[Edition]) -> dict[Edition, Revision]:
    revisions = {}
    results = run.for_each(partial(_revise, run, catalog), editions)
    for edition, result in zip(editions, results, strict=True):
        show_new(result.logs, run.logged)
        revisions[edition] = result.revision
    return revisions


def _revise(run: Run, catalog: Catalog, edition: Edition) -> _Result:
    cache, composed = run.project.cache, unrendered(catalog, run.project, edition)
    key = cache.key("revision", run.fingerprint, composed)
    if run.caching != "never" and (known := cache.get(key, _Result)):
        return known
    with run.edition_config() as (config, logs):
        try:
            result = _Result(
                _run_events(config, EditionPlugin(composed, run).added_to(config), composed), logs
            )
        except BuildError as error:
            raise Abort(f"{error}\nAborted while building {edition}.") from None
    if run.caching != "never":
        cache.put(key, result)
    return result


def _run_events(config: MkDocsConfig, plugin: EditionPlugin, composed: ComposedEdition) -> Revision:
    """The events of a MkDocs build, as far as `on_page_markdown`."""
    plugins = config.plugins
    config = plugins.on_config(config)
    plugins.on_pre_build(config=config)
    files = plugins.on_files(get_files(config), config=config)
    set_exclusions(files, config)
    plugins.on_nav(get_navigation(files, config), config=config, files=files)
    bodies = {}
    for name, page in plugin.pages.items():
        set_current_page(config, page)
        current = plugins.on_pre_page(page, config=config, files=files)
        current.read_source(config)
        body = plugins.on_page_markdown(current.markdown or "", page=current, config=config, files=files)
        if body != composed.pages[name].markdown:
            bodies[name] = body
    ours = {page.file for page in plugin.pages.values()}
    added = (file for file in files if file.generated_by and file not in ours)
    return Revision(bodies, {file.src_uri: unquote(file.url).removeprefix("./") for file in added})
