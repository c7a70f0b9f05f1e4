"""A site's folders of files that are published as they are."""

from collections.abc import Iterable

from guidebook.reading.model import Request, SourceVersion
from guidebook.sources.tree import below, join

# Static files that are never copied to the site. Guidebook parses `_redirects` and writes its own. The others
# matter only to git or a file manager.
_UNPUBLISHED = ("_redirects", ".gitkeep", ".gitignore", ".gitattributes", ".DS_Store")


def static_source(request: Request, folders: Iterable[tuple[str, str]]) -> SourceVersion:
    """Return a source that consists only of static files.

    Each item of `folders` is an address on the site, and the folder or file to publish there. If two files
    get the same address, the first one is used.
    """
    tree, files, read = request.tree, dict[str, str](), []
    for address, folder in folders:
        read.append(folder)
        for path in [folder] if tree.is_file(folder) else tree.files(folder, with_hidden=True):
            if path.rpartition("/")[2] not in _UNPUBLISHED:
                files.setdefault(join(address, below(path, folder)), path)
    return SourceVersion(
        tree=tree, options=request.options, guides=[], folders=tuple(read), static_files=files
    )
