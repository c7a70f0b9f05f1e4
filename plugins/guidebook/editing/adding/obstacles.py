"""The reasons for which a copy stays on the site, though upstream has had all its lines."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from guidebook.book import Book
from guidebook.checks.baseline import not_in
from guidebook.editing.adding.carrying import Appearance, appearances
from guidebook.editing.adding.copies import Copy, file_key, file_on_disk
from guidebook.errors import GuidebookError
from guidebook.findings import Finding
from guidebook.sources.checkout import checkout_of
from guidebook.support.file_names import is_index_name, without_suffix


def undeletable(copies: list[Copy], book: Book) -> Iterator[tuple[Copy, str]]:
    """Yield the copies whose files must not be deleted, each with the reason."""
    files = {each: each.file for each in copies if each.file}
    checkouts = {folder: checkout_of(folder) for folder in {file.parent for file in files.values()}}
    links = _symlinks(book)
    for copy, file in files.items():
        checkout = checkouts[file.parent]
        if not checkout or not checkout.is_committed(file):
            yield copy, "it is not committed as it is, so git could not restore it"
        elif others := links.get(file, set()) - {file}:
            yield copy, f"{min(others).name} in {min(others).parent.name}/ is a symlink to it"
        elif file == file_on_disk(copy.guide):
            yield copy, "it is the very file that the source reads"


def _symlinks(book: Book) -> dict[Path, set[Path]]:
    """Map each file that a guide is read from to the paths by which it is read."""
    paths: dict[Path, set[Path]] = {}
    guides = (guide for some in book.catalog.sources.values() for each in some for guide in each.guides)
    for file in filter(None, set(map(file_on_disk, guides))):
        paths.setdefault(file.resolve(), set()).add(file)
    return paths


def harmful(
    copies: list[Copy], source: str, before: Book, after: Book, *, are_chosen: bool
) -> Iterator[tuple[Copy, str]]:
    """Yield the copies without which the site would lose something, each with what that is.

    For copies that a person has chosen, only a page that vanishes or stops being hidden counts.
    """
    now = appearances(after)
    for (edition, name), old in appearances(before).items():
        # The guide itself may move, to its copy's id.
        if old.page.guide.source.name == source:
            continue
        loss = _grave_loss(old, now.get((edition, name)), edition.version)
        if not (loss := loss or ("" if are_chosen else _other_loss(old, now[edition, name]))):
            continue
        of_page = [each for each in copies if each.page_id == name]
        of_version = [each for each in of_page if edition.version in each.versions]
        blamed = [each for each in of_page if each.key == file_key(old.page.guide)] or of_version or of_page
        if not blamed and (edition, name) not in now:
            raise GuidebookError(
                f"a guide would take the address /{old.page.address} from {old.page.guide.path}; "
                "choose another folder with --into"
            )
        yield from ((each, loss) for each in blamed)
    for finding in () if are_chosen else not_in(before.findings, after.findings, after.catalog):
        for copy in (each for each in copies if not finding.accepted and _is_about(finding, each)):
            yield copy, f"{finding.origin.path} needs it: {finding.message}"


def _grave_loss(old: Appearance, new: Appearance | None, version: str) -> str:
    if not new:
        return f"the source has no guide to take its place in {version}"
    was, now = old.page.guide, new.page.guide
    if (was.is_hidden and not now.is_hidden) or (now.is_in_sitemap and not was.is_in_sitemap):
        return "it is hidden from search engines, and its guide would not be"
    if was.language != now.language:
        return "its page would be in another language"
    return ""


def _other_loss(old: Appearance, new: Appearance) -> str:
    chapters = [each.page.place and each.page.place.chapter for each in (old, new)]
    if old.page.address != new.page.address:
        return f"its page would lose the address /{old.page.address}"
    if chapters[0] != chapters[1] or bool(old.label) != bool(new.label):
        return "its page would lose its place in the navigation, or gain one"
    if new.page.guide.source.options.search and not old.page.guide.source.options.search:
        return "it is left out of search, and its guide would not be"
    for what in ("title", "label", "description"):
        if getattr(old, what) not in ("", getattr(new, what)):
            return f'its page would lose the {what} "{getattr(old, what)}"'
    return ""


def _is_about(finding: Finding, copy: Copy) -> bool:
    """Whether a finding in one of the site's files names the copy, as a link to it or an include does."""
    if finding.origin.source == copy.guide.source.name or finding.code == "translation-stale":
        return False
    versions = {each.rpartition("/")[0] for each in finding.editions}
    if versions and versions.isdisjoint(copy.versions):
        return False
    folder, name = posixpath.split(without_suffix(copy.page.path))
    names = (posixpath.basename(folder) if is_index_name(name) else name, posixpath.basename(copy.page_id))
    text = unquote(f"{finding.subject} {finding.message}")
    return any(re.search(rf"(?i)(?<![\w-]){re.escape(each)}(?![\w-])", text) for each in names)
