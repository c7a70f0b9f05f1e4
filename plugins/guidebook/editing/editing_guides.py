"""Plan `guidebook edit`: let a person change a guide, and keep the change as a correction."""

import os
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from guidebook.book import Book
from guidebook.checks.baseline import open_since
from guidebook.checks.corrections import trees_by_version
from guidebook.checks.reporting import as_line
from guidebook.config.project import Project
from guidebook.editing.correcting import own_file, plan_changes
from guidebook.editing.plans import Plan, PlannedSite
from guidebook.errors import GuidebookError, reading
from guidebook.sources.corrections.fitting import fit
from guidebook.sources.corrections.patches import parse_patch, patches_of, saved_like
from guidebook.sources.tree import Tree, join
from guidebook.support.file_names import without_suffix
from guidebook.support.text import decode, did_you_mean

# Takes a file's name and its text, and returns the text as a person has left it.
Editor = Callable[[str, str], str]


def plan_edit(site: PlannedSite, name: str, editor: Editor) -> Plan:
    before = site.book()
    tree, path = _guide_named(before, name)
    _refuse_shared_patch(tree, path)
    with reading(f"{tree.source}:{path}"):
        content = _with_withheld_lines(before.project, tree, path)
        text = decode(content)
    withheld = set(text.split("\n")) - set(tree.text(path).split("\n"))
    edited = editor(posixpath.basename(path), text)
    if edited == text:
        return Plan({}, ["Nothing is changed."])
    content = saved_like(content, edited)
    if file := own_file(before.project, tree, path):
        return Plan({file: content}, [f"Write {os.path.relpath(file)}, which is the site's own."])

    # The new patch takes the place of those that it builds on, so that it applies upstream by itself.
    site = site.with_files(_superseded(before, tree, path))
    book = site.book() if site.files else before
    tree = next(each for each in trees_by_version(book.catalog) if _key(each) == _key(tree))
    site = site.with_files(plan_changes(book, {(tree, path): content}, spreads=True))
    after = site.book()
    returned = [
        f"This line was withheld by a correction, and is published now: {line}"
        for line in edited.split("\n")
        if line in withheld
    ]
    return Plan(site.files, [*returned, *_summary(site, before, after)])


def _key(tree: Tree) -> tuple[str, str]:
    return tree.source, tree.version


def _guide_named(book: Book, name: str) -> tuple[Tree, str]:
    """Return the file that a path, an address, a URL or a page id means. A path means the newest version."""
    catalog = book.catalog
    for tree in dict.fromkeys(each.tree for each in catalog.all_sources):
        # A finding names its place as `source:path:line`.
        written = re.sub(r":\d+$", "", name.removeprefix(f"{tree.source}:"))
        folders = (each.folders[0] for each in catalog.all_sources if each.tree is tree and each.folders)
        paths = [] if written.startswith("/") else [join(each, written) for each in ("", *folders)]
        if Path(name).is_file() and Path(name).resolve().is_relative_to(tree.identity):
            paths = [Path(name).resolve().relative_to(tree.identity).as_posix()]
        if path := tree.first_file(paths):
            return tree, tree.locate(path) or path
    address = unquote(name.partition("#")[0]).removeprefix(book.project.own_url or "/")
    address = join(f"/{address.lstrip('/')}".removeprefix(f"{book.project.base_path}/"))
    page = catalog.page_at(address) or catalog.editions[catalog.default].pages.get(without_suffix(address))
    if not page or page.kind != "guide" or not page.guide.source.tree.is_file(page.guide.path):
        known = [text for each in book.links for text in (each.guide.path, f"/{each.address}")]
        raise GuidebookError(f'no guide has the file or the address "{name}"{did_you_mean(name, known)}')
    tree = page.guide.source.tree
    return tree, tree.locate(page.guide.path) or page.guide.path


def _refuse_shared_patch(tree: Tree, path: str) -> None:
    """Refuse to make a patch anew that also changes other files, since those would lose their corrections."""
    unfit = {each.patch for each in tree.outcomes if (each.path, each.state) == (path, "unfit")}
    for each in tree.outcomes:
        if each.patch in unfit and each.path != path:
            raise GuidebookError(
                f"{each.patch} no longer fits {path}, and also changes {each.path}; "
                f"move its part for {path} into a patch of its own, and run this again"
            )


def _with_withheld_lines(project: Project, tree: Tree, path: str) -> bytes:
    """Return the corrected file, with the lines that are withheld because a correction no longer fits."""
    states = {(each.patch, each.line): each.state for each in tree.outcomes if each.path == path}
    if "unfit" not in states.values() or not (original := tree.originals.get(path)):
        return tree.read(path)
    fitting = [
        edit
        for patch in patches_of(project, tree.source)
        for change in patch.changes
        for edit in change.edits
        if states.get((patch.name, edit.line)) == "applied"
    ]
    return saved_like(original, fit(decode(original), fitting).text)


def _superseded(book: Book, tree: Tree, path: str) -> dict[Path, bytes | None]:
    """Return how the patches that change this file give way to a new one.

    A patch that serves only this file and version is deleted. One that no longer fits here, and serves other
    versions, is excepted from this one. Any other stays, and the new patch is applied after it.
    """
    failed = {each.origin.path for each in book.findings if each.code == "correction-unfit"}
    files: dict[Path, bytes | None] = {}
    for name in {each.patch for each in tree.outcomes if each.path == path}:
        file = book.project.config_file.parent / name
        own = [each for each in tree.outcomes if each.patch == name]
        others = [
            each for other in trees_by_version(book.catalog) if other is not tree for each in other.outcomes
        ]
        is_for_this_file = all(each.path == path for each in own)
        serves_others = any((each.patch, each.state) == (name, "applied") for each in others)
        is_unfit = name in failed and any(each.state in ("unfit", "absent") for each in own)
        if (
            is_for_this_file
            and not serves_others
            and (is_unfit or any(each.state == "applied" for each in own))
        ):
            files[file] = None
        elif is_for_this_file and is_unfit:
            files[file] = f"Except: {tree.version or 'current'}\n".encode() + file.read_bytes()
    return files


def _summary(site: PlannedSite, before: Book, after: Book) -> list[str]:
    lines, trees = [], trees_by_version(after.catalog)
    for file, content in site.files.items():
        name = file.relative_to(site.folder.resolve()).as_posix()
        if content is None:
            lines.append(f"Delete {name}, whose place this edit takes.")
            continue
        applied = [
            tree
            for tree in trees
            if any((each.patch, each.state) == (name, "applied") for each in tree.outcomes)
        ]
        lines.append(f"Write {name}, which corrects {', '.join(trees[tree][0] for tree in applied)}.")
        if file.exists():
            continue
        if earlier := _patches_below(name, applied):
            lines.append(f"  Upstream, apply {', '.join(earlier)} first.")
        if excepted := parse_patch(name, content).excepted:
            lines.append(
                f"  It is not for {', '.join(excepted)}, where the lines differ. Edit those pages too."
            )
    lines += map(as_line, open_since(before.findings, after.findings, after.catalog))
    return [*lines, "To send a correction upstream, run `git apply` on it there."]


def _patches_below(name: str, trees: list[Tree]) -> list[str]:
    """Return the other patches that change the same files as this one, in the newest tree that it fits."""
    applied = [each for tree in trees[:1] for each in tree.outcomes if each.state == "applied"]
    paths = {each.path for each in applied if each.patch == name}
    return list(dict.fromkeys(each.patch for each in applied if each.path in paths and each.patch != name))
