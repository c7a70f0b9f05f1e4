"""Find the date of each page's last change in git's history, for the lock file. Builds read it there."""

from collections.abc import Iterator
from datetime import UTC, datetime

from guidebook.book import Book
from guidebook.compose.dates import text_key
from guidebook.links.front_matter import parts_of_page
from guidebook.reading.front_matter import split_page
from guidebook.reading.model import Guide
from guidebook.stored.lock import LastChange, Lock
from guidebook.support.file_names import is_markdown
from guidebook.support.text import counted
from guidebook.translations.past import Past


def last_changes(book: Book) -> Iterator[LastChange]:
    """Yield the date of each page's last change.

    A page with uncommitted changes gets today's date. A page without git history is skipped.
    """
    if not book.project.options.last_changed:
        return
    guides = _dated_guides(book)
    yield from (each for each in book.lock.changes if guides.pop(each.text, None))
    past = Past(guides.values(), is_thorough=book.project.task.reads_history)
    in_files = (
        each for each in guides.values() if each.is_whole_file or each.path in each.source.converted_files
    )
    newest = {guide: revisions[-1] for guide in in_files if (revisions := past.file_revisions(guide))}
    past.load((guide, revision.blob) for guide, revision in newest.items())
    shallow = past.shallow_trees()
    for key, guide in guides.items():
        tree, revision = guide.source.tree, newest.get(guide)
        committed = past.text(revision.blob) if revision else None
        if revision and committed and committed.digests.body == _body_digest(guide):
            if revision.order > (tree.identity in shallow):
                yield LastChange(key, datetime.fromtimestamp(revision.time, UTC).date())
        elif committed or (not revision and past.has_history(guide)):
            yield LastChange(key, datetime.now(UTC).date())


def _body_digest(guide: Guide) -> str:
    """Return the digest of the guide's body as its file has it, before any conversion to Markdown."""
    page = guide if is_markdown(guide.path) else split_page(guide.source.tree.read(guide.path))
    return page.digests.body


def _dated_guides(book: Book) -> dict[str, Guide]:
    guides = (page.guide for page in book.links if not page.guide.post and not parts_of_page(page))
    return {text_key(guide): guide for guide in guides}


def undated(book: Book, lock: Lock) -> list[str]:
    """Return a message if the date of some pages' last change is unknown."""
    dated = {each.text for each in lock.changes}
    count = len(_dated_guides(book).keys() - dated)
    cause = "git's history is not at hand; run `guidebook update` in a whole clone"
    message = f"the last change of {counted(count, 'page')} is not known, as {cause}"
    return [message] if book.project.options.last_changed and count else []
