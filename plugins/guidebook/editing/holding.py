"""Try an update's new commits, and find the pins that must keep their old commit for the site to build."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.loading.version_series import OF_SOURCE
from guidebook.checks.baseline import not_in
from guidebook.config.project import ANY_VERSION, NEW_VERSIONS, PinChoice, PinName, Project
from guidebook.editing.correction_upkeep import followed_patches, patch_file, retired_patches
from guidebook.editing.old_pins import OldPins
from guidebook.editing.plans import whole_book
from guidebook.editing.unsafe_moves import (
    refuse_escapes,
    refuse_jumps,
    refuse_repeats,
    refuse_returns,
    refuse_strays,
    refuse_unexcluded,
)
from guidebook.errors import GuidebookError
from guidebook.findings import Finding
from guidebook.publish.recording import updated_lock
from guidebook.review.update.pins import HeldPin
from guidebook.sources.source import Source
from guidebook.stored.lock import Lock


class Trial(Struct, frozen=True, kw_only=True):
    """The site after some pins have been moved to newer commits."""

    # The site assembled with the old lock, so that it can detect what the update changes.
    book: Book
    # Assembled with the new lock, as the next build will be.
    next_build: Book
    # The new content of each patch that the update rewrites, or None to delete it. Both books use these.
    patches: dict[str, bytes | None] = {}


def with_patches(project: Project, patches: dict[str, bytes | None]) -> Project:
    files = {patch_file(project, name): content for name, content in patches.items()}
    return replace(project, planned={**project.planned, **files})


def trial_of(book: Book, project: Project, patches: dict[str, bytes | None]) -> Trial:
    lock = updated_lock(book)
    next_build = book if lock.is_like(book.lock) else whole_book(with_patches(project, patches), lock)
    return Trial(book=book, next_build=next_build, patches=patches)


def try_moving(project: Project, old: OldPins, choice: PinChoice) -> Trial:
    moving = project.with_task(moving=choice)
    book = whole_book(moving, old.lock)
    moves = list(old.moves(book))
    for move in moves:
        refuse_unexcluded(move)
        refuse_jumps(move)
        refuse_repeats(project, move)
        refuse_returns(project, move)
    patches = {**followed_patches(project, moves), **dict.fromkeys(retired_patches(book, moves))}
    if patches:
        book = whole_book(with_patches(moving, patches), old.lock)
    for move in old.moves(book):
        refuse_strays(book.project, move)
        refuse_escapes(move)
    return trial_of(book, project, patches)


def hold_back(project: Project, lock: Lock, choice: PinChoice) -> tuple[Trial, list[HeldPin]]:
    """Move the chosen pins to new commits, except for pins whose move would cause an error.

    Return the resulting site, and the pins that keep their old commits.
    """
    search = _Search(project, lock, choice)
    first = search.outcome([])
    if isinstance(first, Trial) and not first.next_build.open_errors:
        return first, []
    unreachable = {} if isinstance(first, Trial) else _unreachable(project, lock, choice)
    if not lock.pins or isinstance(search.unmoved, GuidebookError):
        # There are no old pins, or the site fails to assemble with them too, so
        # holding pins back cannot help.
        return search.trial(unreachable), list(unreachable.values())

    held = dict(unreachable)
    while search.fails(held) and (suspects := search.suspects(held)):
        held |= {name: search.reason(name, held) for name in suspects}
    # `held` has the pins that keep their old commit, but some of them may not have caused the errors. Try
    # moving each one on its own. Repeat until nothing changes, because moving one pin can make it safe to
    # move another.
    count = None
    while count != len(held):
        count = len(held)
        for name in sorted(held.keys() - unreachable.keys()):
            others = held.keys() - {name}
            if search.fails(others):
                held[name] = search.reason(name, others)
            else:
                del held[name]
    return search.trial(held), list(held.values())


class _Search:
    """Assembles the site with different sets of pins held at their old commits, and caches each result."""

    def __init__(self, project: Project, lock: Lock, choice: PinChoice) -> None:
        self._project = project
        self._lock = lock
        self._old = OldPins(project, lock)
        self._choice = choice
        self._outcomes: dict[PinChoice, Trial | GuidebookError] = {}

    @property
    def unmoved(self) -> Trial | GuidebookError:
        return self._tried(PinChoice())

    def outcome(self, held: Iterable[PinName]) -> Trial | GuidebookError:
        return self._tried(replace(self._choice, held=frozenset(held)))

    def trial(self, held: Iterable[PinName]) -> Trial:
        if isinstance(outcome := self.outcome(held), GuidebookError):
            raise outcome
        return outcome

    def fails(self, held: Iterable[PinName]) -> bool:
        outcome = self.outcome(held)
        return isinstance(outcome, GuidebookError) or bool(self._new_errors(outcome))

    def reason(self, name: PinName, held: Iterable[PinName]) -> HeldPin:
        source, version = name
        if isinstance(outcome := self.outcome(held), GuidebookError):
            return HeldPin(source=source, version=version, failure=str(outcome))
        return HeldPin(source=source, version=version, errors=self._new_errors(outcome), book=outcome.book)

    def suspects(self, held: Iterable[PinName]) -> set[PinName]:
        """Return the moved pins that most likely cause the errors.

        These are the moved pins with the same source and version as an error. If there are none, they are the
        moved pins with the same version as an error. If there are none of those either, return all moved
        pins.
        """
        choice, outcome = replace(self._choice, held=frozenset(held)), self.outcome(held)
        if isinstance(outcome, GuidebookError):
            names = {(pin.source, pin.version) for pin in self._lock.pins if pin.version != ANY_VERSION}
            names |= {(source, NEW_VERSIONS) for source, _ in names}
            return {name for name in names if choice.moves(*name)}
        changed = set(outcome.book.pins) ^ set(self._lock.pins)
        moved = {(pin.source, pin.version) for pin in changed if choice.moves(pin.source, pin.version)}
        errors = self._new_errors(outcome)
        places = {(each.origin.source, version) for each in errors for version in _versions(each, outcome)}
        versions = {version for _, version in places}
        return moved & places or {name for name in moved if name[1] in versions} or moved

    def _new_errors(self, trial: Trial) -> list[Finding]:
        """Return the errors that moving the pins causes, leaving out those that the site already had."""
        errors, catalog = trial.next_build.open_errors, trial.next_build.catalog
        known = self.unmoved.next_build.open_errors if errors and isinstance(self.unmoved, Trial) else []
        return not_in(known, errors, catalog)

    def _tried(self, choice: PinChoice) -> Trial | GuidebookError:
        if choice not in self._outcomes:
            try:
                self._outcomes[choice] = try_moving(self._project, self._old, choice)
            except GuidebookError as error:
                self._outcomes[choice] = error
        return self._outcomes[choice]


def _versions(finding: Finding, trial: Trial) -> set[str]:
    """Return the versions in which the finding occurs, under the names that the lock file's pins use."""
    catalog = trial.book.catalog
    editions = (each for each in catalog.editions if {str(each), each.version} & set(finding.editions))
    return {catalog.stored_name(each.version).rpartition(OF_SOURCE)[2] for each in editions}


def _unreachable(project: Project, lock: Lock, choice: PinChoice) -> dict[PinName, HeldPin]:
    held = {}
    for name in sorted({pin.source for pin in lock.pins} & {source for source, _ in choice.chosen}):
        try:
            _ = Source(name, project.options.sources[name], project.with_task(moving=choice), lock.pins).refs
        except GuidebookError as error:
            held[name, ANY_VERSION] = HeldPin(source=name, version=ANY_VERSION, failure=str(error))
    return held
