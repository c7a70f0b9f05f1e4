"""Detect a repository's format, and the options that publish it as its own generator does."""

from collections.abc import Iterator

from guidebook.catalog.formats import PLAIN_FORMAT, formats
from guidebook.reading.model import Detected, plain_request
from guidebook.reading.reader import Reader, require_folder
from guidebook.reading.translation_names import suffix_languages
from guidebook.sources.tree import Tree, join

_USUAL_PLACES = ("", "website", "site", "docs")
_SEARCH_DEPTH = 3
# A site found in one of these folders belongs to a dependency or an example.
_FOREIGN = "node_modules vendor third_party themes test tests testdata fixtures examples"


def detect(tree: Tree, path: str | None) -> tuple[str, Detected]:
    require_folder(tree, join(path or ""))
    reader = Reader(plain_request(tree, ""))
    for place in [join(path)] if path is not None else _places(tree):
        for each in formats().values():
            if found := each.detect(reader, place):
                return each.name, found
    folder = join(path) if path is not None else _usual_folder(tree)
    return PLAIN_FORMAT.name, Detected(
        {"guides": {"path": folder}}, {"languages": suffix_languages(tree, folder)}
    )


def _usual_folder(tree: Tree) -> str:
    """Return the folder of guides, in any letter case, or else the root."""
    folders = {name.lower(): name for name, is_folder in tree.entries("").items() if is_folder}
    return next((folders[name] for name in ("docs", "doc", "documentation") if name in folders), "")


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
