"""Apply the site's patches (corrections) to the files of one version of a source."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from guidebook.errors import TextError
from guidebook.sources.corrections.fitting import (
    Fitted,
    fit,
    has_lines,
    has_passage,
    has_rewrapped,
    has_twins,
    remnants,
    rewordings,
)
from guidebook.sources.corrections.patches import CURRENT, Edit, FileChange, Patch, saved_like
from guidebook.sources.tree import Outcome, Tree, join
from guidebook.support.cache import Cache
from guidebook.support.file_names import is_markdown
from guidebook.support.text import decode


def correct(tree: Tree, patches: list[Patch], version: str, folder: str, cache: Cache) -> None:
    """Apply the patches to the tree in memory, and record each edit's outcome in `tree.outcomes`.

    `folder` is the directory in which to search for a patched guide that upstream has renamed.
    """
    tree.version = version
    if patches:
        tree.outcomes, files = corrected_files(tree, patches, folder, cache)
        tree.originals = {path: tree.read(path) if tree.is_file(path) else b"" for path in files}
        tree.overlay(files)


def corrected_files(
    tree: Tree, patches: list[Patch], folder: str, cache: Cache
) -> tuple[list[Outcome], dict[str, bytes | None]]:
    """Return each edit's outcome, and the new content of each changed file (None if it is deleted)."""
    files, version = _Files(tree, folder, cache), tree.version or CURRENT
    changes = [(patch, change) for patch in patches if patch.is_for(version) for change in patch.changes]
    tree.prefetch(filter(tree.is_file, {change.path.removeprefix(tree.prefix) for _, change in changes}))
    tried = files.with_overtaken(
        [
            each
            for patch, change in changes
            for path in files.paths_for(patch, change)
            for each in files.changed(patch, change, path)
        ]
    )
    hits = {(each.patch, each.line): each.path for each, _ in tried if each.state == "present"}
    hits |= {(each.patch, each.line): each.path for each, _ in tried if each.state == "applied"}
    leaves = {patch.name: patch.leaves for patch in patches}
    # Classify the failed edits only now that all patches have run. An edit may fail because this version
    # phrases the text differently, and a later patch may correct that phrasing.
    outcomes = [
        files.judged(
            each,
            edit,
            leaves[each.patch],
            is_strict=version == CURRENT,
            fits_elsewhere=hits.get((each.patch, each.line), each.path) != each.path,
        )
        for each, edit in tried
    ]
    return outcomes, files.contents()


class _Files:
    """The text of a tree's files, updated in memory as each correction is applied."""

    def __init__(self, tree: Tree, folder: str, cache: Cache) -> None:
        self._tree = tree
        self._folder = folder
        self._cache = cache
        self._texts: dict[str, str | None] = {}

    def paths_for(self, patch: Patch, change: FileChange) -> list[str]:
        """Return the files that a change applies to.

        These are the files that the patch names. If none of them exists, look for the guide under a new name.
        """
        names = (each.removeprefix(self._tree.prefix) for each in (change.path, *patch.also_for(change.path)))
        paths = list(dict.fromkeys(self._tree.locate(name) or join(name) for name in names))
        if change.kind == "create":
            return paths[:1]
        return [path for path in paths if self._text(path) is not None] or [self._renamed(change) or paths[0]]

    def changed(self, patch: Patch, change: FileChange, path: str) -> Iterator[tuple[Outcome, Edit]]:
        text, edit = self._text(path), change.edits[0]
        if change.kind == "create":
            wanted = "".join(f"{line}\n" for line in edit.added)
            if text is None and self._tree.locate(path) is None:
                self._texts[path] = wanted
                yield Outcome(patch.name, edit.line, path, "applied"), edit
            else:
                yield Outcome(patch.name, edit.line, path, "present" if text == wanted else "unfit"), edit
        elif change.kind == "delete":
            if text is not None:
                self._texts[path] = None
            is_same = text is None or text.splitlines() == edit.removed
            state = "present" if text is None else "applied"
            yield Outcome(patch.name, edit.line, path, state if is_same else "unfit"), edit
        elif text is None:
            yield from ((Outcome(patch.name, each.line, path, "no file"), each) for each in change.edits)
        else:
            fitted = self._cache.call(Fitted, fit, text, change.edits)
            if fitted.text != text:
                self._texts[path] = fitted.text
            for each, state, place in zip(change.edits, fitted.states, fitted.places, strict=True):
                yield Outcome(patch.name, each.line, path, state, text if place else "", place), each

    def with_overtaken(self, tried: list[tuple[Outcome, Edit]]) -> list[tuple[Outcome, Edit]]:
        """Change an edit's state from "absent" to "present" if upstream has a later edit of the same lines.

        For example, one edit changes A to B and a later one changes B to C. If upstream has C, both are done.
        """
        replaced: dict[str, set[str]] = defaultdict(set)
        found = []
        for outcome, edit in reversed(tried):
            state, later = outcome.state, replaced[outcome.path]
            if state == "absent" and any(line.strip() and line in later for line in edit.added):
                lines = later.union((self._text(outcome.path) or "").split("\n"))
                state = "present" if lines.issuperset(edit.added) else state
            if state == "present":
                later.update(edit.removed)
            found.append((replace(outcome, state=state), edit))
        return found[::-1]

    def judged(
        self, outcome: Outcome, edit: Edit, leaves: list[str], *, is_strict: bool, fits_elsewhere: bool
    ) -> Outcome:
        """Decide the final outcome of an edit that was not applied.

        If this version never had the text that the edit corrects, nothing needs doing. If it has a reworded
        form of that text, remove the reworded lines and mark the edit "unfit". That way, not even a preview
        publishes what the correction was meant to remove.
        """
        if outcome.state in ("applied", "unfit"):
            return outcome
        text = self._text(outcome.path) or ""
        if outcome.state != "present":
            # Until upstream has the change, only a reworded line can be left, and never the mistake itself.
            leaves = [line for line in leaves if line not in map(str.strip, edit.removed)]
        if outcome.state == "present" and edit.added:
            # Upstream has the change, and may have kept the old lines in another place.
            old = [line for line in edit.removed if line not in edit.added and has_lines(line, [line])]
            has_old = has_lines("\n".join(self._own_lines(outcome.path)), edit.removed)
            return self._withheld(outcome, {outcome.path: old}, leaves) if has_old else outcome
        if fits_elsewhere:
            # The edit matched in another file, so the guide has moved and this file is a leftover or a
            # partial copy. Remove any of the uncorrected text that this file still contains.
            return self._withheld(
                outcome, {outcome.path: remnants(self._own_lines(outcome.path), edit)}, leaves
            )
        if not any(map(str.strip, edit.removed)):
            # The edit only inserts lines. If the file has some of the edit's context lines, the insertion is
            # still needed but could not be placed, so mark the edit "unfit". It is not needed if a later
            # patch has inserted the lines, or if the maintainer has accepted upstream's wording of them.
            has_lost_place = any(has_lines(text, [line]) for line in edit.above + edit.below)
            accepted = [line for line in text.split("\n") if line.strip() in leaves]
            is_needed = not (has_lines(text, edit.added) or rewordings(accepted, edit))
            is_unfit = outcome.state == "absent" and has_lost_place and is_needed
            return replace(outcome, state="unfit") if is_unfit else outcome
        found = {outcome.path: remnants(self._own_lines(outcome.path), edit, is_strict=is_strict)}
        if outcome.state == "absent" and has_twins(text, edit):
            # The mistake may be in any of these places.
            found[outcome.path] += (line for line in edit.removed if line.strip() and line not in edit.added)
        if not found[outcome.path] and (not text or not edit.added):
            found = {path: self._moved_lines(path, edit, is_renamed=not text) for path in self._guides}
        outcome = self._withheld(outcome, found, leaves)
        return replace(outcome, state="present") if outcome.state == "absent" and not edit.added else outcome

    def contents(self) -> dict[str, bytes | None]:
        tree = self._tree
        return {
            path: None if text is None else saved_like(tree.read(path) if tree.is_file(path) else b"", text)
            for path, text in self._texts.items()
        }

    def _withheld(self, outcome: Outcome, found: dict[str, list[str]], leaves: list[str]) -> Outcome:
        """Remove the lines in `found` from their files. If any are removed, mark the edit as "unfit"."""
        found = {path: [each for each in found[path] if each.strip() not in leaves] for path in found}
        if outcome.state == "present":
            outcome = replace(
                outcome, elsewhere=tuple((path, each) for path in found for each in found[path])
            )
        for path, lines in ((path, lines) for path, lines in found.items() if lines):
            kept = (line for line in (self._text(path) or "").split("\n") if line not in lines)
            self._texts[path], outcome = "\n".join(kept), replace(outcome, path=path, state="unfit")
        return outcome

    def _text(self, path: str) -> str | None:
        if path in self._texts:
            return self._texts[path]
        try:
            return decode(self._tree.read(path)) if self._tree.is_file(path) else None
        except TextError:
            return None

    def _own_lines(self, path: str) -> list[str]:
        """Return a file's lines that come from upstream and that no correction has changed."""
        upstream = set(self._tree.text(path).split("\n"))
        return [line for line in (self._text(path) or "").split("\n") if line in upstream]

    def _moved_lines(self, path: str, edit: Edit, *, is_renamed: bool) -> list[str]:
        """Search the file `path` for the text that an edit removes, and return the matching lines.

        This finds text that upstream has moved out of the patched file.
        """
        text = self._text(path) or ""
        if has_lines(text, edit.removed):
            return [line for line in edit.removed if has_lines(line, [line])]
        if has_rewrapped(text, edit.removed):
            return remnants(self._own_lines(path), edit)
        # A line without words, such as the underline of a heading, is in any guide.
        context = (line for line in edit.above + edit.below if any(map(str.isalnum, line)))
        is_related = is_renamed and any(has_lines(text, [line]) for line in context)
        return remnants(self._own_lines(path), edit) if is_related else []

    def _renamed(self, change: FileChange) -> str | None:
        """Return the only guide that contains a change's lines and their context, or else None."""
        found = [path for path in self._guides if has_passage(self._text(path) or "", change.edits)]
        return found[0] if len(found) == 1 else None

    @cached_property
    def _guides(self) -> list[str]:
        paths = [path for path in self._tree.files(self._folder) if is_markdown(path)]
        self._tree.prefetch(paths)
        return paths
