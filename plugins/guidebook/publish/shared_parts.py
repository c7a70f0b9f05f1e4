"""Collect the manifest's site-wide parts: the settings shown on every page, and digests of other files."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from guidebook.book import Book
from guidebook.catalog.model import File, is_unlisted
from guidebook.config.project import Project
from guidebook.links.model import SitePath
from guidebook.support.disk import files_below
from guidebook.support.text import digest

_SHOWN_OPTIONS = (
    *("announcement", "top_links", "footer_links", "words", "colour", "dark_logo", "logo_has_name"),
    *("last_changed", "open_graph", "open_graph_image", "llms"),
)


def shared_texts(book: Book) -> dict[str, str]:
    project = book.project
    values = project.appearance.settings | {name: getattr(project.options, name) for name in _SHOWN_OPTIONS}
    for source in book.catalog.sources[book.catalog.default.version]:
        if forge := source.tree.forge:
            values[f"edit links of {source.name}"] = forge.link("edit", "")
    shown = book.written[book.catalog.editions[book.catalog.default].front].text
    return {
        name: _text(msgspec.to_builtins(each, enc_hook=str), shown) for name, each in values.items() if each
    }


def _text(value: object, shown: Callable[[str], str]) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_text(each, shown)}" for key, each in value.items() if each)
    if isinstance(value, list | tuple):
        return f"[{'; '.join(_text(each, shown) for each in value)}]"
    return shown(str(value))


def _unlisted_files(book: Book) -> Iterator[str]:
    for page in filter(is_unlisted, book.links):
        for target in (each.target for each in book.links[page].all_destinations):
            place = book.media.places.get(target) if isinstance(target, File) else target
            if isinstance(place, SitePath):
                yield place.path


def _theme_code(project: Project) -> Iterator[tuple[str, Path]]:
    """Yield the site's templates and hooks, which can change any part of any page."""
    yield from ((f"hook {path.name}", path) for path in project.hook_files)
    for name, path in (
        files_below(project.appearance.templates_dir) if project.appearance.templates_dir else ()
    ):
        if not re.search(r"(^|/)(\.|__pycache__)", name):
            yield f"template {name}", path


def file_digests(book: Book) -> dict[str, str]:
    """Return digests of the static files, templates, hooks and host rules.

    The rules may be private, so the manifest gets only their digest and never their text.
    """
    catalog = book.catalog
    parts: dict[str, list[str | bytes]] = {
        name: [content] for name, content in book.media.contents.items() if name in catalog.static
    }
    for name in catalog.own_files:
        if (path := book.project.docs_dir / name).is_file():
            parts[name] = [path.read_bytes()]
    # Leave out the files that unlisted pages link to, because the manifest is public and would reveal them.
    for name in _unlisted_files(book):
        parts.pop(name, None)
    for name, path in _theme_code(book.project):
        parts[name] = [path.read_bytes()]
    parts["_headers"] = [*parts.get("_headers", ()), *(each.tree.read(each.path) for each in catalog.headers)]
    parts["_redirects"] = [
        text
        for _, rule in catalog.rules
        for text in (rule.source, rule.target, rule.status, rule.query, rule.conditions)
    ]
    return {name: digest(*each)[:8] for name, each in sorted(parts.items()) if each}
