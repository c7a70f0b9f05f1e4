"""Detect a repository's documentation format, and the options that reproduce its site."""

from collections.abc import Iterator
from contextlib import suppress

from guidebook.catalog.formats import PLAIN_FORMAT, formats
from guidebook.editing.starting.guide_folders import (
    exclusions,
    guide_folders,
    guides_within,
    usual_folder,
)
from guidebook.editing.starting.readme import read_readme
from guidebook.errors import GuidebookError
from guidebook.reading.audience import is_for_developers
from guidebook.reading.model import Detected, plain_request
from guidebook.reading.reader import Reader, require_folder
from guidebook.reading.translation_names import suffix_languages
from guidebook.sources.tree import Tree, is_below, join

_USUAL_PLACES = ("", "website", "site", "docs")
_SEARCH_DEPTH = 3
# A site found in one of these folders belongs to a dependency or an example.
_FOREIGN = "node_modules vendor third_party themes test tests testdata fixtures examples"


def detect(tree: Tree, path: str | None) -> tuple[str, Detected]:
    """Return the format and the options for the folder `path`.

    If `path` is None, choose the folder that most likely contains the documentation for users.
    """
    require_folder(tree, join(path or ""))
    reader = Reader(plain_request(tree, ""))
    if path is not None:
        return _site_at(reader, join(path)) or _plain(tree, join(path))
    for_developers = None
    for place in _places(tree):
        if site := _site_at(reader, place):
            if not is_for_developers(place):
                return site
            for_developers = for_developers or site
    if folders := guide_folders(tree):
        return _plain(tree, folders[0])
    return for_developers or _plain(tree, usual_folder(tree))


def pages_folder(detected: Detected) -> str:
    """Return the value of `--path` that selects the detected documentation."""
    return detected.root or join(next(iter(detected.sources.values())).get("path", ""))


def other_readings(tree: Tree, detected: Detected) -> list[str]:
    """Return the values of `--path` that would select other documentation in the repository."""
    reader, taken = Reader(plain_request(tree, "")), [pages_folder(detected)]

    def is_apart(folder: str) -> bool:
        return not any(is_below(folder, each) or is_below(each, folder) for each in taken)

    for place in filter(is_apart, _places(tree)):
        # Ignore errors in this other site, since the user did not ask for it.
        with suppress(GuidebookError):
            if (site := _site_at(reader, place)) and is_apart(pages_folder(site[1])):
                taken.append(pages_folder(site[1]))
    for folder in filter(is_apart, [*guide_folders(tree), usual_folder(tree)]):
        taken.append(folder)
    is_plain = "format" not in next(iter(detected.sources.values()))
    return [*(guides_within(tree, taken[0]) if is_plain else ()), *taken[1:]]


def _site_at(reader: Reader, place: str) -> tuple[str, Detected] | None:
    sites = ((each.name, each.detect(reader, place)) for each in formats().values())
    return next(((name, found) for name, found in sites if found), None)


def _plain(tree: Tree, folder: str) -> tuple[str, Detected]:
    excluded = exclusions(tree, folder)
    source = {"path": folder} | ({"exclude": excluded} if excluded else {})
    languages = suffix_languages(tree, folder)
    # Use the format that the pages were written for, unless there are translations with names such as
    # `page.zh.md`. Only the plain format reads those.
    if not languages[1:] and (name := _written_for(tree, folder)):
        readme = read_readme(tree) if folder else None
        tasks = [f"write a home page in `docs_dir`: {readme.path} is left out"] if readme else []
        return name, Detected({"guides": {"format": name} | source}, {"languages": languages}, tasks=tasks)
    return PLAIN_FORMAT.name, Detected({"guides": source}, {"languages": languages})


def _places(tree: Tree) -> Iterator[str]:
    """Yield the folders to look in: the usual ones first, then all others from the top down."""
    yield from filter(tree.is_folder, _USUAL_PLACES)
    level = [""]
    for _ in range(_SEARCH_DEPTH):
        level = [
            join(folder, name)
            for folder in level
            for name, is_folder in tree.entries(folder).items()
            if is_folder and name not in _FOREIGN.split() and not name.startswith(".")
        ]
        yield from level


def _written_for(tree: Tree, folder: str) -> str | None:
    """Return the format that a folder's pages were written for, judging by the pages alone, or None."""
    reader = Reader(plain_request(tree, ""))
    return next((each.name for each in formats().values() if each.owns_pages(reader, folder)), None)
