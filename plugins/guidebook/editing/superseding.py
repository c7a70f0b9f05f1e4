"""Decide what happens to a guide's existing patches when the user edits that guide again."""

from msgspec import Struct

from guidebook.book import Book
from guidebook.checks.corrections import trees_of
from guidebook.config.project import Project
from guidebook.editing.correcting import Files, free_name
from guidebook.editing.correction_upkeep import outcomes_of, patch_file
from guidebook.sources.corrections.applying import corrected_files
from guidebook.sources.corrections.fitting import fit, remnants, rewordings
from guidebook.sources.corrections.patches import (
    CURRENT,
    Edit,
    FileChange,
    Patch,
    leaves_line,
    parse_patch,
    patches_of,
    saved_like,
)
from guidebook.sources.corrections.rewriting import only_for, split, with_first_lines
from guidebook.sources.tree import Outcome, Tree, join
from guidebook.support.text import decode


class Superseded(Struct, frozen=True):
    # The patches that are deleted or rewritten.
    files: Files
    # The current, patched content of other guides and versions whose patch is removed here. The caller writes
    # new patches, so that these files keep this content.
    kept: dict[tuple[Tree, str], bytes]
    # Whether the edit reverts an earlier correction.
    is_undone: bool
    # (patch name, line) for each line that is missing from the guide because its patch no longer applies.
    unplaced: list[tuple[str, str]]


class _Part(Struct, frozen=True):
    """The changes of one patch that affect the edited guide.

    `here` lists their outcomes in that guide, and `elsewhere` their outcomes in other guides and versions.
    """

    patch: Patch
    changes: list[FileChange]
    here: list[Outcome]
    elsewhere: list[tuple[Tree, Outcome]]

    @property
    def served(self) -> list[tuple[Tree, str]]:
        """The (tree, path) of each other file that needs these changes, even if they fail to apply there."""
        return [(tree, each.path) for tree, each in self.elsewhere if each.state in ("applied", "unfit")]


def unfit_patches(book: Book, tree: Tree, path: str) -> list[str]:
    """Return the names of the patches that have a `correction-unfit` finding for this guide."""
    failed = {
        (each.origin.path, each.origin.line) for each in book.findings if each.code == "correction-unfit"
    }
    misses = (each for each in tree.outcomes if each.path == path and each.state in ("unfit", "absent"))
    return sorted({each.patch for each in misses if (each.patch, each.line) in failed})


def with_withheld_lines(project: Project, tree: Tree, path: str) -> bytes:
    """Return the file with its patches applied, and with any withheld lines restored.

    When a patch no longer applies, the lines that it should have changed may be withheld (kept off the site).
    """
    is_unfit = any((each.path, each.state) == (path, "unfit") for each in tree.outcomes)
    if not is_unfit or not tree.originals.get(path):
        return tree.read(path)
    return _with_edits(tree, path, _applied(project, tree, path))


def superseded(book: Book, tree: Tree, path: str, edited: str) -> Superseded:
    """Decide which of the guide's existing patches to delete or rewrite, to make way for a new patch.

    A patch that applies only to this guide and version is deleted, unless a header line keeps it from other
    versions. A patch that no longer applies to this guide, but is needed in other versions, gets an `Except:`
    line for this version. Any other patch stays, and the new patch is applied after it.

    It is different if the user's edit reverts an earlier patch. Then all patches that apply to the guide are
    removed, and their remaining changes are written as new patches. Other guides of this version keep their
    content.
    """
    project, unfit = book.project, unfit_patches(book, tree, path)
    parts = _parts(book, tree, path)
    undone = [] if unfit else _undone(project, tree, path, edited, parts)
    # The lines that the user has written, or has kept although they were withheld.
    shown = set(tree.text(path).split("\n"))
    accepted = [line for line in dict.fromkeys(edited.split("\n")) if line not in shown and line.strip()]
    files: Files = {}
    kept: dict[tuple[Tree, str], bytes] = {}
    unplaced: list[tuple[str, str]] = []
    for part in parts:
        is_applied = any(each.state == "applied" for each in part.here)
        if undone and is_applied:
            files[patch_file(project, part.patch.name)] = _split(project, part)[1]
            for other, name in part.served:
                edits = [
                    each for each in _applied(project, other, name) if other is tree or each not in undone
                ]
                kept[other, name] = _with_edits(other, name, edits)
        elif part.patch.name in unfit or (
            is_applied and not part.served and not _is_limited(book, tree, part)
        ):
            waiting = _waiting_guides(project, tree, part, _split(project, part)[0]) - {path}
            edits = [edit for change in part.changes for edit in change.edits]
            own = {line for edit in edits for line in remnants(accepted, edit, is_strict=True)}
            own.update(line for edit in edits for line in _kept_rewordings(tree, path, edited, edit))
            files = _without_part(book, tree, part, waiting, sorted(own), files)
            kept |= {
                (tree, name): tree.read(name)
                for other, name in part.served
                if other is tree and name not in waiting
            }
            unplaced += ((part.patch.name, line) for line in _unplaced_lines(part))
    return Superseded(files, kept, bool(undone), unplaced)


def _kept_rewordings(tree: Tree, path: str, edited: str, edit: Edit) -> list[str]:
    """Return upstream's own wording of the lines that an edit inserts, where the user has kept it."""
    kept = set(edited.split("\n"))
    lines = tree.original(path).split("\n")
    # Only the lines beside the edit's context can stand in its place.
    context, reach = set(filter(str.strip, edit.above + edit.below)), len(edit.added) + 1
    near = [
        line
        for number, line in enumerate(lines)
        if line in kept and context.intersection(lines[max(number - reach, 0) : number + reach + 1])
    ]
    return rewordings(near, edit)


def _is_limited(book: Book, tree: Tree, part: _Part) -> bool:
    """Whether a header line keeps the patch from a published version of the source."""
    return not all(part.patch.is_for(each.version or CURRENT) for each in trees_of(book.catalog, tree.source))


def _split(project: Project, part: _Part) -> tuple[bytes, bytes | None]:
    """Split a patch in two: the changes in `part`, and the remaining changes (None if there are none)."""
    file = patch_file(project, part.patch.name)
    return split(part.patch.name, project.planned_content(file) or file.read_bytes(), part.changes)


def _without_part(
    book: Book, tree: Tree, part: _Part, waiting: set[str], accepted: list[str], planned: Files
) -> Files:
    """Return `planned` plus the files that remove `part` from its patch.

    The removed changes are saved as separate patches where they are still needed: one for other versions, and
    one for the guides in `waiting` (see `_waiting_guides`). `accepted` lists the user's own wording of the
    corrected lines. The first patch names it, so that it does not fail on a new release with that wording.
    """
    file, (own, rest) = patch_file(book.project, part.patch.name), _split(book.project, part)
    files = planned | {file: rest}

    def add(content: bytes) -> None:
        # Choose a name that sorts, and so is applied, right after the patch that the part came from.
        files[free_name(file.with_stem(f"{file.stem}-1"), files) if files[file] else file] = content

    if any(other is not tree for other, _ in part.served):
        add(with_first_lines(own, [f"Except: {tree.version or CURRENT}", *map(leaves_line, accepted)]))
    if waiting:
        # The changes fail to apply to these other guides too, and the user has not edited those yet. Keep a
        # patch for just these guides, so that the failure is still reported.
        paths = [join(tree.prefix, each) for each in sorted(waiting)]
        add(_left_for(book, tree, only_for(part.patch.name, own, paths)))
    return files


def _waiting_guides(project: Project, tree: Tree, part: _Part, content: bytes) -> set[str]:
    """Return the guides of this version that the user still has to edit because of the changes in `part`.

    In these guides, the changes fail to apply, or cause lines to be kept off the site.
    """
    outcomes = [each for other, each in part.elsewhere if other is tree]
    folder = join(project.options.sources[tree.source].path)
    _, changed = corrected_files(tree, [parse_patch(part.patch.name, content)], folder, project.cache)
    unfit = {each.path for each in outcomes if each.state == "unfit"}
    return unfit | (changed.keys() & tree.originals.keys() - {each.path for each in outcomes})


def _left_for(book: Book, tree: Tree, content: bytes) -> bytes:
    """Return the patch with an `Except:` line that lists every version of the source other than `tree`."""
    others = [each.version or CURRENT for each in trees_of(book.catalog, tree.source) if each is not tree]
    return with_first_lines(content, [f"Except: {' '.join(others)}"] if others else [])


def _unplaced_lines(part: _Part) -> list[str]:
    placed = {each.line for each in part.here if each.state in ("applied", "present")}
    edits = (edit for change in part.changes for edit in change.edits if edit.line not in placed)
    return [line for edit in edits for line in edit.added if line.strip()]


def _parts(book: Book, tree: Tree, path: str) -> list[_Part]:
    trees, parts = trees_of(book.catalog, tree.source), []
    for patch in patches_of(book.project, tree.source):
        changes = [
            change
            for change in patch.changes
            if any(each.path == path for each in outcomes_of(tree, patch, change))
        ]
        outcomes = [
            (other, each)
            for other in trees
            for change in changes
            for each in outcomes_of(other, patch, change)
        ]
        here = [each for other, each in outcomes if (other, each.path) == (tree, path)]
        elsewhere = [(other, each) for other, each in outcomes if (other, each.path) != (tree, path)]
        if changes:
            parts.append(_Part(patch, changes, here, elsewhere))
    return parts


def _undone(project: Project, tree: Tree, path: str, edited: str, parts: list[_Part]) -> list[Edit]:
    """Return the patch edits that the user has reverted in the text `edited`.

    Return none if the remaining changes could not be rewritten as new patches.
    """
    if any(change.kind != "edit" for part in parts for change in part.changes):
        return []
    if any(each.state == "unfit" for part in parts for _, each in part.elsewhere):
        return []
    text = tree.text(path)
    # Lines that a patch only inserted may be gone because the user reworded them. So if the user wrote any
    # new lines, do not count an insertion as reverted.
    has_new_lines = not set(edited.split("\n")) <= {*text.split("\n"), *tree.original(path).split("\n")}
    return [
        edit
        for edit in _applied(project, tree, path)
        if edit.removed or not has_new_lines
        if fit(edited, [edit]).states == ["applied"] != fit(text, [edit]).states
    ]


def _applied(project: Project, tree: Tree, path: str) -> list[Edit]:
    applied = {
        (each.patch, each.line) for each in tree.outcomes if (each.path, each.state) == (path, "applied")
    }
    return [
        edit
        for patch in patches_of(project, tree.source)
        for change in patch.changes
        for edit in change.edits
        if (patch.name, edit.line) in applied
    ]


def _with_edits(tree: Tree, path: str, edits: list[Edit]) -> bytes:
    original = tree.originals[path]
    return saved_like(original, fit(decode(original), edits).text)
