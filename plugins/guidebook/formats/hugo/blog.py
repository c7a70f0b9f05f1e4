"""The sections of a Hugo site that are blogs, with their taxonomies and feeds."""

import posixpath
from typing import Any

from msgspec.structs import replace

from guidebook.errors import TextError
from guidebook.formats.hugo.addresses import cleaned, taxonomy_address, term_address
from guidebook.formats.hugo.config import Site, lowered
from guidebook.formats.hugo.publishing import date_of
from guidebook.reading.model import STANDALONE, Guide
from guidebook.reading.posts import Blog, FeedKind, Post, Term, named_authors, names_in
from guidebook.reading.reader import Reader
from guidebook.sources.tree import Tree, below, enclosing_folders, is_below, join
from guidebook.support.values import is_true, mapping, nested, number, sequence, site_url_of, text_of

_USUAL_SECTIONS = ("blog", "blogs", "posts", "post", "news", "articles")


def blog_sections(tree: Tree, site: Site) -> list[str]:
    named = site.config.get("mainsections") or mapping(site.config.get("params")).get("mainsections")
    return [
        name
        for name in dict.fromkeys([*names_in(named), *_USUAL_SECTIONS])
        if not is_below(site.section, name)
        and any(tree.is_folder(join(home, name)) for home in site.content.values())
    ]


def read_blog(
    reader: Reader, site: Site, section: str, guides: list[Guide], codes: dict[str, str], is_first: bool
) -> tuple[Blog, list[Guide]]:
    """Read a section as a blog. `guides` are its pages, and `codes` maps each language to Hugo's code."""
    config, top = site.config, join(STANDALONE, section)
    # The `_index` page of each folder, keyed by folder and language. If it is not translated into a language,
    # the default language's page is used.
    leaders = {
        (posixpath.dirname(each.id), language): each
        for is_own in (False, True)
        for each in guides
        if each.id.endswith("/_index") and (is_own or each.language == reader.languages[0])
        for language in ([each.language] if is_own else reader.languages)
    }
    front = leaders.get((top, reader.languages[0]))
    address = front.route.address if front and front.route.address is not None else cleaned(section, config)
    try:
        taxonomies = _taxonomies(config)
    except TextError as error:
        reader.ignore(f"a permalink with {error.message}", site.file, error.message)
        config = config | {"permalinks": {}}
        taxonomies = _taxonomies(config)

    def with_post(guide: Guide) -> Guide:
        if guide.id.endswith("/_index"):
            return replace(guide, nav=replace(guide.nav, lists_chapter=False))
        meta = lowered(guide.meta)
        tags = (
            Term(
                name,
                name,
                term_address(key, spelled, config) if (spelled := _address(name, config)[:100]) else "",
                listed_at=folder,
            )
            for key, folder in taxonomies.items()
            for name in names_in(meta.get(key))
        )
        around = (
            leaders.get((each, guide.language)) for each in enclosing_folders(guide.id) if is_below(each, top)
        )
        folders = (
            Term(each.id, each.title or each.default_title, each.route.address or "")
            for each in around
            if each and each.route.address != address
        )
        date = date_of(meta) or reader.date_of_post(meta.get("date"), guide.path)
        return replace(guide, post=Post(address, date, named_authors(meta), tuple(tags), tuple(folders)))

    pagination, has_rss = mapping(config.get("pagination")), "rss" not in _lowered(config.get("disablekinds"))
    limit = number(nested(config, "services", "rss", "limit") or config.get("rsslimit")) or 0
    file = f"{text_of(nested(config, 'outputformats', 'rss', 'basename')) or 'index'}.xml"
    # The first blog also gets a feed at the site's root, which is the one that most readers subscribe to.
    folders = [address, ""] if is_first else [address]
    feeds: dict[str, FeedKind] = {join(each, file): "rss" for each in folders if has_rss}
    titles = {language: each.title or "" for (folder, language), each in leaders.items() if folder == top}
    url = site_url_of(config.get("baseurl"))
    is_prefixed = is_true(config.get("defaultcontentlanguageinsubdir"))
    blog = Blog(
        address=address,
        titles=titles or {"": below(top, STANDALONE).capitalize()},
        page_size=max(int(number(pagination.get("pagersize") or config.get("paginate")) or 10), 1),
        page_folder=_address(text_of(pagination.get("path") or config.get("paginatepath")) or "page", config),
        numbers_first_page=True,
        archive=join(address, "archive"),
        tag_lists=tuple(taxonomies.values()),
        feeds=feeds | {join(address, "atom.xml"): "atom"},
        feed_size=int(limit) if limit > 0 else None,
        term_feed=file if has_rss else None,
        id_roots={
            language: url + (f"{code}/" if is_prefixed or language != reader.languages[0] else "")
            for language, code in codes.items()
            if url
        },
    )
    return blog, list(map(with_post, guides))


def _taxonomies(config: dict[str, Any]) -> dict[str, str]:
    """Map each taxonomy's front matter key to its address."""
    if "term" in _lowered(config.get("disablekinds")):
        return {}
    plurals = mapping(config["taxonomies"]).values() if "taxonomies" in config else ("tags", "categories")
    names = [name for name in _lowered(list(plurals)) if _address(name, config)]
    for name in names:
        # Expand the permalink pattern now, so that a bad pattern is reported once and not for every tag.
        term_address(name, name, config)
    return {name: taxonomy_address(name, config) or _address(name, config) for name in names}


def _address(name: str, config: dict[str, Any]) -> str:
    return cleaned(name, config).strip("./")


def _lowered(names: object) -> list[str]:
    return [str(each).lower() for each in sequence(names)]
