"""Find the pins (commits recorded in the lock file) that an update changes, and whether the site changes."""

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.compose.editions import composer
from guidebook.errors import GuidebookError
from guidebook.findings import Finding
from guidebook.publish.manifest import manifest_of
from guidebook.sources.history import Commit
from guidebook.sources.tree import Tree
from guidebook.stored.lock import Pin
from guidebook.support.cache import key_of


class MovedPin(Struct, frozen=True):
    source: str
    old: str
    new: str
    # The commits from `old` to `new`. None if `old` is not an ancestor of `new`, as after a force-push.
    commits: list[Commit] | None
    # Why the history could not be fetched, or "". If it is set, `commits` is None.
    failure: str = ""


class HeldPin(Struct, frozen=True, kw_only=True):
    """A source version that `update --hold-back` kept at its old commit, since the new commit would fail."""

    source: str
    version: str
    # The errors that moving the pin would cause, and the site in which they occur.
    errors: list[Finding] = []
    book: Book | None = None
    # The error message, if the site cannot be assembled at all with the pin moved.
    failure: str = ""


def moved_pins(book: Book, old_pins: tuple[Pin, ...]) -> list[MovedPin]:
    before = {(pin.source, pin.version): pin.commit for pin in old_pins}
    trees = {(each.name, each.tree.identity): each.tree for each in book.catalog.all_sources}
    return [
        _moved(pin, old, trees.get((pin.source, pin.commit)))
        for pin in book.pins
        if (old := before.get((pin.source, pin.version))) and pin.commit and old != pin.commit
    ]


def can_keep_pins(old: Book, new: Book, moved: list[MovedPin]) -> bool:
    """Whether the lock file can keep its old commits.

    It can if those commits are still on their branches, and build the same site as the new commits.
    """

    def refs(book: Book) -> set[tuple[str, ...]]:
        return {(pin.source, pin.version, pin.repo, pin.wanted, pin.ref) for pin in book.pins}

    # Also compare upstream's files as they are before the site's patches (corrections) are applied. If
    # upstream merges such a patch, the site looks the same. The pin must still move, so that later patches
    # are written against upstream's new text.
    def uncorrected(book: Book) -> list[dict[str, bytes]]:
        return [each.tree.originals for each in book.catalog.all_sources]

    return (
        all(each.commits is not None for each in moved)
        and refs(old) == refs(new)
        and uncorrected(old) == uncorrected(new)
        and _site_digest(old) == _site_digest(new)
    )


def _moved(pin: Pin, old: str, tree: Tree | None) -> MovedPin:
    try:
        history = tree.history(may_fetch=True) if tree else None
    except GuidebookError as error:
        return MovedPin(pin.source, old, pin.commit, None, str(error))
    return MovedPin(pin.source, old, pin.commit, history.commits_since(old) if history else None)


def _site_digest(book: Book) -> str:
    """Return a digest of all that a build of the book publishes or reports."""
    editions = [key_of(edition) for edition in map(composer(book), book.editions)]
    headers = [each.tree.read(each.path) for each in book.catalog.headers]
    rules = [rule for _, rule in book.catalog.rules]
    # Leave out `errors`, whose URLs contain the commit id and so would differ after every update. The
    # manifest's `findings` field still covers those errors.
    return key_of(editions, replace(manifest_of(book), errors=[]), book.media.contents, headers, rules)
