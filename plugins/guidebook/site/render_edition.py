"""Render one edition: changed pages through MkDocs, and the rest from the cache."""

from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from msgspec.structs import replace

from guidebook.catalog.model import file_of
from guidebook.catalog.written import UNCHANGED
from guidebook.compose.model import ComposedEdition, ComposedPage
from guidebook.compose.search import search_files
from guidebook.publish.built_pages import digests_of
from guidebook.publish.indexes import sitemap
from guidebook.publish.output import EditionFiles
from guidebook.site.edition_plugin import EditionPlugin
from guidebook.site.material.internals import search_folder, tag_exports
from guidebook.site.reading_back import search_pages, written_pages
from guidebook.site.runs import Run
from guidebook.site.theme_index import corrected_index, corrected_tags
from guidebook.support.cache import key_of
from guidebook.support.disk import files_below


def render_edition(run: Run, edition: ComposedEdition) -> EditionFiles:
    """Return an edition's files. Only the pages that differ from the cached ones go through the theme."""
    if run.caching == "never":
        return _render(run, edition, EditionFiles(), {})
    page_keys = {name: run.page_key(page) for name, page in edition.pages.items()}
    frames = {name: _seen_by_others(page) for name, page in edition.pages.items()}
    key = key_of(run, replace(edition, pages=frames))
    files = run.project.cache.get(key, EditionFiles) or EditionFiles()
    if files.page_keys != page_keys:
        files = _render(run, edition, files if run.caching == "by page" else EditionFiles(), page_keys)
        files = replace(files, key=key)
        if not files.failed:
            run.project.cache.put(key, files)
    return files


def render_alone(run: Run, edition: ComposedEdition, *, with_assets: bool) -> dict[str, bytes]:
    """Render an edition from `compose_alone`, in which only one page has HTML. Cache and log nothing."""
    wanted = {name for name, page in edition.pages.items() if page.is_written}
    plugin = EditionPlugin(edition, run, wanted=wanted, with_assets=with_assets)
    with run.edition_config() as (config, _):
        files = _built(run, plugin, config)
    # Drop the search index and the sitemap, which would list only this one page.
    return {name: content for name, content in files.items() if not name.startswith(("search/", "sitemap."))}


def _built(run: Run, plugin: EditionPlugin, config: MkDocsConfig) -> dict[str, bytes]:
    plugin.added_to(config)
    build(config, serve_url=run.project.site_url if run.command == "serve" else None)
    # As in MkDocs, a page wins over a static template of the same name.
    return {name: path.read_bytes() for name, path in files_below(Path(config.site_dir))} | plugin.output


def _seen_by_others(page: ComposedPage) -> ComposedPage:
    """Return a page with only the fields that other pages can show, such as its title, for a cache key."""
    page = replace(page, html="", markdown="", headings=(), anchors=(), sections=(), diagrams=())
    return replace(page, written=None, menus=None, sharing=None, changed="", report_anchor="", edit_url=None)


def _render(
    run: Run, edition: ComposedEdition, before: EditionFiles, page_keys: dict[str, str]
) -> EditionFiles:
    """Run MkDocs for the pages that are new or changed since `before`."""
    by_page, is_first = run.caching == "by page", not before.page_keys
    written = {name: page for name, page in edition.pages.items() if page.is_written}
    # Render only the changed pages when caching by page. Otherwise render all, since a plugin may need them.
    wanted = {name for name in written if page_keys[name] != before.page_keys.get(name)} if by_page else None
    plugin = EditionPlugin(
        edition if is_first else replace(edition, not_found_folders=[]),
        run,
        wanted=wanted,
        with_assets=not by_page or (edition.is_leading and is_first),
    )
    with run.edition_config() as (config, logs):
        try:
            files = _built(run, plugin, config)
        except Abort:
            return EditionFiles(logs=logs, failed=True)

    titles = {name: str(page.title) for name, page in plugin.pages.items() if page.title != page.given_label}
    if not is_first and titles != before.titles:
        # A plugin changed a title. The cached pages show the old one in their navigation, so render all
        # again.
        return _render(run, edition, EditionFiles(), page_keys)
    changes = written_pages(edition, plugin, files, config.site_name) if run.has_plugins else {}
    changed = {address: each for address, each in (before.written | changes).items() if each != UNCHANGED}
    if plugin.has_search:
        searched = search_pages(edition, plugin, files, changed)
        files = search_files(searched, config.site_name, run.project.cache) | files
    else:
        files |= corrected_index(edition, files, changed)
    files |= {
        name: corrected_tags(edition, files[name], changed) for name in tag_exports(config) if name in files
    }
    removed = {file_of(address) for address, each in changed.items() if each.is_removed}
    kept = {
        name: each
        for name, each in before.own.items()
        if name not in removed and not name.startswith(f"{edition.root}search/text-")
    }
    result = EditionFiles(
        kept, before.shared, logs, page_keys=page_keys, digests=before.digests, written=changed, titles=titles
    )
    pages = {file_of(page.address): page for page in edition.pages.values()}
    for name, content in files.items():
        if name in pages:
            result.own.update({name: content} if pages[name].is_written else {})
        elif name == "404.html":
            result.shared.update({folder + name: content for folder in edition.not_found_folders})
        elif name.startswith(("search/", search_folder(config))):
            result.own[edition.root + name] = content
        else:
            result.shared[name] = content
        if name.endswith(".html") and (name in result.own or name in result.shared) and name != "404.html":
            result.digests[name] = digests_of(content, run.project, pages.get(name))
    if edition.root and "navigation.instant" in (config.theme.get("features") or ()):
        # Write a sitemap in the edition's folder. Material's instant loading reads the sitemap there, and
        # handles only links to the pages that it lists.
        listed = (
            {edition.language: page.address}
            for page in written.values()
            if page.kind != "report" and not page.is_hidden
        )
        result.own[f"{edition.root}sitemap.xml"] = sitemap(listed, run.project.site_url)
    return result
