"""A site's folders of files that are published as they are."""

from collections.abc import Iterable

from guidebook.reading.model import Request, SourceVersion
from guidebook.sources.tree import below, join

# `_redirects` is read as rules. The others are used only by git or a file manager.
_UNPUBLISHED = ("_redirects", ".gitkeep", ".gitignore", ".gitattributes", ".DS_Store")


def static_source(request: Request, folders: Iterable[tuple[str, str]]) -> SourceVersion:
    """Return a source of static files, from pairs of an address and a path. The first pair wins."""
    tree, files, read = request.tree, dict[str, str](), []
    for address, folder in folders:
        read.append(folder)
        for path in [folder] if tree.is_file(folder) else tree.files(folder, with_hidden=True):
            if path.rpartition("/")[2] not in _UNPUBLISHED:
                files.setdefault(join(address, below(path, folder)), path)
    return SourceVersion(
        tree=tree, options=request.options, guides=[], folders=tuple(read), static_files=files
    )
