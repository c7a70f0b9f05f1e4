"""Drawing one edition: through MkDocs where something changed, and from the cache where not."""

from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.exceptions import Abort
from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.model import file_of
from guidebook.compose.model import ComposedEdition
from guidebook.disk import files_below
from guidebook.publish.indexes import sitemap
from guidebook.site.edition_plugin import EditionPlugin
from guidebook.site.internals import search_folder, with_mended_search
from guidebook.site.logs import Record
from guidebook.site.runs import Run
from guidebook.text import digest


class Drawn(Struct, frozen=True):
    """An edition's files, by their paths in the site."""

    # The files that are the edition's alone, and those that others may have too, such as the theme's styles.
    own: dict[str, bytes] = {}
    shared: dict[str, bytes] = {}
    # The key of each page that the files show, by its id.
    page_keys: dict[str, str] = {}
    logs: list[Record] = []
    failed: bool = False


def draw_edition(run: Run, edition: ComposedEdition) -> tuple[Drawn, str]:
    """The files, and the key that they are cached under."""
    cache, page_keys = run.project.cache, {name: page.key for name, page in edition.pages.items()}
    # All that a page shows of the others.
    titles = [
        (page.id, page.address, page.title, page.meta, page.is_index) for page in edition.pages.values()
    ]
    key = cache.key("edition", run.fingerprint, digest(repr((replace(edition, pages={}), titles))))
    before = (cache.get(key, Drawn) if run.caching != "never" else None) or Drawn()
    if before.page_keys == page_keys:
        return before, key
    drawn = _draw(run, edition, before if run.caching == "by page" else Drawn())
    if run.caching != "never" and not drawn.failed:
        cache.put(key, drawn)
    return drawn, key


def _draw(run: Run, edition: ComposedEdition, before: Drawn) -> Drawn:
    """What `before` has is not drawn again."""
    by_page, is_first = run.caching == "by page", not before.page_keys
    written = {name: page for name, page in edition.pages.items() if page.is_written}
    # Other plugins get every page and every asset, as they may index or change them.
    wanted = (
        {name for name, page in written.items() if page.key != before.page_keys.get(name)}
        if by_page
        else None
    )
    plugin = EditionPlugin(
        edition if is_first else replace(edition, not_found_folders=[]),
        run,
        wanted=wanted,
        with_assets=not by_page or (edition.is_leading and is_first),
    )
    with run.edition_config() as (config, logs):
        plugin.added_to(config)
        try:
            build(config, serve_url=run.project.site_url if run.command == "serve" else None)
        except Abort:
            return Drawn(logs=logs, failed=True)
        files = plugin.output | {name: path.read_bytes() for name, path in files_below(Path(config.site_dir))}

    drawn = Drawn(before.own, before.shared, {name: page.key for name, page in edition.pages.items()}, logs)
    pages = {file_of(page.address): page for page in edition.pages.values()}
    for name, content in files.items():
        if name in pages:
            drawn.own.update({name: content} if pages[name].is_written else {})
        elif name == "404.html":
            drawn.shared.update({folder + name: content for folder in edition.not_found_folders})
        elif name.startswith(search_folder(config)):
            drawn.own[edition.root + name] = content
        else:
            drawn.shared[name] = with_mended_search(name, content)
    if edition.root and "navigation.instant" in (config.theme.get("features") or ()):
        # Instant loading follows only the links that are in the sitemap beside the search index.
        listed = (
            {edition.language: page.address}
            for page in written.values()
            if page.kind != "report" and not page.is_hidden
        )
        drawn.own[f"{edition.root}sitemap.xml"] = sitemap(listed, run.project.site_url)
    return drawn
