"""Tie the guides to the reference pages."""

import re
from functools import cached_property, partial
from html import escape, unescape
from urllib.parse import quote

from guidebook.book import Book
from guidebook.catalog.model import Contents, GuidePage, guide_pages
from guidebook.compose.urls import relative
from guidebook.support.templating import render_template

_CODE = re.compile(r"(?s)(<code\b[^>]*>)(.*?)(?=</code>)")
_DOCUMENT_END = re.compile(r"(?m)^((?:<[^>\n]*>)*---(?:<[^>\n]*>)*)$")
_TAG = re.compile(r"<[^>]*>")
_KEY = re.compile(r"([ -]*+)([\w./-]+):(?:\s|$)")
_HEADER = re.compile(r"""(?m)^(apiVersion|kind): *["']?([\w./-]+)""")


class ReferenceLinks:
    def __init__(self, book: Book, contents: Contents) -> None:
        self._book = book
        self._contents = contents
        # By a manifest's `apiVersion` and `kind`.
        self._kinds = {
            (version, reference.name.partition(" ")[0]): page
            for page in guide_pages(contents.pages.values())
            if (reference := page.guide.reference)
            for version in reference.api_versions
        }

    def added_to(self, html: str, page: GuidePage) -> str:
        if page.guide.reference:
            return html.replace("</ul>", f"</ul>{self._examples_html(page)}", 1)
        if not self._kinds or "apiVersion" not in html:
            return html
        link = partial(self._with_links, page)
        return _CODE.sub(lambda code: code[1] + "".join(map(link, _DOCUMENT_END.split(code[2]))), html)

    def _page_of(self, manifest: str) -> GuidePage | None:
        header = dict(_HEADER.findall(manifest))
        return self._kinds.get((header.get("apiVersion", ""), header.get("kind", "")))

    def _with_links(self, page: GuidePage, html: str) -> str:
        """Link each key of one highlighted manifest to its field."""
        text = unescape(_TAG.sub("", html)) if "apiVersion" in html else ""
        target = self._page_of(text)
        if not target or not target.guide.reference or text.count("\n") != html.count("\n"):
            return html
        known = {each.path for each in target.guide.reference.fields}
        href = relative(page.address, target.address)
        lines, above = html.split("\n"), list[tuple[int, str]]()
        for number, key in enumerate(map(_KEY.match, text.split("\n"))):
            if key:
                above = [*(each for each in above if each[0] < len(key[1])), (len(key[1]), key[2])]
                if (path := ".".join(name for _, name in above)) in known:
                    span = f'<span class="nt">{key[2]}</span>'
                    link = f'<a class="gb-field-link" href="{escape(href)}#{quote(path)}" tabindex="-1">'
                    lines[number] = lines[number].replace(span, f"{link}{span}</a>", 1)
        return "\n".join(lines)

    @cached_property
    def _guides_by_kind(self) -> dict[str, dict[GuidePage, None]]:
        found: dict[str, dict[GuidePage, None]] = {}
        for page in guide_pages(self._contents.pages.values()):
            is_listed = page.versioned and not page.guide.visibility.is_hidden and page in self._book.links
            for example in self._book.articles[page.guide].examples if is_listed else ():
                for kind in filter(None, map(self._page_of, _DOCUMENT_END.split(example.text))):
                    found.setdefault(kind.id, {})[page] = None
        return found

    def _examples_html(self, page: GuidePage) -> str:
        guides = [
            (self._book.quoted_title(each), relative(page.address, each.address))
            for each in self._guides_by_kind.get(page.id, ())
        ]
        return render_template("guidebook/reference-guides.html", guides=guides) if guides else ""
