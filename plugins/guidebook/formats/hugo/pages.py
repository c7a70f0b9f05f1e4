"""Convert a Hugo site's content files into guides."""

import posixpath
import re
from functools import partial
from typing import Any

from msgspec.structs import replace

from guidebook.errors import TextError
from guidebook.formats.hugo.addresses import address_of, cleaned
from guidebook.formats.hugo.config import Site, lowered
from guidebook.formats.hugo.content import ContentFile
from guidebook.formats.hugo.dates import resolved_dates
from guidebook.formats.hugo.layouts import section_lists
from guidebook.formats.hugo.leads import Leads
from guidebook.formats.hugo.publishing import (
    Cascades,
    build_option,
    date_of,
    is_listed,
    unreadable_dates,
    withholding_rule,
)
from guidebook.reading.front_matter import without_commented_block
from guidebook.reading.model import (
    STANDALONE,
    Guide,
    GuideRoute,
    LinkHint,
    NavHint,
    Place,
    TranslationHint,
    Visibility,
    Withheld,
)
from guidebook.reading.reader import Reader
from guidebook.sources.tree import below, enclosing_folders, is_below, join
from guidebook.support.file_names import is_markdown, without_suffix
from guidebook.support.languages import match_language
from guidebook.support.text import humanize
from guidebook.support.values import is_true, mapping, merged, number, text_of

# A Unix timestamp later than any page's date. Subtracting a date from it gives a newest-first sort key.
_END_OF_TIME = 10**12


def guides_of(reader: Reader, site: Site, files: list[ContentFile], folder: str | None) -> list[Guide]:
    """Turn content files into guides. `folder` is the docs' section, or None for standalone pages."""
    cascades, default_code, guides = Cascades(reader, site), next(iter(site.content)), []
    leads, lists = Leads(reader.tree, site), section_lists(reader.tree, site)
    for file in sorted(files, key=lambda file: file.code != default_code):
        language = match_language(file.code, reader.languages)
        if not language and file.code == default_code:
            language = reader.languages[0]
        if not language:
            continue
        page_id = join(STANDALONE, file.name) if folder is None else below(file.name, folder)
        if why := reader.page_rule(below(file.written, folder or ""), file.path):
            reader.withhold(file.path, why, page_id, is_original=language == reader.languages[0])
            continue
        inherited = cascades.inherited(file)
        meta = merged(inherited, lowered(reader.text(file.path).meta))
        dates = resolved_dates(file.name, meta, site.settings[file.code])
        meta |= dates
        for key in unreadable_dates(meta):
            message = f"the page is left out: its {key} is no ISO date"
            reader.report("front-matter", message, file.path, reader.line_with(file.path, key), subject=key)
        if not is_listed(meta):
            reader.unlist(page_id, language)
        if guide := reader.guide(page_id, language, file.path, partial(_rule, meta, site.config)):
            guide = replace(guide, meta=merged(inherited, guide.meta) | dates, lead=leads.of(file.name, meta))
            guide = replace(guide, route=_route(reader, site, file, guide, meta, folder))
            guides.append(_as_in_hugo(site, file, guide, meta, lists))
    return sorted(guides, key=lambda guide: reader.languages.index(guide.language))


def _rule(meta: dict[str, Any], config: dict[str, Any], _own: dict[str, Any]) -> Withheld | None:
    return withholding_rule(meta, config)


def linked_pages(reader: Reader, site: Site, files: list[ContentFile], folder: str) -> list[LinkHint]:
    """Return a navigation link for each page with `render: link`.

    Hugo lists such a page in the navigation, but writes no file for it.
    """
    links = []
    for file in files:
        if not (why := reader.withheld.get(file.path)) or file.code != next(iter(site.content)):
            continue
        meta, name = lowered(reader.text(file.path).meta), below(file.name, folder)
        if build_option(meta, "render") == "link" and is_listed(meta) and not why.is_draft:
            label = text_of(meta.get("linktitle") or meta.get("title")) or humanize(posixpath.basename(name))
            chapter = posixpath.dirname(re.sub(r"/_?index$", "", name))
            place = Place(chapter, number(meta.get("weight")) or None, labels={"": label})
            address = address_of(file.name, text_of(meta.get("slug")), meta, site.config)
            links.append(LinkHint(place, f"/{address}/"))
    return links


def _route(
    reader: Reader, site: Site, file: ContentFile, guide: Guide, meta: dict[str, Any], folder: str | None
) -> GuideRoute:
    config, own_slug = site.settings[file.code], reader.slug_from(guide, "slug", "")
    folders = enclosing_folders(posixpath.dirname(file.name))[::-1] if config.get("permalinks") else []
    # A folder is a section if it is at the top, or has an `_index` page.
    indexes = {each: _index_of(reader, site, file.code, each) for each in folders[1:]}
    sections = [each for each, index in indexes.items() if index or "/" not in each]
    slugs = [_section_slug(reader, each, indexes[each], config) for each in sections]
    try:
        address = address_of(file.name, own_slug, meta, config, sections[-1] if sections else None, slugs)
    except TextError as error:
        reader.ignore(f"a permalink with {error.message}", site.file, error.message)
        address = address_of(file.name, own_slug, meta, config | {"permalinks": {}})
    start = cleaned(folder or "", config)
    is_inside = folder is not None and is_below(address, start)
    if url := reader.slug_from(guide, "url", ""):
        head, _, rest = url.partition("/")
        url = without_suffix(rest if match_language(head, site.content) else url)
    return replace(
        guide.route,
        slug=below(address, start) if is_inside else address,
        address=url or (None if is_inside else address),
        is_index=posixpath.basename(file.name) in ("index", "_index"),
    )


def _index_of(reader: Reader, site: Site, code: str, folder: str) -> str | None:
    """Return the path of a section's `_index` file, in the language `code` if there is such a translation."""
    for home in (site.content[code], site.default_content):
        if names := [name for name in reader.tree.entries(join(home, folder)) if name.startswith("_index.")]:
            name = min(names, key=lambda name: (not name.startswith(f"_index.{code}."), name.count(".")))
            return join(home, folder, name)
    return None


def _section_slug(reader: Reader, folder: str, index: str | None, config: dict[str, Any]) -> str:
    """Return a section's slug, or else its title. Without an `_index` page, pluralise the folder's name."""
    if index:
        meta = reader.text(index).meta
        return text_of(meta.get("slug")) or (text_of(meta.get("title")) or "").replace("/", "-")
    if folder.endswith("s") or not is_true(config.get("pluralizelisttitles", True)):
        return folder
    return re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(x|ch|sh)$", r"\1e", folder)) + "s"


def _as_in_hugo(
    site: Site, file: ContentFile, guide: Guide, meta: dict[str, Any], lists: dict[str, bool]
) -> Guide:
    body = without_commented_block(guide.body) if guide.first_line == 1 else guide.body
    date = date_of(meta)
    if not is_markdown(file.path) and "<pre" not in body:
        # Remove the indentation of an HTML page, or Markdown would treat the lines as code.
        body = re.sub(r"(?m)^[ \t]+", "", body)
    content_type = text_of(meta.get("type")) or file.name.partition("/")[0]
    has_list = site.has_docsy or lists.get(content_type, lists.get("", False))
    lists_chapter = not body.strip() or (has_list and not is_true(meta.get("no_list")))
    label = guide.nav.label or guide.title or ""
    is_elsewhere = site.content[file.code] != site.default_content
    twin = join(site.default_content, file.written) if is_elsewhere else None
    sitemap = mapping(site.config.get("sitemap")) | mapping(meta.get("sitemap"))
    return replace(
        guide,
        body=body,
        default_title=(file.name == "_index" and text_of(site.config.get("title"))) or guide.default_title,
        nav=NavHint(
            label=guide.nav.label,
            # Hugo treats a weight of 0 as unset.
            weight=guide.nav.weight or None,
            # Hugo sorts newest first. A dated page's key starts with a number, so it also sorts before the
            # undated pages, whose key is only their label.
            order=f"{_END_OF_TIME - int(date.timestamp())} {label}" if date else label,
            lists_chapter=file.name.endswith("/_index") and lists_chapter,
        ),
        visibility=Visibility(
            is_in_nav=guide.visibility.is_in_nav and is_listed(meta) and not is_true(meta.get("toc_hide")),
            is_hidden=guide.visibility.is_hidden or not is_listed(meta),
            is_in_sitemap=not is_true(sitemap.get("disable")),
        ),
        translation=TranslationHint(twin=twin, needs_no_original=True),
    )
