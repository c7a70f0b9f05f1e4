"""Build one page alone, to show it before the whole site is built."""

from pathlib import Path

from guidebook.book import Book, assemble
from guidebook.catalog.loading.read_cache import ReadCache
from guidebook.catalog.model import guide_pages
from guidebook.catalog.selection import editions_showing
from guidebook.compose.editions import compose_alone
from guidebook.compose.frame import brand_of
from guidebook.config.project import Project, SinglePage
from guidebook.publish.assets import on_demand_scripts, page_script, stylesheet
from guidebook.site.render_edition import render_alone
from guidebook.site.runs import Run
from guidebook.sources.folder import FolderTree
from guidebook.support.workers import rare_collections

# A file's modification time and size, or None if it is missing.
Stamp = tuple[int, int] | None


@rare_collections()
def page_files(project: Project, run: Run, wanted: SinglePage, read_cache: ReadCache) -> dict[str, bytes]:
    """Build one page, and return its HTML and assets by path. Return {} if there is no such page."""
    book = assemble(project.with_task(page=wanted, show_progress=None), read_cache=read_cache)
    if not book.pages:
        return {}
    page, (edition,) = book.pages[0], editions_showing(book.catalog, book.editions, wanted)
    rendered = render_alone(run, compose_alone(book, edition, page), with_assets=wanted.is_first)
    assets = dict([stylesheet(True, brand_of(project.options)), page_script(), *on_demand_scripts().values()])
    return book.media.contents | assets | rendered if page.file in rendered else {}


def local_files(book: Book) -> dict[str, Path | None]:
    """Map each served page's output file to the path of its Markdown file, or to None if that isn't local."""
    pages = book.catalog.pages_of(book.editions)
    guides = {page.file: page.guide for page in guide_pages(pages)}
    return dict.fromkeys(page.file for page in pages) | {
        name: guide.source.tree.root / guide.path
        for name, guide in guides.items()
        if isinstance(guide.source.tree, FolderTree)
    }


def stamp_of(path: Path | None) -> Stamp:
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return (max(status.st_mtime_ns, status.st_ctime_ns), status.st_size) if status else None
