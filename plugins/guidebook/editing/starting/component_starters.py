"""Find the components (such as shortcodes) that pages use, and draft templates for unknown ones."""

import re

import jinja2
from msgspec import Struct

from guidebook.book import Book
from guidebook.catalog.formats import formats
from guidebook.errors import TextError
from guidebook.reading.model import SourceVersion
from guidebook.render.components.expansion import DROPPED, HIDDEN
from guidebook.support.templating import render_template
from guidebook.support.text import counted


class Component(Struct):
    uses: int
    first_page: str
    # The upstream file that defines the component.
    definition: str | None
    is_built_in: bool
    # Whether a built-in template has this name but is not used, because upstream's own definition may hide
    # text that the built-in template would show.
    replaces_built_in: bool
    # Whether the text between the component's opening and closing tags was left out of some page.
    hides_inner: bool
    # Upstream's definition converted to a Jinja template, and the reason if that conversion failed.
    translation: str = ""
    obstacle: str = ""


def components_without_own_template(book: Book) -> dict[str, Component]:
    found: dict[str, Component] = {}
    subjects = {finding.subject for finding in book.findings}
    for guide in dict.fromkeys(page.guide for page in book.links):
        library = book.articles.library_of(guide.source)
        for name, uses in book.articles.component_uses(guide).items():
            if not library or (origin := library.origin(name)) == "site":
                continue
            if name not in found:
                definition, hides_inner = library.definition(name, guide.source), name + HIDDEN in subjects
                found[name] = Component(
                    uses=0,
                    first_page=guide.path,
                    definition=definition.paths[0] if definition else None,
                    is_built_in=origin == "built in" and not hides_inner,
                    replaces_built_in=origin == "built in" and hides_inner,
                    hides_inner=hides_inner,
                )
                if definition and (not found[name].is_built_in or name + DROPPED in subjects):
                    _translate(found[name], definition.paths, guide.source)
                    found[name].is_built_in &= not found[name].translation
            found[name].uses += uses
    return found


def _translate(component: Component, paths: tuple[str, ...], source: SourceVersion) -> None:
    rules = formats()[source.options.format].components
    if rules and rules.translate:
        try:
            if len(paths) > 1:
                raise TextError(f"{paths[1]} defines it too")
            component.translation = rules.translate(paths[0], source)
            jinja2.Environment().parse(component.translation)
        except (TextError, jinja2.TemplateSyntaxError) as error:
            component.translation, component.obstacle = "", error.message or ""


def starter_files(components: dict[str, Component]) -> dict[str, str]:
    return {
        f"{name}.j2": render_template(
            "component.j2",
            name=name,
            uses=counted(each.uses, "use"),
            # Remove `#` from upstream's names, so that they cannot end the Jinja comment that they appear in.
            page=each.first_page.replace("#", ""),
            definition=(each.definition or "").replace("#", ""),
            translation=each.translation,
            hides_inner=each.hides_inner,
            has_built_in=each.replaces_built_in,
            obstacle=each.obstacle.replace("#", ""),
        )
        for name, each in components.items()
        if not each.is_built_in and re.fullmatch(r"\w[\w.-]{0,80}(/\w[\w.-]{0,80}){0,5}", name)
    }
