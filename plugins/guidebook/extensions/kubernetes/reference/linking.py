"""Add links between the manifests in guides and the reference pages of their kinds."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import quote

from guidebook.book import Book
from guidebook.catalog.model import Contents, GuidePage, guide_pages
from guidebook.compose.urls import relative
from guidebook.reading.generated import with_labels_in
from guidebook.support.languages import language_tag, words_for
from guidebook.support.templating import render_template

_CODE = re.compile(r"(?s)(<code\b[^>]*>)(.*?)(?=</code>)")
_TAG = re.compile(r"<[^>]*>")
_MAP = re.compile(r"\.\*")
_HEREDOC = re.compile(r"""<<-?[ \t]*['"\\]?([A-Za-z_]\w*)""")
# Matches a YAML key and the first word of its value. It allows the `> ` that a shell shows in a heredoc.
_KEY = re.compile(r"""((?:> )?[ \t-]*+)["']?([\w./-]+)["']?:(?:\s+["']?([\w./-]*)|$)""")
# In a highlighted line of HTML, the first pattern captures the key, and the second its value's first word.
_KEY_HTML = re.compile(r"""(?:<[^>]*>|[ \t"'-]|&gt;|&quot;|&#39;)*+([\w./-]+)""")
_VALUE_HTML = re.compile(r"""(?:<[^>]*>|[^:<])*+:(?:<[^>]*>|[ \t"']|&quot;|&#39;)*+([\w./-]+)""")


class _Key(NamedTuple):
    line: int
    indent: int
    name: str
    # The first word of its value.
    value: str


class ReferenceLinks:
    def __init__(self, book: Book, contents: Contents) -> None:
        self._book = book
        self._contents = contents
        self._words = words_for(contents.edition.language, book.project.options.words)
        # Maps a manifest's (`apiVersion`, `kind`) to that kind's reference page.
        self._kinds = {
            (version, reference.kind): page
            for page in guide_pages(contents.pages.values())
            if (reference := page.guide.reference)
            for version in reference.api_versions
        }

    def added_to(self, html: str, page: GuidePage) -> str:
        if page.guide.reference:
            html = html.replace("</ul>", f"</ul>{self._examples_html(page)}", 1)
            return with_labels_in(self._words, html.replace('class="gb-tree"', self._tree_attributes(), 1))
        if not self._kinds or "apiVersion" not in html:
            return html
        return _CODE.sub(lambda code: code[1] + self._with_links(page, code[2]), html)

    def _tree_attributes(self) -> str:
        """Return the field tree's HTML attributes: its class, and the labels for the script's controls."""
        data = {
            name: self._words[f"reference_{name}"] for name in ("filter", "matches", "expand", "collapse")
        }
        data["language"] = language_tag(self._contents.edition.language)
        return 'class="gb-tree"' + "".join(f' data-{name}="{escape(text)}"' for name, text in data.items())

    def _manifests_in(self, code: str) -> Iterator[tuple[GuidePage, _Key, list[_Key]]]:
        """Yield (reference page, the `kind` key, all keys) for each manifest whose kind has such a page."""
        for keys in _documents(code) if "apiVersion" in code else ():
            margin = min(key.indent for key in keys)
            top = {key.name: key for key in keys if key.indent == margin}
            version, kind = top.get("apiVersion"), top.get("kind")
            if version and kind and (page := self._kinds.get((version.value, kind.value))):
                yield page, kind, keys

    def _with_links(self, page: GuidePage, html: str) -> str:
        """Add links to the manifests in a highlighted code block.

        The value of `kind` links to the kind's reference page, and each known key links to its field there.
        """
        text = unescape(_TAG.sub("", html)) if "apiVersion" in html else ""
        if text.count("\n") != html.count("\n"):
            return html
        lines = html.split("\n")
        for target, kind, keys in self._manifests_in(text):
            href = escape(relative(page.address, target.address))
            lines[kind.line] = _linked(lines[kind.line], _VALUE_HTML, kind.value, f'href="{href}"')
            for key, path in _field_paths(keys, {each.path for each in target.guide.reference.fields}):
                # Take the field links out of the tab order, so that the Tab key stops only once per manifest,
                # at the link on `kind`.
                attributes = f'href="{href}#{quote(path)}" title="{escape(path)}" tabindex="-1"'
                lines[key.line] = _linked(lines[key.line], _KEY_HTML, key.name, attributes)
        return "\n".join(lines)

    @cached_property
    def _guides_by_kind(self) -> dict[str, dict[GuidePage, None]]:
        found: dict[str, dict[GuidePage, None]] = {}
        for page in guide_pages(self._contents.pages.values()):
            is_listed = page.versioned and not page.guide.visibility.is_hidden and page in self._book.links
            for example in self._book.articles[page.guide].examples if is_listed else ():
                for kind, _, _ in self._manifests_in(example.text):
                    found.setdefault(kind.id, {})[page] = None
        return found

    def _examples_html(self, page: GuidePage) -> str:
        guides = [
            (self._book.quoted_title(each), relative(page.address, each.address))
            for each in self._guides_by_kind.get(page.id, ())
        ]
        if not guides:
            return ""
        return render_template("guidebook/reference-guides.html", guides=guides, words=self._words)


# Cached, because a page's versions and translations repeat most of its code.
@lru_cache(maxsize=2048)
def _documents(code: str) -> list[list[_Key]]:
    """Return the keys of each YAML document in a block, which may be a script with heredocs."""
    documents: list[list[_Key]] = [[]]
    heredoc_end = None
    for number, line in enumerate(code.split("\n")):
        bare = line.removeprefix("> ").partition(" #")[0].rstrip()
        if key := _KEY.match(line):
            documents[-1].append(_Key(number, len(key[1]), key[2], key[3] or ""))
        elif bare.lstrip() == heredoc_end:
            documents.append([])
            heredoc_end = None
        elif not heredoc_end and not bare.lstrip().startswith("#") and (start := _HEREDOC.search(bare)):
            documents.append([])
            heredoc_end = start[1]
        elif bare.lstrip() == "---" and not (documents[-1] and line.index("-") > documents[-1][0].indent):
            documents.append([])
    return [keys for keys in documents if keys]


def _field_paths(keys: list[_Key], known: set[str]) -> Iterator[tuple[_Key, str]]:
    """Yield each key that is a known field, with its path."""
    maps = {path[: found.start() + 1] for path in known if "*" in path for found in _MAP.finditer(path)}
    above: list[tuple[int, str]] = []
    for key in keys:
        above = [each for each in above if each[0] < key.indent]
        prefix = f"{above[-1][1]}." if above else ""
        path = prefix + ("*" if prefix in maps else key.name)
        above.append((key.indent, path))
        if path in known:
            yield key, path


def _linked(line: str, place: re.Pattern[str], word: str, attributes: str) -> str:
    """Wrap the word that the regex `place` captures in a link, unless highlighting has split the word."""
    found = place.match(line)
    if not found or found[1] != word:
        return line
    return f'{line[: found.start(1)]}<a class="gb-field-link" {attributes}>{word}</a>{line[found.end(1) :]}'
