"""A MkDocs site's pages, and their order."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from guidebook.data import load_yaml
from guidebook.file_names import without_suffix
from guidebook.formats.model import (
    ChapterHint,
    Guide,
    LinkHint,
    LinkRules,
    Outline,
    Place,
    Request,
    SourceVersion,
)
from guidebook.formats.reader import Reader
from guidebook.formats.redirects_file import read_redirects
from guidebook.sources.tree import join
from guidebook.text import slug
from guidebook.values import mapping, sequence, text_of

CONFIG_FILES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml")
SNIPPET = re.compile(r"""^([ \t]*)-+8<-+[ \t]+["']([^"'\n]+)["'][ \t]*$""", re.M)


def read(request: Request, version: str) -> SourceVersion:
    reader = Reader(request)
    root, folder, config = locate(reader, join(request.options.path))
    guides = reader.guides_with_suffixes(reader.pages(folder))
    outline = Outline(complete=bool(config.get("nav")))
    _add_nav(outline, sequence(config.get("nav")), "", {guide.id: guide for guide in guides})
    return SourceVersion(
        tree=request.tree,
        options=request.options,
        guides=[_with_snippets(reader, guide, (root, folder)) for guide in guides],
        folders=(folder,),
        outline=outline,
        links=LinkRules(roots=(folder,), static=(folder,), route="{page}"),
        redirects=read_redirects(reader, join(folder, "_redirects")),
        findings=reader.findings,
    )


def locate(reader: Reader, path: str) -> tuple[str, str, dict[str, Any]]:
    """The site's root, its pages' folder and its configuration. `path` may name either folder."""
    for root in dict.fromkeys((path, join(path, "..") if path else "", "")):
        if file := reader.tree.first_file(join(root, name) for name in CONFIG_FILES):
            config = mapping(reader.load(file, load_yaml))
            folder = join(root, text_of(config.get("docs_dir")) or "docs")
            if path == folder or (path == root and reader.tree.is_folder(folder)):
                return root, folder, config
    return "", path, {}


def _add_nav(outline: Outline, items: list[Any], chapter: str, guides: Mapping[str, Guide]) -> None:
    for position, item in enumerate(items, 1):
        title, target = next(iter(item.items())) if isinstance(item, dict) and item else (None, item)
        place = Place(chapter, position, labels={"": label} if (label := text_of(title)) else {})
        if isinstance(target, list):
            section = join(chapter, slug(label or "") or str(position))
            first = guides.get(without_suffix(str(target[0]))) if target else None
            index = first.id if first and first.is_index else None
            outline.chapters[section] = ChapterHint(place, index)
            _add_nav(outline, target[1:] if index else target, section, guides)
        elif (page_id := without_suffix(join(str(target)))) in guides:
            outline.places.setdefault(page_id, place)
        elif "://" in str(target):
            outline.links.append(LinkHint(place, str(target)))


def _with_snippets(reader: Reader, guide: Guide, bases: tuple[str, ...]) -> Guide:
    """Snippets come from the source's tree: the site's own extension would read the site's disk."""
    includes = {}
    for _, name in SNIPPET.findall(guide.body) if "8<" in guide.body else ():
        if path := reader.tree.first_file(join(base, name) for base in bases):
            includes[name] = reader.load(path, str) or ""
    return replace(guide, includes=includes)
