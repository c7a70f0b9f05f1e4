"""Plan changes to guides. The site's own files are edited directly, and upstream's get a patch file."""

import posixpath
import re
from collections.abc import Container, Iterator, Mapping
from pathlib import Path

from guidebook.book import Book
from guidebook.checks.corrections import trees_of
from guidebook.config.project import Project
from guidebook.sources.checkout import checkout_of
from guidebook.sources.corrections.applying import corrected_files
from guidebook.sources.corrections.patches import CURRENT, folder_of, in_order, parse_patch, patch_content
from guidebook.sources.folder import FolderTree
from guidebook.sources.tree import Tree, join
from guidebook.support.file_names import is_index_name, without_suffix
from guidebook.support.text import slug

Files = dict[Path, bytes | None]


def own_file(project: Project, tree: Tree, path: str) -> Path | None:
    """Return a file's path on disk if it is in the site's own folder or checkout, or else None."""
    if not isinstance(tree, FolderTree) or path in tree.originals:
        return None
    folder = project.config_file.parent.resolve()
    checkout = checkout_of(tree.root)
    is_own = checkout == checkout_of(folder) if checkout else tree.root.is_relative_to(folder)
    return tree.root / path if is_own or tree.root == project.docs_dir.resolve() else None


def plan_changes(
    book: Book,
    wanted: Mapping[tuple[Tree, str], bytes],
    *,
    spreads: bool = False,
    confined: Container[tuple[Tree, str]] = (),
) -> Files:
    """Return the files to write, so that each (tree, path) in `wanted` ends up with the given content.

    If `spreads` is set, a new patch also applies to other versions that contain the same lines. Otherwise,
    those versions are left unchanged.

    A patch for a (tree, path) in `confined` gets an `Only:` line. It then applies to that one version, and
    not even to future releases.
    """
    files: Files = {}
    upstream: dict[tuple[str, str], dict[Tree, bytes]] = {}
    for (tree, path), content in wanted.items():
        if file := own_file(book.project, tree, path):
            files[file] = content
        else:
            upstream.setdefault((tree.source, tree.locate(path) or path), {})[tree] = content
    for (source, path), contents in upstream.items():
        trees = trees_of(book.catalog, source)
        for content in _patches(book.project, trees, path, contents, spreads, confined):
            files[free_name(_namesake(book.project, trees, path), files)] = content
    return files


def _patches(
    project: Project,
    trees: list[Tree],
    path: str,
    wanted: dict[Tree, bytes],
    spreads: bool,
    confined: Container[tuple[Tree, str]],
) -> Iterator[bytes]:
    """Yield as few patches as are needed to give the file its wanted content in each tree (version).

    Each patch has an `Except:` line for the versions that it does not fit or must not change.
    """
    pending = [tree for tree in trees if tree in wanted and wanted[tree] != tree.read(path)]
    while pending:
        first, excepted = pending.pop(0), []
        name, before, after = join(first.prefix, path), first.read(path), wanted[first]
        if (first, path) in confined:
            yield patch_content(name, before, after, [f"Only: {first.version or CURRENT}"])
            continue
        patch = parse_patch(path, patch_content(name, before, after))
        folder = join(project.options.sources[first.source].path)
        for tree in (each for each in trees if each is not first):
            version = tree.version or CURRENT
            outcomes, changed = corrected_files(tree, [patch], folder, project.cache)
            is_unfit = any(each.state == "unfit" for each in outcomes)
            if not is_unfit and tree in pending and changed == {path: wanted[tree]}:
                pending.remove(tree)
            elif is_unfit or (changed and not spreads):
                excepted.append(version)
        yield patch_content(name, before, after, [f"Except: {' '.join(excepted)}"] if excepted else [])


def _namesake(project: Project, trees: list[Tree], path: str) -> Path:
    """Return the path on which to base a new patch's name.

    If the guide at `path` already has patches, that is the path of the last one. Otherwise it is a new path
    that is named after the guide, such as `install.patch` for `install.md`.
    """
    earlier = {each.patch for tree in trees for each in tree.outcomes if each.path == path}
    if earlier:
        return project.config_file.parent / in_order(earlier)[-1]
    folder, name = posixpath.split(without_suffix(path))
    name = posixpath.basename(folder) if is_index_name(name) and "/" in folder else name
    stem = slug(name.replace(".", "-")) or "correction"
    return folder_of(project, trees[0].source) / f"{stem}.patch"


def free_name(namesake: Path, planned: Files) -> Path:
    """Return the given path if its file name is unused, or else a numbered name such as `install-2.patch`."""
    taken = {each.stem for each in (*namesake.parent.glob("*"), *planned)}
    if namesake.stem not in taken:
        return namesake
    stem = re.sub(r"-[0-9]+$", "", namesake.stem)
    numbers = (each.removeprefix(f"{stem}-") for each in taken)
    last = max((int(each) for each in numbers if each.isascii() and each.isdigit()), default=1)
    return namesake.with_name(f"{stem}-{last + 1}.patch")
