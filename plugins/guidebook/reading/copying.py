"""Copy a folder of pages to another place in its repository, and adjust the relative links."""

import posixpath
import re
from collections.abc import Callable
from urllib.parse import unquote

from guidebook.reading.withholding import private_reason
from guidebook.sources.tree import Tree, below, is_below, join
from guidebook.support.file_names import is_markdown

# A path that starts with `../`, in a link, an attribute or an import.
_CLIMBING = re.compile(rb"""(\]\(<?|\]: +|=["']|(?:from |require\(|import )["'])(\.\./[^\s"'()<>#?]+)""")


def copied(tree: Tree, folder: str, new_folder: str, keep: Callable[[str], bool] = bool) -> dict[str, bytes]:
    """Return the content of each copied file by its new path, without writing anything.

    Relative links to files outside `folder` are rewritten so that they still work. Files that git ignores are
    not copied, since git might not ignore the copies.
    """
    files = {}
    for path in filter(keep, tree.files(folder)):
        if private_reason(tree, path, [folder]):
            continue
        new, content = join(new_folder, below(path, folder)), tree.read(path)
        files[new] = _relinked(tree, content, folder, path, new) if is_markdown(path) else content
    return files


def _relinked(tree: Tree, content: bytes, folder: str, old: str, new: str) -> bytes:
    def relink(found: re.Match[bytes]) -> bytes:
        written = found[2].decode(errors="surrogateescape")
        target = join(posixpath.dirname(old), written)
        stays_inside = not join(posixpath.dirname(below(old, folder)), written).startswith("..")
        if stays_inside or tree.locate(unquote(target)) is None:
            return found[0]
        if is_below(target, folder):
            target = join(new.removesuffix(below(old, folder)), below(target, folder))
        path = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(new)}") + (
            "/" if written.endswith("/") else ""
        )
        return found[1] + path.encode(errors="surrogateescape")

    return _CLIMBING.sub(relink, content)
