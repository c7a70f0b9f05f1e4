"""The components that a site's pages use, and the starting files that `init` writes for unknown ones."""

import posixpath
import re

from msgspec import Struct

from guidebook.book import Book
from guidebook.formats.model import SourceVersion
from guidebook.support.templating import render_template
from guidebook.support.text import counted


class Component(Struct):
    uses: int
    first_page: str
    # The upstream file that defines it.
    definition: str | None
    is_built_in: bool


def components_without_own_template(book: Book) -> dict[str, Component]:
    found: dict[str, Component] = {}
    for guide in dict.fromkeys(page.guide for page in book.links):
        library = book.articles.library_of(guide.source)
        for name, uses in book.articles.component_uses(guide).items():
            if not library or (origin := library.origin(name)) == "site":
                continue
            if name not in found:
                found[name] = Component(0, guide.path, _definition(guide.source, name), origin == "built in")
            found[name].uses += uses
    return found


def starter_files(components: dict[str, Component]) -> dict[str, str]:
    return {
        f"{name}.j2": render_template(
            "component.j2",
            name=name,
            uses=counted(each.uses, "use"),
            # Escape upstream's names, so that they cannot end the Jinja comment.
            page=each.first_page.replace("#", ""),
            definition=(each.definition or "").replace("#", ""),
        )
        for name, each in components.items()
        if not each.is_built_in and re.fullmatch(r"\w[\w.-]{0,80}(/\w[\w.-]{0,80}){0,5}", name)
    }


def _definition(source: SourceVersion, name: str) -> str | None:
    """Find the file that defines a component: `NAME.*` or `NAME/index.*`."""
    for folder in source.site.component_folders:
        for path in source.tree.files(folder):
            if posixpath.splitext(path)[0].removesuffix("/index").endswith(f"/{name}"):
                return path
    return None
