"""Decide which files may be published. Links, images, includes and static files are all checked here."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

from guidebook import limits
from guidebook.reading.front_matter import split_page
from guidebook.reading.model import SourceVersion, Withheld
from guidebook.sources.code_files import code_patterns
from guidebook.sources.folder import FolderTree
from guidebook.sources.tree import Tree, below, enclosing_folders, is_below
from guidebook.support.file_names import HOST_DOT_NAMES, is_index_name, is_markdown, without_suffix
from guidebook.support.text import composed

# How a file would reach the site: copied for a link or an image, included in a page, or as a static file.
Route = Literal["link", "include", "static"]

DRAFT = Withheld("it is a draft", is_draft=True)
UNREADABLE = Withheld("it cannot be read, and so may be a draft", is_draft=True)
# File and folder names that start with a dot but are not private. GitHub, GitLab and some editors keep pages'
# images in these folders.
_PUBLIC_DOT_NAMES = (*HOST_DOT_NAMES, ".github", ".gitlab", ".gitbook", ".attachments", ".vuepress")
_BACKUP = re.compile(r"(?i)(.*?)(?:[._-](?:bak|backup|orig|rej|old|save|tmp|\d++)|(?:\.~\d++)?~|-e)")
# Matches a file name with more text after a Markdown extension, such as `plan.md.2` or `plan.mde`.
_AFTER_PAGE = re.compile(r"(?i)(.*?\.(?:mdx|md|markdown))[^/]+")
_NO = ("false", "no", "off", "0")


def is_switched_on(value: object) -> bool:
    """Whether a key such as `draft` is on. Any value that is not clearly false counts as true."""
    return str(value).strip().lower() not in (*_NO, "none", "")


def draft_rule(meta: dict[str, Any]) -> Withheld | None:
    """Withhold a page whose front matter says `draft: true` or `published: false`."""
    is_draft = is_switched_on(meta.get("draft")) or str(meta.get("published")).lower() in _NO
    return DRAFT if is_draft else None


def with_inherited(own: dict[str, Any], inherited: dict[str, Any]) -> dict[str, Any]:
    """Merge a page's front matter over the values that it inherits from its folders.

    An inherited value that hides the page is overridden only by a value of the same type. For example,
    `draft: false` overrides `draft: true`, but an empty `draft:` does not.
    """
    values = dict(inherited)
    for key, value in own.items():
        earlier = values.get(key)
        if isinstance(earlier, dict) and isinstance(value, dict):
            values[key] = with_inherited(value, earlier)
        elif type(earlier) is type(value) or not _hides(key, earlier):
            values[key] = value
    return values


def _hides(key: str, value: object) -> bool:
    return bool(draft_rule({key: value})) if key == "published" else is_switched_on(value)


def private_reason(tree: Tree, path: str, folders: Iterable[str] = (), route: Route = "link") -> str | None:
    """Return why a file is private, or None if it is not.

    A file is private if git ignores it, or if a name in its path starts with a dot. For a symlink, the target
    is checked too.

    `folders` lists the folders that the user configured. A file does not become private just because one of
    those is ignored or starts with a dot.
    """
    allowed = HOST_DOT_NAMES if route == "static" else _PUBLIC_DOT_NAMES
    for each in dict.fromkeys([path, tree.locate(path) or path]):
        folder = max((folder for folder in folders if is_below(each, folder)), key=len, default="")
        if any(name.startswith(".") and name not in allowed for name in below(each, folder).split("/")):
            return "it is a hidden file"
        if tree.is_ignored(each) and not (folder and tree.is_ignored(f"{folder}/")):
            return "git ignores it"
    return None


def _backed_up(path: str) -> list[str]:
    """Return the files that this one may be a backup of, by its name. Emacs writes `#plan.md#`."""
    folder, name = posixpath.split(path)
    name = name[1:-1] if name.startswith("#") and name.endswith("#") else name
    found = (pattern.fullmatch(name) for pattern in (_BACKUP, _AFTER_PAGE))
    # Add `.md` if no extension is left, since `plan.bak` may be a backup of `plan.md`.
    names = [name, *(each[1] if "." in each[1] else f"{each[1]}.md" for each in found if each)]
    return [original for each in names if (original := posixpath.join(folder, each)) != path]


def _real_name(tree: Tree, path: str) -> str:
    """Return a canonical name for a file, whichever symlink or local source it is reached through."""
    if isinstance(tree, FolderTree):
        return composed(os.path.realpath(tree.root / path.replace("\0", "")))
    return composed(f"{tree.identity}/{tree.locate(path) or path}")


class Withholding:
    """Decides whether a source's file may be published, as a linked file, an include or a static file."""

    def __init__(self, sources: Iterable[SourceVersion]) -> None:
        self._withheld: dict[tuple[str, str], Withheld] = {}
        self._folders: dict[str, set[str]] = defaultdict(set)
        self._page_folders: dict[str, set[str]] = defaultdict(set)
        self._code: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        # The paths of the published pages and of all their parent folders, each paired with its tree's
        # identity.
        self._published: set[tuple[str, str]] = set()
        self._converted: set[str] = set()
        for source in dict.fromkeys(sources):
            self._converted.update(_real_name(source.tree, path) for path in source.converted_files)
            tree = source.tree.identity
            self._withheld |= {(tree, path): each for path, each in source.withheld.items()}
            self._folders[tree].update(source.folders)
            if source.options.code:
                self._code[tree].add(source.options.code)
            if not source.static_files:
                self._page_folders[tree].update(source.folders, source.other_page_folders)
            folders = {posixpath.dirname(guide.path) for guide in source.guides}
            self._published.update((tree, each) for folder in folders for each in enclosing_folders(folder))
            self._published.update((tree, guide.path) for guide in source.guides)
        self._draft_folders: dict[tuple[str, str], bool] = {}
        self._reasons: dict[tuple[Tree, str, Route], str | None] = {}

    def reason(self, tree: Tree, path: str, route: Route) -> str | None:
        """Return why the file must not reach the site by this route, or None if it may."""
        if (tree, path, route) not in self._reasons:
            self._reasons[tree, path, route] = self._reason(tree, path, route)
        return self._reasons[tree, path, route]

    def is_withheld(self, tree: Tree, path: str) -> bool:
        """Whether a rule, such as `exclude` or `draft: true`, keeps the file off the site.

        A file that merely lies outside the source's folders of pages does not count as withheld.
        """
        if (tree.identity, path) in self._withheld:
            return True
        return not self.is_converted(tree, path) and bool(self.reason(tree, path, "include"))

    def is_converted(self, tree: Tree, path: str) -> bool:
        """Whether an extension converts the file to a page.

        The file itself is not published, since it may contain things that the page does not show.
        """
        return bool(self._converted) and _real_name(tree, path) in self._converted

    def _reason(self, tree: Tree, path: str, route: Route) -> str | None:
        if reason := private_reason(tree, path, self._folders[tree.identity], route):
            return reason
        if reason := self.draft_reason(tree, path):
            return reason
        if self.is_converted(tree, path):
            withheld = self._withheld.get((tree.identity, path))
            return withheld.reason if withheld else "it is the source of a page"
        if any(self.is_converted(tree, each) for each in _backed_up(path)):
            return "it is a backup of the source of a page"
        for patterns in map(code_patterns, self._code[tree.identity]):
            if patterns.matches(path) or patterns.matches(tree.locate(path) or path):
                return "the option `code` names it"
        if route == "include":
            return None
        for each in dict.fromkeys([path, tree.locate(path) or path]):
            if withheld := self._withheld.get((tree.identity, each)):
                return withheld.reason
            is_among_pages = any(is_below(each, folder) for folder in self._page_folders[tree.identity])
            if route == "link" and is_markdown(each) and is_among_pages:
                is_published = (tree.identity, each) in self._published
                return "a page is no image" if is_published else "it is a page that this site leaves out"
        return None

    def draft_reason(self, tree: Tree, path: str) -> str | None:
        """Return a reason if the file is a draft, a backup of one, or in a draft's folder. Otherwise None."""
        for each in dict.fromkeys([path, tree.locate(path) or path]):
            if (tree.identity, each) in self._published:
                continue
            if withheld := self._as_draft(tree, each):
                return withheld.reason
            if any(self._as_draft(tree, original) for original in _backed_up(each)):
                return "it is an editor's or git's backup of a draft"
            if any(self._is_draft_folder(tree, folder) for folder in enclosing_folders(each)[1:-1]):
                return "it is in the folder of a draft"
        return None

    def _is_draft_folder(self, tree: Tree, folder: str) -> bool:
        """Whether the folder has a draft as its index, and no published page."""
        key = (tree.identity, folder)
        if key not in self._draft_folders:
            names = [] if key in self._published else filter(is_markdown, tree.entries(folder))
            indexes = (f"{folder}/{name}" for name in names if is_index_name(without_suffix(name)))
            self._draft_folders[key] = any(self._as_draft(tree, path) for path in indexes)
        return self._draft_folders[key]

    def _as_draft(self, tree: Tree, path: str) -> Withheld | None:
        withheld = self._withheld.get((tree.identity, path))
        if is_markdown(path) and not (withheld and withheld.is_draft) and tree.is_file(path):
            page = split_page(tree.read(path, limits.PAGE_BYTES + 1))
            withheld = UNREADABLE if page.error else draft_rule(page.meta)
        return withheld if withheld and withheld.is_draft else None
