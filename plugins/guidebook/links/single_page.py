"""Choose the pages whose links must be resolved when only a single page is being built."""

from guidebook.catalog.model import Catalog, Edition, Page, is_hidden
from guidebook.catalog.selection import editions_showing
from guidebook.config.project import SinglePage
from guidebook.links.front_matter import parts_of_page
from guidebook.support.values import grouped


def pages_needed_for(catalog: Catalog, editions: list[Edition], wanted: SinglePage) -> list[Page]:
    """Return the wanted page, and the posts whose cards and images it may show."""
    page = catalog.page_at(wanted.address)
    if not page or not editions_showing(catalog, editions, wanted):
        return []
    contents = catalog.editions[page.edition]
    blogs = contents.blogs
    names = list(blogs.lists[page.id].posts) if page.id in blogs.lists else []
    if page.kind == "guide" and (parts := parts_of_page(page)):
        count = max((each.posts for each in parts.sections), default=0)
        listed = (name for name in blogs.posts if not is_hidden(contents.pages[name]))
        for posts in grouped(listed, lambda name: blogs.posts[name].blog).values():
            names += posts[:count]
    return [page, *(catalog.editions[contents.pages[name].edition].pages[name] for name in names)]
