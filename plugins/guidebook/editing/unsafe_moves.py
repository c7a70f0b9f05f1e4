"""Compare the sources at their old and new commits, and refuse an update that would silently do harm."""

from difflib import SequenceMatcher
from typing import NoReturn

from guidebook.catalog.excluded_guides import excluded_paths, refuse_renamed
from guidebook.config.project import Project
from guidebook.editing.old_pins import Move
from guidebook.errors import GuidebookError
from guidebook.sources.corrections.fitting import has_lines
from guidebook.sources.corrections.patches import CURRENT, patches_of
from guidebook.sources.tree import Outcome
from guidebook.support.similarity import fingerprint

# How many lines from an insertion the same text still counts as a repeat of it.
_NEAR = 20


def refuse_jumps(move: Move) -> None:
    """Raise an error if, after the update, a correction would apply to different lines of its guide."""
    before = {(each.patch, each.line, each.path): each for each in move.old.outcomes if each.place}
    renamed = {key[:2]: each for key, each in before.items() if not move.new.is_file(each.path)}
    for now in (each for each in move.new.outcomes if each.place):
        was = before.get((now.patch, now.line, now.path))
        if not move.old.is_file(now.path):
            was = renamed.get((now.patch, now.line))
        if was and _has_jumped(was, now):
            _refuse(move, f"{now.patch} would change other lines of {now.path} than those that it corrected")


def refuse_repeats(project: Project, move: Move) -> None:
    """Raise an error if upstream has added what a correction inserts, a few lines from where it goes."""
    before = {(each.patch, each.line): each for each in move.old.outcomes if each.place}
    patches = patches_of(project, move.new.source) if before else []
    edits = {
        (patch.name, edit.line): edit
        for patch in patches
        for change in patch.changes
        for edit in change.edits
    }
    for now in (each for each in move.new.outcomes if each.place):
        was, edit = before.get((now.patch, now.line)), edits.get((now.patch, now.line))
        if was and edit and not any(map(str.strip, edit.removed)):
            added = [line for line in edit.added if line.strip()]
            if has_lines(_around(now), added) and not has_lines(_around(was, 2 * _NEAR), added):
                _refuse(move, f"upstream added to {now.path} what {now.patch} adds, so it would show twice")


def _around(outcome: Outcome, reach: int = _NEAR) -> str:
    """Return the lines near an applied edit, as they were before it, without blank ones."""
    lines = outcome.text.split("\n")[max(min(outcome.place) - reach, 0) : max(outcome.place) + reach + 1]
    return "\n".join(filter(str.strip, lines))


def refuse_returns(project: Project, move: Move) -> None:
    """Raise an error if a line that a correction deletes would be published in its guide again.

    Upstream may repeat the line in a new place, or revert a rewording that the maintainer had accepted.
    """
    version = move.new.version or CURRENT
    corrected = {(each.patch, each.path) for each in move.new.outcomes if each.state == "applied"}
    for patch in patches_of(project, move.new.source) if move.old.commit != move.new.commit else ():
        for change in patch.changes:
            path = change.path.removeprefix(move.new.prefix)
            if (patch.name, path) in corrected:
                deleted = (edit.removed for edit in change.edits if not any(map(str.strip, edit.added)))
                if any(_has_gained(move, path, line) for lines in deleted for line in lines):
                    _refuse(move, f"upstream has repeated in {path} a line that {patch.name} deletes")
            elif patch.leaves and version in patch.excepted:
                wrong = (line for edit in change.edits for line in edit.removed if line not in edit.added)
                if any(_has_gained(move, path, line) for line in wrong if line.strip() not in patch.leaves):
                    raise GuidebookError(
                        f"upstream has put back in {path} a line that {patch.name} corrects; delete its "
                        "`Except:` line to correct it again, or its `Leaves:` lines to publish it"
                    )


def refuse_escapes(move: Move) -> None:
    """Raise an error if upstream has moved a corrected line to a guide in which nothing corrects it."""
    absent = {(each.patch, each.path) for each in move.new.outcomes if each.state == "absent"}
    placed = {
        (each.patch, each.line) for each in move.new.outcomes if each.state not in ("absent", "no file")
    }
    for was in move.old.outcomes:
        if was.state == "applied" and (
            (was.patch, was.path) in absent or (was.patch, was.line) not in placed
        ):
            lines = was.text.split("\n")
            corrected = set(move.old.text(was.path).split("\n"))
            wrong = [lines[each] for each in was.place if lines[each] not in corrected]
            for path in (each for each in move.changed_guides() if each != was.path):
                if any(_has_gained(move, path, line) for line in wrong):
                    _refuse(move, f"upstream moved a line that {was.patch} corrects to {path}")


def _has_gained(move: Move, path: str, line: str) -> bool:
    had_it = move.old.is_file(path) and has_lines(move.old.text(path), [line])
    return has_lines(move.new.text(path), [line]) and not had_it


def refuse_strays(project: Project, move: Move) -> None:
    """Raise an error if the update makes a correction change a guide that it did not change before."""
    outcomes = [(each.tree, outcome) for each in move.earlier for outcome in each.tree.outcomes]
    known = {(was.patch, was.path) for _, was in outcomes}
    known |= {(patch.name, path) for patch in patches_of(project, move.new.source) for _, path in patch.also}
    for each in move.new.outcomes:
        is_new = each.state == "applied" and (each.patch, each.path) not in known
        if is_new and any(was.patch == each.patch and tree.is_file(each.path) for tree, was in outcomes):
            _refuse(move, f"the guide of {each.patch} is gone, and it would change {each.path} instead")


def refuse_unexcluded(move: Move) -> None:
    """Raise an error if an excluded guide would be published under a new name."""
    known = {guide.path for each in move.earlier for guide in each.guides}
    new = {path: move.new.text(path) for path in move.guides if path not in known}
    gone = {
        path: fingerprint(each.tree.text(path))
        for each in (move.earlier if new else ())
        for path in excluded_paths(each)
        if not move.new.is_file(path)
    }
    refuse_renamed(move.new.source, gone.items(), new)


def _has_jumped(was: Outcome, now: Outcome) -> bool:
    """Whether a correction now applies to different lines, judging by a diff of the old and new text."""
    if was.text == now.text:
        return False
    blocks = SequenceMatcher(None, was.text.split("\n"), now.text.split("\n")).get_matching_blocks()
    became = {old + step: new + step for old, new, size in blocks for step in range(size)}
    if any(became.get(line) in now.place for line in was.place):
        return False
    return became.keys() >= set(was.place) or set(became.values()) >= set(now.place)


def _refuse(move: Move, cause: str) -> NoReturn:
    raise GuidebookError(
        f"{cause}; delete it, or put `Except: {move.new.version or CURRENT}` on its first line. "
        "That version then loses all the patch's changes, until you make them anew with `guidebook edit`"
    )
