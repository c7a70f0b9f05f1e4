"""The components that a site's pages use, and the starting files that `init` writes for unknown ones."""

import posixpath
import re

import jinja2
from msgspec import Struct

from guidebook.book import Book
from guidebook.errors import TextError
from guidebook.formats.model import SourceVersion
from guidebook.formats.registry import FORMATS
from guidebook.support.templating import render_template
from guidebook.support.text import counted

_DEFINITIONS = (".html", ".md", ".mdx", ".js", ".jsx", ".ts", ".tsx")


class Component(Struct):
    uses: int
    first_page: str
    # The upstream file that defines it.
    definition: str | None
    is_built_in: bool
    # Its definition as a template, or why it has none.
    translation: str = ""
    obstacle: str = ""


def components_without_own_template(book: Book) -> dict[str, Component]:
    found: dict[str, Component] = {}
    for guide in dict.fromkeys(page.guide for page in book.links):
        library = book.articles.library_of(guide.source)
        for name, uses in book.articles.component_uses(guide).items():
            if not library or (origin := library.origin(name)) == "site":
                continue
            if name not in found:
                found[name] = Component(0, guide.path, _definition(guide.source, name), origin == "built in")
                _translate(found[name], guide.source)
            found[name].uses += uses
    return found


def _translate(component: Component, source: SourceVersion) -> None:
    rules = FORMATS[source.options.format].components
    if component.definition and rules and rules.translate and not component.is_built_in:
        try:
            component.translation = rules.translate(source.tree.text(component.definition), source)
            jinja2.Environment().parse(component.translation)
        except (TextError, jinja2.TemplateSyntaxError) as error:
            component.translation, component.obstacle = "", error.message or ""


def starter_files(components: dict[str, Component]) -> dict[str, str]:
    return {
        f"{name}.j2": render_template(
            "component.j2",
            name=name,
            uses=counted(each.uses, "use"),
            # Escape upstream's names, so that they cannot end the Jinja comment.
            page=each.first_page.replace("#", ""),
            definition=(each.definition or "").replace("#", ""),
            translation=each.translation,
            obstacle=each.obstacle.replace("#", ""),
        )
        for name, each in components.items()
        if not each.is_built_in and re.fullmatch(r"\w[\w.-]{0,80}(/\w[\w.-]{0,80}){0,5}", name)
    }


def _definition(source: SourceVersion, name: str) -> str | None:
    """Find the file that defines a component: `NAME.*` or `NAME/index.*`."""
    paths = (path for folder in source.site.component_folders for path in source.tree.files(folder))
    named = (
        path for path in paths if posixpath.splitext(path)[0].removesuffix("/index").endswith(f"/{name}")
    )
    return min((path for path in named if path.endswith(_DEFINITIONS)), key=len, default=None)
