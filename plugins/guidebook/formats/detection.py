"""Which format a repository is in, and the options that publish it as its own generator does."""

from guidebook.formats.known import FORMATS, PLAIN_FORMAT
from guidebook.formats.model import Detected, plain_request
from guidebook.formats.reader import Reader, require_folder, suffix_languages
from guidebook.sources.tree import Tree, join


def detect(tree: Tree, path: str | None) -> tuple[str, Detected]:
    """The format's name, and what it found."""
    require_folder(tree, join(path or ""))
    reader = Reader(plain_request(tree, ""))
    for place in filter(
        tree.is_folder, [join(path)] if path is not None else ["", "website", "site", "docs"]
    ):
        for each in FORMATS.values():
            if found := each.detect(reader, place):
                return each.name, found
    folder = join(path) if path is not None else next(filter(tree.is_folder, ("docs", "doc")), "")
    return PLAIN_FORMAT.name, Detected(
        {"guides": {"path": folder}}, {"languages": suffix_languages(tree, folder)}
    )
