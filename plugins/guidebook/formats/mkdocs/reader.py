"""A MkDocs site's pages, and their order."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from msgspec.structs import replace

from guidebook.formats.mkdocs import settings
from guidebook.formats.mkdocs.config import locate
from guidebook.formats.mkdocs.nav import expanded_nav
from guidebook.reading.meta_files import MetaFiles
from guidebook.reading.model import (
    ChapterHint,
    Guide,
    LinkHint,
    LinkRules,
    Outline,
    Place,
    Request,
    SourceVersion,
)
from guidebook.reading.reader import Reader
from guidebook.reading.redirects_file import read_redirects
from guidebook.sources.tree import below, join
from guidebook.support.file_names import is_markdown, without_suffix
from guidebook.support.text import slug
from guidebook.support.values import site_url_of, text_of


def read(request: Request, version: str) -> SourceVersion:
    reader = Reader(request)
    site = locate(reader, join(request.options.path))
    folder, rule = site.folder, settings.path_rule(reader, site)
    files = request.tree.files(folder)
    for path in files:
        if not is_markdown(path) and (why := rule(below(path, folder))):
            reader.withhold(path, why)
    reader.find_translations(folder)
    meta_files = MetaFiles(reader, folder, files, request.meta_file or settings.meta_file(site))
    guides = meta_files.guides(reader.pages(folder, rule))
    meta_files.report_other_keys()
    nav = expanded_nav(reader, site, guides)
    outline = Outline(complete=bool(nav))
    _add_nav(outline, nav, "", {guide.id: guide for guide in guides})
    guides = [_titled(guide, outline) for guide in guides]
    settings.name_ignored_plugins(reader, site)
    base_path = urlsplit(site_url_of(site.config.get("site_url")) or "/").path
    return SourceVersion(
        tree=request.tree,
        options=request.options,
        guides=guides,
        folders=(folder,),
        outline=outline,
        links=LinkRules(
            roots=(folder,),
            static=(folder,),
            route="{page}",
            base_path=base_path,
            # MkDocs leaves a link that names no file as it is, for the browser to resolve.
            prefers_addresses=site.config.get("use_directory_urls") is not False,
        ),
        site=settings.site_data(reader, site),
        features={"extensions": settings.own_extensions(reader, site)},
        redirects=read_redirects(reader, join(folder, "_redirects")) + settings.redirect_maps(reader, site),
        withheld=reader.withheld,
        findings=reader.findings,
    )


def _titled(guide: Guide, outline: Outline) -> Guide:
    """Use a page's label in `nav` as its title, if it has none."""
    label = outline.places[guide.id].labels.get("") if guide.id in outline.places else None
    return replace(guide, default_title=label) if label else guide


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
            # Record it even if the source lacks the page, since another source may provide it.
            outline.places.setdefault(without_suffix(join(str(target))), place)
