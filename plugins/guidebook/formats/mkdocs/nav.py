"""Convert MkDocs' `nav` into a navigation `Outline`.

This also supports literate-nav's wildcards, and the per-folder files of awesome-nav and awesome-pages.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from guidebook.findings import Finding, Origin
from guidebook.formats.mkdocs.config import Site
from guidebook.reading.model import ChapterHint, Guide, LinkHint, Outline, Place
from guidebook.reading.reader import Reader
from guidebook.sources.tree import enclosing_folders, join
from guidebook.support.data import load_yaml
from guidebook.support.file_names import is_index_name, is_markdown, without_suffix
from guidebook.support.text import humanize, slug
from guidebook.support.values import mapping, sequence, text_of

# The plugins that take the navigation from a file in each folder, each with that file's default name.
_FOLDER_FILES = (("awesome-nav", ".nav.yml"), ("awesome-pages", ".pages"))
_HONOURED = ("nav", "arrange", "title", "hide", "append_unmatched")


def read_outline(reader: Reader, site: Site, guides: list[Guide]) -> Outline:
    plugins = site.listed("plugins")
    names = (
        text_of(plugins[each].get("filename")) or usual for each, usual in _FOLDER_FILES if each in plugins
    )
    expander = _Expander(reader, site, guides, next(names, ""))
    # Before MkDocs 1.0, `nav` was called `pages`.
    written = sequence(site.config.get("nav") or site.config.get("pages"))
    if expander.file_name and (not written or "awesome-nav" in plugins):
        written = _entries(expander.settings(""))
    # After expansion, `nav` contains only pages, links and sections, as in plain MkDocs.
    nav = expander.expand(written, "")
    outline = Outline(complete=bool(nav))
    _add_nav(outline, nav, "", {guide.id: guide for guide in guides})
    for target in _targets(nav) if site.file and not reader.request.is_docs_dir else ():
        if "://" not in target and not (is_markdown(target) and _exists(reader, site, target)):
            origin = Origin(reader.tree.source, site.file, reader.line_with(site.file, target))
            message = f'`nav` lists "{target}", which is no page'
            outline.wanted[_page_id(target)] = Finding("broken-link", message, origin, subject=target)
    return outline


def _exists(reader: Reader, site: Site, target: str) -> bool:
    """Whether a page exists, as `page.md`, `page.en.md` or `en/page.md`."""
    names = (target, f"{without_suffix(target)}.{reader.languages[0]}.md", join(reader.languages[0], target))
    return any(reader.tree.is_file(join(site.folder, each)) for each in names)


def _add_nav(outline: Outline, items: list[Any], chapter: str, guides: Mapping[str, Guide]) -> None:
    for position, item in enumerate(items, 1):
        title, target = next(iter(item.items())) if isinstance(item, dict) and item else (None, item)
        place = Place(chapter, position, labels={"": label} if (label := text_of(title)) else {})
        if isinstance(target, list):
            section = join(chapter, slug(label or "") or str(position))
            first = guides.get(without_suffix(str(target[0]))) if target else None
            index = first.id if first and first.route.is_index else None
            outline.chapters[section] = ChapterHint(place, index)
            _add_nav(outline, target[1:] if index else target, section, guides)
        elif "://" in str(target):
            outline.links.append(LinkHint(place, str(target)))
        else:
            # Record the page's position even if this source lacks the page, since another source may provide
            # it.
            outline.places.setdefault(_page_id(str(target)), place)


def _page_id(target: str) -> str:
    """Return the page id for a `nav` entry, which may name a converted file such as `a.ipynb`."""
    path = join(target)
    return path if path.lower().endswith(".html") else posixpath.splitext(path)[0]


class _Expander:
    def __init__(self, reader: Reader, site: Site, guides: list[Guide], file_name: str) -> None:
        self.file_name = file_name
        self._reader = reader
        self._root = site.folder
        # Each folder's pages, as `name.md`, and its subfolders.
        self._children: dict[str, set[str]] = defaultdict(set)
        for guide in guides:
            for path in enclosing_folders(f"{guide.id}.md")[:-1]:
                self._children[posixpath.dirname(path)].add(path)
        # The paths that entries name explicitly. Wildcards skip them.
        self._named: set[str] = set()
        self._expanded = {""}

    def settings(self, folder: str) -> dict[str, Any]:
        file = join(self._root, folder, self.file_name)
        if not self.file_name or not self._reader.tree.is_file(file):
            return {}
        settings = mapping(self._reader.load(file, load_yaml))
        for key in (str(each) for each in settings if each not in _HONOURED):
            self._reader.ignore(key, file, key)
        return settings

    def expand(self, items: list[Any], folder: str) -> list[Any]:
        """Expand the wildcards and folders in `nav` entries whose paths are relative to `folder`."""
        self._named.update(join(folder, each) for each in _targets(items))
        return [each for item in items for each in self._item(*_split(item), folder)]

    def _item(self, title: object, target: object, folder: str) -> Iterator[Any]:
        if isinstance(target, list):
            yield {title: self.expand(target, folder)}
            return
        # awesome-pages writes "all the rest" as `...`, with an optional `| pattern`.
        written = str(target)
        written = written.partition("|")[2].strip() or "*" if written.startswith("...") else written
        path = written if "://" in written else join(folder, written)
        if path in self._children:
            yield from self._section(title, path)
        elif "*" in path and "://" not in path:
            found = [each for match in self._matches(path) for each in self._item(None, match, "")]
            yield from [{title: found}] if title and found else found
        else:
            yield {title: path} if title else path

    def _matches(self, pattern: str) -> list[str]:
        """Return what a pattern matches: the index, the other pages, and then the folders."""
        parent = posixpath.dirname(pattern.partition("*")[0])
        name = pattern.removeprefix(parent).lstrip("/").removesuffix("/*").replace("**/", "")
        found = [
            each
            for each in self._children.get(parent, ())
            if each not in self._named
            and (fnmatchcase(posixpath.basename(each), name) or ("**" in pattern and not is_markdown(each)))
        ]
        self._named.update(found)
        return sorted(
            found, key=lambda each: (not is_index_name(without_suffix(each)), not is_markdown(each), each)
        )

    def _section(self, title: object, folder: str) -> Iterator[Any]:
        if folder not in self._expanded:
            self._expanded.add(folder)
            if (settings := self.settings(folder)).get("hide") is not True:
                label = title or text_of(settings.get("title")) or humanize(posixpath.basename(folder))
                yield {label: self.expand(_entries(settings), folder)}


def _entries(settings: dict[str, Any]) -> list[Any]:
    """Return a folder's entries, with a wildcard added if unnamed pages are to be listed too."""
    listed = sequence(settings.get("nav") or settings.get("arrange"))
    return [*listed, "*"] if settings.get("append_unmatched") or not settings.get("nav") else listed


def _split(item: object) -> tuple[object, object]:
    """Return an entry's title, if it has one, and its target."""
    title, target = next(iter(item.items())) if isinstance(item, dict) and item else (None, item)
    return (None, target) if title == "glob" else (title, target)


def _targets(items: list[Any]) -> Iterator[str]:
    for _, target in map(_split, items):
        yield from _targets(target) if isinstance(target, list) else [str(target)]
