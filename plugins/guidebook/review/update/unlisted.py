"""Keep unlisted pages out of an update's report, which can be public."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import File, GuidePage, address_key, is_unlisted
from guidebook.findings import Finding, Origin
from guidebook.reading.paths import path_of
from guidebook.reading.withholding import UNREADABLE
from guidebook.sources.history import Commit
from guidebook.stored.lock import Lock
from guidebook.support.file_names import is_index_name, without_suffix

# A source's name, and a path in it.
_File = tuple[str, str]


class Unlisted:
    """The pages that are unlisted before or after an update, and everything that could reveal them."""

    def __init__(self, books: list[Book], old: Lock) -> None:
        records = [each for each in old.addresses if each.is_unlisted]
        pages = [(book, page) for book in books for page in book.links]
        self._files = {file for book in books for file in _unlisted_files(book)}
        self._ids = {each.id for each in records if not each.moved_to}
        self._ids |= {page.id for _, page in pages if is_unlisted(page)}
        secret = [(book, page) for book, page in pages if self.has(page)]
        # Also hide the images and included files that only unlisted pages use, since
        # they would reveal those pages.
        if parts := {file for book, page in secret for file in files_of(book, page)}:
            public = (file for book, page in pages if not self.has(page) for file in files_of(book, page))
            self._files |= parts.difference(public)
        names = {*self._ids, *(without_suffix(path) for _, path in self._files)}
        names |= {address_key(page.address) for _, page in secret}
        names |= {name for each in records for name in (each.id, address_key(each.address))}
        titles = {book.articles.title(page.guide) for book, page in secret} | {each.title for each in records}
        stems = _any_of(map(_stem, names))
        # In a message, match a page's name only where it looks like a path, as in `/plans` or `plans.md`. The
        # bare name is often an ordinary word.
        self._in_message = re.compile(rf'(?i)(?<=[/"]){stems}(?![\w-])|(?<![\w-]){stems}(?=[/#:]|\.\w)')
        self._in_prose = re.compile(rf"(?i)(?<![a-z0-9])(?:{stems}|{_any_of(titles)})(?![a-z0-9])")

    def has(self, page: GuidePage) -> bool:
        return page.id in self._ids or (page.guide.source.name, page.guide.path) in self._files

    def is_named_in(self, message: str) -> bool:
        return bool(self._in_message.search(message))

    def is_touched_by(self, source: str, commit: Commit) -> bool:
        has_file = any((source, path) in self._files for path in commit.paths)
        return has_file or bool(self._in_prose.search(commit.summary))

    def without_names(self, finding: Finding, after: str = "") -> Finding:
        """Return the finding without the parts that name an unlisted page.

        The new message tells the user how to see the details. If the finding appears only once some command
        has run, such as `guidebook update pump`, pass that command as `after`.
        """
        origin = finding.origin
        if (origin.source, origin.path) in self._files:
            origin = Origin(origin.source, "", 0)
        elif not self.is_named_in(finding.message):
            return replace(finding, hint="") if self._in_prose.search(finding.hint) else finding
        first = f"after `{after}`, " if after else ""
        message = f"an unlisted page is concerned; {first}`guidebook check --code {finding.code}` names it"
        return replace(finding, message=message, hint="", origin=origin)


def files_of(book: Book, page: GuidePage) -> Iterator[_File]:
    """Yield the files that a page is made from."""
    guide, source = page.guide, page.guide.source
    yield source.name, guide.path
    yield source.name, source.tree.locate(guide.path) or guide.path
    yield from ((source.name, path_of(guide, name)) for name in guide.includes)
    for each in book.links[page].all_destinations:
        if isinstance(each.target, File):
            yield each.target.tree.source, each.target.path
    yield from ((each.origin.source, each.origin.path) for each in book.links[page].findings)


def _unlisted_files(book: Book) -> Iterator[_File]:
    """Yield the unlisted files, including any that have no page, for example after an address conflict."""
    for source in book.catalog.all_sources:
        yield from ((source.name, guide.path) for guide in source.guides if guide.is_unlisted)
        for path, why in source.withheld.items():
            if why.reason == UNREADABLE.reason and "unlisted" in source.tree.text(path).lower():
                yield source.name, path


def _stem(name: str) -> str:
    """Return the name that every link to the page contains: `b` for both `a/b` and `a/b/index`."""
    folder, file = posixpath.split(name)
    return posixpath.basename(folder) if is_index_name(file.partition(".")[0]) else file


def _any_of(names: Iterable[str]) -> str:
    """Return a regex that matches any of the names. For `a-b`, it also matches `a_b`, `a b` and `a%20b`."""
    patterns = {r"(?:[-_ ]|%20)".join(map(re.escape, re.split("[-_ ]", name))) for name in names if name}
    return f"(?:{'|'.join(sorted(patterns))})" if patterns else "(?!)"
