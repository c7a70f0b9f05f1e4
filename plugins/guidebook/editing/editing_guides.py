"""Plan `guidebook edit`: let the user edit a guide, and save the change as a correction."""

import os
import posixpath
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from guidebook.book import Book
from guidebook.checks.baseline import open_since
from guidebook.checks.corrections import trees_by_version
from guidebook.checks.reporting import as_line
from guidebook.editing.correcting import own_file, plan_changes
from guidebook.editing.plans import Plan, PlannedSite
from guidebook.editing.superseding import Superseded, superseded, unfit_patches, with_withheld_lines
from guidebook.errors import GuidebookError, reading
from guidebook.sources.corrections.fitting import has_lines
from guidebook.sources.corrections.patches import CURRENT, Patch, parse_patch, saved_like
from guidebook.sources.tree import Tree, join
from guidebook.support.file_names import without_suffix
from guidebook.support.similarity import plain
from guidebook.support.text import decode, did_you_mean

# A function that takes a file's name and text, and returns the text after the user has edited it.
Editor = Callable[[str, str], str]


def plan_edit(site: PlannedSite, name: str, editor: Editor | None) -> Plan:
    """Plan an edit of the guide that `name` refers to.

    If `editor` is None (`--as-is`), open no editor, and keep upstream's text wherever a patch no longer
    applies.
    """
    before = site.book()
    tree, path = _guide_named(before, name)
    with reading(f"{tree.source}:{path}"):
        content = with_withheld_lines(before.project, tree, path)
        text = decode(content)
    withheld = set(text.split("\n")) - set(tree.text(path).split("\n"))
    edited = editor(posixpath.basename(path), text) if editor else text
    unfit = unfit_patches(before, tree, path)
    if edited == text and (editor or not unfit):
        command = f"guidebook edit --as-is {shlex.quote(name)}"
        advice = (
            f"{each} still does not fit. If upstream's wording is right, run: {command}" for each in unfit
        )
        return Plan({}, ["Nothing is changed.", *advice])
    content = saved_like(content, edited)
    if file := own_file(before.project, tree, path):
        return Plan({file: content}, [f"Write {os.path.relpath(file)}, which is the site's own."])

    # Fold the guide's earlier patches into the new patch, so that upstream can apply the new patch alone.
    old = superseded(before, tree, path, edited)
    site, book = _without_unfit(site.with_files(old.files), before, _key(tree), path, edited)
    trees = {_key(each): each for each in trees_by_version(book.catalog)}
    wanted = {(tree, path): content} | old.kept
    wanted = {(trees[_key(each)], file): new for (each, file), new in wanted.items()}
    site = site.with_files(plan_changes(book, wanted, spreads=not old.is_undone))
    after = site.book()
    corrected = _tree_in(after, _key(tree))
    _require_as_edited(corrected, path, edited)
    _require_others_unchanged(tree, path, after)
    returned = [
        f"This line was withheld by a correction, and is published now: {line}"
        for line in edited.split("\n")
        if line in withheld
    ]
    # Do not report a patch's line as lost if another corrected guide has it. That happens when upstream
    # splits one guide into two.
    texts = [text, edited, *map(corrected.text, corrected.originals)]
    seen = {plain(line) or line for each in texts for line in each.split("\n")}
    lost = [
        f"This line of {patch} had no place, and is not in the page now: {line}"
        for patch, line in old.unplaced
        if (plain(line) or line) not in seen
    ]
    return Plan(
        site.files,
        [
            *returned,
            *lost,
            *_undone_elsewhere(old, tree),
            *_summary(site, before, after),
            *_still_unfit(after, tree.source, path),
        ],
    )


def _undone_elsewhere(old: Superseded, tree: Tree) -> list[str]:
    """Name the other versions that lose a correction, because the edit puts the old lines back."""
    changed = (each for (each, name), content in old.kept.items() if content != each.read(name))
    versions = dict.fromkeys(each.version or CURRENT for each in changed if each is not tree)
    advice = f"To keep it there, restore its patch and start that with `Except: {tree.version or CURRENT}`."
    return [f"This edit also undoes a correction in {', '.join(versions)}. {advice}"] if versions else []


def _without_unfit(
    site: PlannedSite, before: Book, key: tuple[str, str], path: str, edited: str
) -> tuple[PlannedSite, Book]:
    """Remove the changes to the guide at `path` from each patch that no longer applies to that guide.

    Return the new site and book. Removing one patch can break a later patch that depended on it, so this
    repeats until no more patches break.
    """
    book, seen = site.book() if site.files else before, set[str]()
    while unfit := set(unfit_patches(book, tree := _tree_in(book, key), path)) - seen:
        seen |= unfit
        site = site.with_files(superseded(book, tree, path, edited).files)
        book = site.book()
    return site, book


def _tree_in(book: Book, key: tuple[str, str]) -> Tree:
    return next(each for each in trees_by_version(book.catalog) if _key(each) == key)


def _require_as_edited(tree: Tree, path: str, edited: str) -> None:
    if tree.text(path).splitlines() != edited.splitlines():
        raise GuidebookError(
            f"nothing is saved, as the corrections of {tree.source}:{path} would not give the edited text; "
            "delete those that you no longer need, and edit it again"
        )


def _still_unfit(after: Book, source: str, path: str) -> list[str]:
    """Return a message for each version of the guide to which a correction still does not apply."""
    return [
        f"{patch} still does not fit {versions[0]}. Edit that version's page too."
        for tree, versions in trees_by_version(after.catalog).items()
        if tree.source == source
        for patch in unfit_patches(after, tree, path)
    ]


def _require_others_unchanged(tree: Tree, path: str, after: Book) -> None:
    """Raise an error if the plan would change any other file of the version that is being edited."""
    for new in (each for each in trees_by_version(after.catalog) if _key(each) == _key(tree)):
        for other in sorted({*tree.originals, *new.originals} - {path}):
            was, now = (each.read(other) if each.is_file(other) else None for each in (tree, new))
            if was != now:
                raise GuidebookError(
                    f"nothing is saved, as this edit would also change {tree.source}:{other}, "
                    "which shares a correction with it; edit that guide first, or change the patch by hand"
                )


def _key(tree: Tree) -> tuple[str, str]:
    return tree.source, tree.version


def _guide_named(book: Book, name: str) -> tuple[Tree, str]:
    """Return the tree and path of the guide that `name` refers to: a path, address, URL or page id.

    A path selects the newest version that contains the file.
    """
    catalog = book.catalog
    for tree in dict.fromkeys(each.tree for each in catalog.all_sources):
        # Accept `source:path:line`, which is how findings print a location.
        written = re.sub(r":\d+$", "", name.removeprefix(f"{tree.source}:"))
        folders = (each.folders[0] for each in catalog.all_sources if each.tree is tree and each.folders)
        paths = [] if written.startswith("/") else [join(each, written) for each in ("", *folders)]
        if Path(name).is_file() and Path(name).resolve().is_relative_to(tree.identity):
            paths = [Path(name).resolve().relative_to(tree.identity).as_posix()]
        if path := tree.first_file(paths):
            return tree, tree.locate(path) or path
    address = unquote(re.split("[?#]", name)[0]).removeprefix(book.project.own_url or "/")
    address = join(f"/{address.lstrip('/')}".removeprefix(f"{book.project.base_path}/"))
    page = catalog.page_at(address) or catalog.editions[catalog.default].pages.get(without_suffix(address))
    if not page or page.kind != "guide" or not page.guide.source.tree.is_file(page.guide.path):
        known = [text for each in book.links for text in (each.guide.path, f"/{each.address}")]
        raise GuidebookError(f'no guide has the file or the address "{name}"{did_you_mean(name, known)}')
    tree = page.guide.source.tree
    return tree, tree.locate(page.guide.path) or page.guide.path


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
        if not applied:
            lines.append(f"Write {name}, which stays in case another guide or version needs it.")
            continue
        lines.append(f"Write {name}, which corrects {', '.join(trees[tree][0] for tree in applied)}.")
        if file.exists():
            continue
        patch = parse_patch(name, content)
        if (earlier := _patches_below(name, applied)) and not _applies_alone(patch, applied[0]):
            lines.append(f"  Upstream, apply {', '.join(earlier)} first.")
        if excepted := patch.excepted:
            names = (after.catalog.development_version if each == CURRENT else each for each in excepted)
            lines.append(f"  It is not for {', '.join(names)}. Edit those pages too, if they need it.")
    lines += map(as_line, open_since(before.findings, after.findings, after.catalog))
    if any(site.files.values()):
        lines.append("To send a correction upstream, run `git apply` on it there.")
    return lines


def _applies_alone(patch: Patch, tree: Tree) -> bool:
    """Whether upstream's own files have every line that the patch changes or needs as context."""
    return all(
        has_lines(
            tree.original(change.path.removeprefix(tree.prefix)), edit.above + edit.removed + edit.below
        )
        for change in patch.changes
        for edit in change.edits
    )


def _patches_below(name: str, trees: list[Tree]) -> list[str]:
    """Return the other patches that change the same files as the patch `name`, in the first of `trees`."""
    applied = [each for tree in trees[:1] for each in tree.outcomes if each.state == "applied"]
    paths = {each.path for each in applied if each.patch == name}
    return list(dict.fromkeys(each.patch for each in applied if each.path in paths and each.patch != name))
