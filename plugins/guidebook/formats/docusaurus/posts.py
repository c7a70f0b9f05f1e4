"""Docusaurus's rules for a post's address, date, authors and tags."""

import re
import unicodedata
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guidebook.formats.docusaurus.documents import partials_of
from guidebook.reading.model import STANDALONE, Guide, TranslationHint
from guidebook.reading.posts import Author, Post, Term, author_of
from guidebook.reading.reader import Reader
from guidebook.sources.tree import join
from guidebook.support.data import parser_for
from guidebook.support.values import mapping, sequence, text_of

_DATED = re.compile(r"(?s)(?P<folder>.*)(?P<date>\d{4}[-/]\d\d?[-/]\d\d?)[-/]?(?P<text>.*)")
# Lodash's rules for splitting words. A letter without case, as in Chinese, joins either case.
_UPPER, _LOWER, _OTHER = "[A-Z]", "[a-z]", r"[^\x00-\xbf\u2000-\u206f\s]"
# Matches any character below U+00C0 except ASCII letters and digits. A negated class would compile slowly.
_BREAK = r"[\x00-/:-@\[-`{-\xbf]"
_WORD = re.compile(
    rf"{_UPPER}?{_LOWER}++(?![0-9]|{_OTHER})"
    rf"|(?:{_UPPER}|{_OTHER})+(?={_BREAK}|{_UPPER}(?:{_LOWER}|{_OTHER})|$)"
    rf"|{_UPPER}?(?:{_LOWER}|{_OTHER})+|{_UPPER}+|\d*(?:1st|2nd|3rd|[04-9]th)(?![a-z0-9])|[0-9]+"
)


class Names(Struct, frozen=True):
    """The authors and tags that one language of a blog defines."""

    route: str
    authors: dict[str, Author]
    authors_address: str
    tags: dict[str, Term]
    tags_address: str


def read_names(
    reader: Reader, options: dict[str, Any], route: str, folders: list[str], more_authors: dict[str, Author]
) -> Names:
    """Read the blog's authors file and tags file, each from the first of `folders` that contains it."""

    def defined(key: str, usual: str) -> dict[str, dict[str, Any]]:
        name = text_of(options.get(key)) or usual
        file = reader.tree.first_file(join(folder, name) for folder in folders if folder)
        loaded = reader.load(file, parser_for(file)) if file else None
        return {str(key): mapping(each) for key, each in mapping(loaded).items()}

    authors_address = join(route, text_of(options.get("authorsBasePath")) or "authors")
    tags_address = join(route, text_of(options.get("tagsBasePath")) or "tags")
    authors = {
        key: author_of(
            key, each, _below(authors_address, mapping(each["page"]), key) if each.get("page") else ""
        )
        for key, each in defined("authorsMapPath", "authors.yml").items()
    }
    tags = {key: _tag(key, each, tags_address) for key, each in defined("tags", "tags.yml").items()}
    return Names(route, authors | more_authors, authors_address, tags, tags_address)


def read_post(
    reader: Reader, name: str, language: str, path: str, twin: str | None, root: str, names: Names
) -> Guide | None:
    if not (guide := reader.guide(join(STANDALONE, names.route, name), language, path)):
        return None
    meta, text = guide.meta, name.removesuffix("/index")
    dated = _DATED.fullmatch(text)
    from_name = f"{dated['date'].replace('-', '/')}/{dated['folder']}{dated['text']}" if dated else text
    slug, written = reader.slug_from(guide, "slug", ""), meta.get("date") or (dated and dated["date"])
    post = Post(
        names.route,
        reader.date_of_post(written, path) if written or not twin else None,
        tuple(_authors(reader, meta, path, names)),
        tuple(
            names.tags.get(str(each)) or _tag(text_of(each) or "", mapping(each), names.tags_address)
            for each in sequence(meta.get("tags"))
        ),
    )
    address = join(names.route, from_name if slug is None else slug)
    return replace(
        guide,
        route=replace(guide.route, slug=address, address=address, is_index=False),
        default_title=dated["text"] if dated and dated["text"] else text,
        translation=TranslationHint(twin=twin),
        includes=partials_of(reader, guide.body, path, twin, root),
        post=replace(post, tags=tuple(each for each in post.tags if each.label)),
    )


def kebab_case(text: str) -> str:
    """Convert a tag to the form used in its URL: `vGPU` becomes `v-gpu`."""
    plain = re.sub("[\u00c0-\u017f]", lambda letter: unicodedata.normalize("NFD", letter[0])[0], text[:200])
    return "-".join(_WORD.findall(re.sub("['’]", "", plain))).lower()


def _authors(reader: Reader, meta: dict[str, Any], path: str, names: Names) -> list[Author]:
    if name := text_of(meta.get("author")):
        older = {key: meta.get(f"author_{key}") for key in ("title", "url", "image_url")}
        return [author_of(name, older | {"url": older["url"] or meta.get("authorURL")})]
    authors = []
    for written in sequence(meta.get("authors")):
        key = text_of(written) or text_of(mapping(written).get("key")) or ""
        if key and key not in names.authors:
            reader.report(
                "front-matter", f'the file of authors has no "{key}"', path, subject=f"authors {key}"
            )
        author, known = author_of(key, mapping(written)), names.authors.get(key)
        if known:
            own = {field: getattr(author, field) for field in ("name", "title", "url", "image")}
            author = replace(known, **{field: text for field, text in own.items() if text not in ("", key)})
        authors += [author] if author.name else []
    return authors


def _tag(key: str, written: dict[str, Any], tags_address: str) -> Term:
    label = text_of(written.get("label")) or key
    return Term(key, label, _below(tags_address, written, key), text_of(written.get("description")) or "")


def _below(folder: str, written: dict[str, Any], key: str) -> str:
    """Resolve a permalink below a folder. Return "" if it is empty or leaves the folder."""
    address = join(folder, text_of(written.get("permalink")) or kebab_case(key))
    return address if address.startswith(f"{folder}/") and len(address.encode()) < 250 else ""
