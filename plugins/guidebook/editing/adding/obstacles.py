"""Reasons to keep a copy even though all its lines come from upstream."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct

from guidebook.book import Book
from guidebook.checks.baseline import open_since
from guidebook.editing.adding.carrying import Appearance, appearances
from guidebook.editing.adding.copies import Copy, file_key, file_on_disk, other_pages
from guidebook.editing.adding.own_lines import idle_keys
from guidebook.editing.adding.shown_content import hidden_by, joins_search, lost_content, lost_marker
from guidebook.errors import GuidebookError
from guidebook.findings import Finding
from guidebook.sources.checkout import checkout_of
from guidebook.sources.tree import is_below
from guidebook.support.file_names import is_index_name, without_suffix
from guidebook.support.values import sequence

# Matches an include directive of any known tool, and captures its path.
_INCLUDE = re.compile(
    r"""(?mi)(?:(?:8<-*+|include[\w-]*+|readfile|\{!)[^\n"'()]{0,20}?["' ]|^[ \t]*+)"""
    r"([\w./-]{1,200}\.mdx?)\b"
)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|#\n]{0,200}/)?([^\[\]|#/\n]{1,200}?)(?:\.md)?[|#\]]")


class Loss(Struct, frozen=True):
    """Something that the site would lose if a copy were replaced with its guide."""

    copy: Copy
    reason: str
    # Whether the copy stays even if the user asked to delete it.
    is_grave: bool = False
    # Whether the guide shows text that the copy hid.
    reveals_text: bool = False
    # Whether the copy's page had a link, an image or a text that the guide's page lacks.
    is_of_content: bool = False


def undeletable(copies: list[Copy], book: Book) -> Iterator[tuple[Copy, str]]:
    """Yield the copies whose files must not be deleted, each with the reason."""
    files = {each: each.file for each in copies if each.file}
    checkouts = {folder: checkout_of(folder) for folder in {file.parent for file in files.values()}}
    links = _symlinks(book)
    guides = dict.fromkeys(page.guide for page in book.links)
    included = {(path.lstrip("./"), each.path) for each in guides for path in _INCLUDE.findall(each.body)}
    config = book.project.config_file.name
    included |= {(path.lstrip("./"), f"`auto_append` in {config}") for path in _appended_files(book)}
    for copy, file in files.items():
        checkout = checkouts[file.parent]
        if not checkout or not checkout.is_committed(file):
            yield copy, "it is not committed as it is, so git could not restore it"
        elif others := links.get(file, set()) - {file}:
            yield copy, f"{min(others).name} in {min(others).parent.name}/ is a symlink to it"
        elif users := [user for path, user in included if file.as_posix().endswith(f"/{path}")]:
            yield copy, f"{min(users)} includes it"
        elif file == file_on_disk(copy.guide):
            yield copy, "it is the very file that the source reads"


def _appended_files(book: Book) -> Iterator[str]:
    """Yield the files that a Markdown extension of the site appends to every page."""
    for extension in book.project.markdown.extensions("") if book.project.markdown else ():
        yield from map(str, sequence(extension.getConfig("auto_append", [])))


def _symlinks(book: Book) -> dict[Path, set[Path]]:
    """Map each guide's real file to all the paths, including symlinks, through which it is read."""
    paths: dict[Path, set[Path]] = {}
    guides = (guide for each in book.catalog.all_sources for guide in each.guides)
    for file in filter(None, set(map(file_on_disk, guides))):
        paths.setdefault(file.resolve(), set()).add(file)
    return paths


def losses(copies: list[Copy], source: str, before: Book, after: Book) -> Iterator[Loss]:
    """Yield what the site would lose without these copies."""
    then, now = appearances(before), appearances(after)
    for (edition, name), old in then.items():
        # Skip the source's guides. A guide loses its page id on purpose when it takes its copy's id.
        if old.page.guide.source.name == source:
            continue
        new, of_page = now.get((edition, name)), [each for each in copies if each.page_id == name]
        if not new and not of_page:
            raise GuidebookError(
                f"a guide would take the address /{old.page.address} from {old.page.guide.path}; "
                "choose another folder with --into"
            )
        of_file = [each for each in of_page if each.key == file_key(old.page.guide)]
        for copy in of_file or [each for each in of_page if edition.version in each.versions] or of_page:
            if grave := _grave_loss(copy, old, new, edition.version):
                yield Loss(copy, grave, is_grave=True)
            elif new:
                yield from _page_losses(copy, old, new, before, after)
    yield from _lost_redirects(copies, before, after)
    yield from _keys_that_plugins_read(copies, before)
    yield from _wiki_links(copies, before)
    yield from _uncovered_files(copies, source, before, after)
    for finding in open_since(before.findings, after.findings, after.catalog):
        for copy in (each for each in copies if _is_about(finding, each)):
            yield Loss(copy, f"{finding.origin.path} needs it: {finding.message}")


def _page_losses(copy: Copy, old: Appearance, new: Appearance, before: Book, after: Book) -> Iterator[Loss]:
    """Yield what readers would lose if the guide's page `new` replaced the copy's page `old`."""
    address = old.page.address
    if address != new.page.address and after.catalog.page_at(address):
        yield Loss(copy, f"its address /{address} would lead to another page", is_grave=True)
    is_compared = file_key(old.page.guide) != file_key(new.page.guide) and old.page in before.links
    yield from (Loss(copy, reason) for reason in _other_losses(old, new))
    if reason := lost_content(old.page, new.page, before, after) if is_compared else "":
        yield Loss(copy, reason, is_of_content=True)
    # A title that is carried over takes the place of the guide's first heading.
    heading = after.articles[new.page.guide].title if is_compared else None
    sections = [each.text for each in before.articles[old.page.guide].headings[1:]] if is_compared else []
    if heading != new.title and heading in sections:
        yield Loss(copy, f'its title would take the place of the heading "{heading}"')
    if is_compared and joins_search(old.page, new.page, before, after):
        yield Loss(copy, "it keeps text out of search, and its guide would not")
    if marker := lost_marker(old.page, new.page, before, after) if is_compared else "":
        yield Loss(
            copy, f'a plugin, hook or style may hide text by "{marker}", which its guide\'s page would lack'
        )
    for text in hidden_by(old.page, before, new.page, after) if is_compared else ():
        yield Loss(copy, f"its guide would show text that it hides: {text}", reveals_text=True)


def _lost_redirects(copies: list[Copy], before: Book, after: Book) -> Iterator[Loss]:
    """Yield a loss for each address that redirected to a copy's page, and would lead nowhere."""
    for key, each in before.redirects.by_key.items():
        if each.permanent and key not in after.redirects.by_key and not after.catalog.page_at(key):
            page = before.catalog.page_at(each.target)
            for copy in (copy for copy in copies if page and page.id == copy.page_id):
                yield Loss(copy, f"{each.source} would no longer redirect to its page")


def _wiki_links(copies: list[Copy], before: Book) -> Iterator[Loss]:
    """Yield a loss for each `[[name]]` link to a copy. A plugin resolves those among the files on disk."""
    pages = (page.guide for page in before.links if page.guide.source.is_own and before.project.plugin_files)
    linking = {name.lower(): each.path for each in pages for name in _WIKI_LINK.findall(each.body)}
    for copy in copies:
        if path := linking.get(name := posixpath.basename(without_suffix(copy.page.path)).lower()):
            yield Loss(copy, f"{path} links to it as [[{name}]], which a plugin may no longer resolve")


def _keys_that_plugins_read(copies: list[Copy], before: Book) -> Iterator[Loss]:
    """Yield a reason to keep a copy for each of its front matter keys that a plugin or hook may depend on.

    The upstream guide that would replace the copy lacks these keys, so the plugin would no longer find them.
    A plugin or hook is assumed to depend on a key if its source code has the key in quotes.
    """
    code = b"".join(file.read_bytes() for file in before.project.plugin_files)
    for copy in copies:
        for key in idle_keys(copy.page, copy.guide):
            if f'"{key}"'.encode() in code or f"'{key}'".encode() in code:
                yield Loss(
                    copy, f"a plugin or hook may read its front matter key `{key}`, which its guide lacks"
                )


def _uncovered_files(copies: list[Copy], source: str, before: Book, after: Book) -> Iterator[Loss]:
    """Yield a loss for each copy whose deletion would turn other files into published pages.

    For example, deleting the index of a page bundle publishes the bundle's other Markdown files.
    """
    known = set(map(file_key, other_pages(before, source)))
    for page in (each for each in other_pages(after, source) if file_key(each) not in known):
        for copy in (each for each in copies if each.page.route.is_index and each.key[0] == page.source.name):
            if is_below(page.path, posixpath.dirname(copy.page.path)):
                yield Loss(copy, f"without it, {page.path} would be published", is_grave=True)


def _grave_loss(copy: Copy, old: Appearance, new: Appearance | None, version: str) -> str:
    if not new:
        return f"the source has no guide to take its place in {version}"
    was, now = old.page.guide, new.page.guide
    if (was.visibility.is_hidden and not now.visibility.is_hidden) or (
        now.visibility.is_in_sitemap and not was.visibility.is_in_sitemap
    ):
        return "it is hidden from search engines, and its guide would not be"
    if was.language != now.language and not copy.is_untranslated:
        return "its page would be in another language"
    return ""


def _other_losses(old: Appearance, new: Appearance) -> Iterator[str]:
    chapters = [each.page.place and each.page.place.chapter for each in (old, new)]
    if old.page.address != new.page.address:
        yield f"its page would lose the address /{old.page.address}"
    if bool(old.label) != bool(new.label):
        yield f"its page would {'leave' if old.label else 'enter'} the navigation"
    if chapters[0] is not None and chapters[1] is None and new.label:
        yield "its page would open one of upstream's chapters"
    elif chapters[0] != chapters[1]:
        yield f'its page would leave its chapter for "{chapters[1] or "/"}"'
    if new.page.guide.source.options.search and not old.page.guide.source.options.search:
        yield "it is left out of search, and its guide would not be"
    for what in ("title", "label", "description"):
        if getattr(old, what).strip() not in ("", getattr(new, what).strip()):
            yield f'its page would lose the {what} "{getattr(old, what)}"'


def _is_about(finding: Finding, copy: Copy) -> bool:
    """Whether a finding refers to the copy, for example by reporting a broken link to the copy."""
    if finding.origin.source == copy.guide.source.name or finding.code == "translation-stale":
        return False
    versions = set(finding.versions)
    if versions and versions.isdisjoint(copy.versions):
        return False
    folder, name = posixpath.split(without_suffix(copy.page.path))
    # A sidebar may name the copy by the `id` in its front matter.
    names = {name, posixpath.basename(copy.page_id), str(copy.page.meta.get("id") or name)}
    if is_index_name(name):
        names = {f"{posixpath.basename(folder)}{end}" for end in ("", f"/{name}")}
    # Match the name only as the last segment of a path.
    pattern = rf"(?i)(?<![\w-])({'|'.join(map(re.escape, names))})(\.mdx?|/)?(?![\w./-])"
    return bool(re.search(pattern, unquote(f"{finding.subject} {finding.message}")))
