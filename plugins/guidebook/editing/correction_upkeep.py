"""Update the correction patches during `guidebook update`, so that they follow upstream's changes.

Only an update sees both the old and the new commit, so it records what it learns in the patch files.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from guidebook.book import Book
from guidebook.checks.corrections import trees_by_version, trees_of
from guidebook.config.project import Project
from guidebook.editing.old_pins import Move
from guidebook.sources.corrections.fitting import has_lines, has_passage
from guidebook.sources.corrections.patches import Edit, FileChange, Patch, also_line, leaves_line, patches_of
from guidebook.sources.corrections.rewriting import retargeted, with_first_lines
from guidebook.sources.tree import Outcome, Tree, join
from guidebook.support.similarity import fingerprint, is_same_guide


def patch_file(project: Project, name: str) -> Path:
    file = project.config_file.parent / name
    return file.parent.resolve() / file.name


def outcomes_of(tree: Tree, patch: Patch, change: FileChange) -> list[Outcome]:
    lines = {edit.line for edit in change.edits}
    return [each for each in tree.outcomes if each.patch == patch.name and each.line in lines]


def followed_patches(project: Project, moves: list[Move]) -> dict[str, bytes]:
    """Return the new content, by patch name, of each patch that needs more header lines after an update.

    An `Also:` line extends a patch to a guide that upstream has renamed or copied. A `Leaves:` line names a
    line that the patch removes in one place, but that may stay published in other places.
    """
    lines: dict[str, set[str]] = defaultdict(set)
    for move in (each for each in moves if each.old.outcomes and each.old.commit != each.new.commit):
        changed = move.changed_guides()
        for patch in patches_of(project, move.new.source):
            for change in patch.changes:
                heirs = _heirs(move, patch, change, changed)
                lines[patch.name].update(also_line(change.path, path) for path in heirs)
            lines[patch.name].update(map(leaves_line, _published_already(move, patch)))
    return {
        name: with_first_lines(patch_file(project, name).read_bytes(), sorted(new))
        for name, new in lines.items()
        if new
    }


def retired_patches(book: Book, moves: list[Move]) -> set[str]:
    """Return the patches that applied only to releases which this update takes off the site."""
    trees = trees_by_version(book.catalog)
    published = {(tree.source, tree.version) for tree in trees}
    earlier = {each.tree for move in moves for each in move.earlier}
    staying = [*trees, *(tree for tree in earlier if (tree.source, tree.version) in published)]
    needed = {
        each.patch for tree in staying for each in tree.outcomes if each.state not in ("absent", "no file")
    }
    return {each.patch for tree in earlier for each in tree.outcomes if each.state == "applied"} - needed


def retargeted_patches(book: Book) -> dict[str, bytes]:
    """Return new content, by patch name, for the patches whose target file has moved.

    A patch is rewritten if no version applies it to the file that it names, but some version applies it to
    another file. The patch then names that other file.
    """
    project, found = book.project, dict[str, bytes]()
    for source in project.options.sources:
        trees = trees_of(book.catalog, source)
        for patch in patches_of(project, source):
            file = patch_file(project, patch.name)
            for change in (each for each in patch.changes if each.kind == "edit"):
                old = change.path.removeprefix(trees[0].prefix) if trees else ""
                outcomes = [each for tree in trees for each in outcomes_of(tree, patch, change)]
                paths = [each.path for each in outcomes if each.state == "applied"]
                is_unfit = any(each.state == "unfit" for each in outcomes)
                if is_unfit or not paths or any(tree.locate(old) in paths for tree in trees):
                    continue
                if (new := join(trees[0].prefix, paths[0])).isprintable():
                    content = found.get(patch.name) or project.planned_content(file) or file.read_bytes()
                    keeps_old = any(tree.is_file(old) for tree in trees)
                    found[patch.name] = retargeted(patch.name, content, change.path, new, keeps_old=keeps_old)
    return found


def _heirs(move: Move, patch: Patch, change: FileChange, changed: list[str]) -> set[str]:
    """Return the guides into which upstream has moved or copied the lines that `change` corrects.

    Guides that the patch already names are left out.
    """
    corrected = {each.path for each in outcomes_of(move.old, patch, change) if each.state == "applied"}
    if not corrected or change.kind == "create":
        return set()
    trees, heirs = {each.tree for each in move.earlier}, set()
    fingerprints = [fingerprint(move.old.original(path)) for path in corrected]
    fitting = {
        each.line
        for each in outcomes_of(move.new, patch, change)
        if each.state == "applied" and each.path in corrected
    }
    for path in set(changed) - corrected:
        text = move.new.original(path)
        is_copy = any(_has_most_of(text, move.old.original(each)) for each in corrected)
        edits = [
            each
            for each in change.edits
            if is_copy or each.line not in fitting or not _may_be_chance(text, each)
        ]
        if has_passage(text, edits):
            # If the guide already contained the passage, assume that the patch skips it on purpose.
            if not any(has_passage(tree.original(path), change.edits) for tree in trees):
                heirs.add(path)
        elif not any(tree.is_file(path) for tree in trees):
            heirs.update(path for each in fingerprints if is_same_guide(each, fingerprint(text)))
    known = {change.path, *patch.also_for(change.path)}
    return {path for path in (heirs and heirs | corrected) - known if path.isprintable()}


def _has_most_of(text: str, guide: str) -> bool:
    lines = set(filter(str.strip, guide.split("\n")))
    return 2 * len(lines.intersection(text.split("\n"))) > len(lines)


def _may_be_chance(text: str, edit: Edit) -> bool:
    """Whether the edit may match the text only by coincidence.

    That is so if the edit replaces at most one line, and the text lacks the lines around it. An edit that
    only deletes lines never counts as a coincidence.
    """
    is_small = any(map(str.strip, edit.added)) and sum(bool(each.strip()) for each in edit.removed) <= 1
    has_neighbours = any(map(str.strip, edit.above)) and any(map(str.strip, edit.below))
    return is_small and not (has_neighbours and has_lines(text, edit.above + edit.removed + edit.below))


def shared_line_notes(project: Project, moves: Iterable[Move]) -> list[str]:
    """Return a note for each guide that has gained a line which a correction changes only elsewhere."""
    notes = set()
    for move in (each for each in moves if each.old.commit != each.new.commit):
        applied = {(each.patch, each.line) for each in move.new.outcomes if each.state == "applied"}
        corrected = {(each.patch, each.path) for each in move.new.outcomes if each.state == "applied"}
        changed = move.changed_guides()
        for patch in patches_of(project, move.new.source):
            edits = (edit for change in patch.changes for edit in change.edits)
            notes |= {
                f"{move.new.source}:{path} now has a line that {patch.name} corrects only elsewhere"
                for edit in edits
                if (patch.name, edit.line) in applied
                for path in changed
                # A renamed guide is new at its path, and has gained nothing.
                if move.old.is_file(path) or (patch.name, path) not in corrected
                if has_lines(move.new.text(path), edit.removed)
                and not has_lines(move.old.text(path), edit.removed)
            }
    return sorted(notes)


def _published_already(move: Move, patch: Patch) -> Iterator[str]:
    """Yield the lines that need a `Leaves:` header in the patch, so that they stay published.

    Once upstream adopts a patch's edit, any remaining occurrences of the old lines are kept off the site.
    That is not wanted for occurrences that the site already published before this update.
    """
    published = {guide.path for each in move.earlier if each.tree is move.old for guide in each.guides}

    def is_old(path: str, line: str) -> bool:
        before, now = move.old.text(path).split("\n"), move.new.original(path).split("\n")
        return path in published and now.count(line) <= before.count(line)

    for outcome in move.new.outcomes:
        if outcome.patch == patch.name and all(is_old(*each) for each in outcome.elsewhere):
            yield from (line for _, line in outcome.elsewhere)
