"""Render a comparison as HTML, for a page that is one folder below the site's root."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from itertools import count, groupby

from guidebook.review.report.model import Attributes, Block, Side, Word

# A function that takes an image's URL and whether the image was deleted or inserted. It returns the `src` to
# use in the report, or None if the image cannot be shown.
ImageSource = Callable[[str, Side], str | None]
# Tags that cannot be wrapped in `<del>` or `<ins>`. The marker goes inside instead: `<li><del>…</del></li>`.
_UNWRAPPED = ("text", "li", "line", "tr", "td", "th", "thead", "tbody")


def comparison_html(blocks: Sequence[Block], name: str, image_source: ImageSource) -> str:
    """Render a comparison. `name` goes into its diagrams' ids, to make them unique within the report."""
    return _Writer(name, image_source).blocks(blocks, "")


def href_of(url: str) -> str | None:
    if re.match("/(?!/)", url):
        return f"..{url}"
    return url if re.match("https?://|//|mailto:", url) else None


class _Writer:
    def __init__(self, name: str, image_source: ImageSource) -> None:
        self._diagram_ids = (f"__diagram_{name}_{number}" for number in count())
        self._image_source = image_source

    def blocks(self, blocks: Iterable[Block], side: Side) -> str:
        """Render blocks as HTML. `side` tells whether their parent block was deleted or inserted."""
        parts = []
        for own_side, group in groupby(blocks, lambda block: block.side):
            stretch = list(group)
            if own_side and stretch[0].tag not in _UNWRAPPED:
                inner = "".join(self._block(block, own_side, "") for block in stretch)
                parts.append(f'<{own_side} class="gb-whole">{inner}</{own_side}>')
            else:
                parts += [self._block(block, own_side or side, own_side) for block in stretch]
        return "\n".join(parts) if parts and not parts[0].startswith("<span") else "".join(parts)

    def _block(self, block: Block, side: Side, marked: Side) -> str:
        if block.tag == "gap":
            return _gap(block.children)
        if block.html:
            return (
                block.html.replace("__diagram", next(self._diagram_ids)) if block.tag != "pre" else block.html
            )
        if block.tag in ("tr", "thead", "tbody"):
            inner = "".join(self._block(each, side, marked) for each in block.children if marked)
            inner, marked = inner or self.blocks(block.children, side), ""
        else:
            inner = self.blocks(block.children, side) + self._words(block.words, side)
        attributes = dict(block.attributes)
        if marked:
            inner = f"<{marked}>{inner}</{marked}>"
            attributes["class"] = f"{attributes.get('class', '')} gb-{marked}".strip()
        if block.number is not None:
            attributes["value"] = str(block.number)
        match block.tag:
            case "text":
                return inner
            case "line":
                changed = " gb-edited" if block.has_changes and not marked else ""
                return (
                    f'<span class="gb-line {escape(attributes.get("class", ""))}{changed}">{inner}\n</span>'
                )
            case "pre":
                return f"<pre><code>{inner}</code></pre>"
            case "pair":
                return f'<div class="gb-pair">{inner}</div>'
            case "hr":
                return "<hr>"
            case "details":
                attributes["open"] = ""
        return f"<{block.tag}{_written(tuple(attributes.items()))}>{inner}</{block.tag}>"

    def _words(self, words: Sequence[Word], side: Side) -> str:
        parts = []
        for own_side, stretch in groupby(words, lambda word: word.side):
            html = "".join(self._styled(stretch, own_side or side, is_changed=bool(own_side)))
            parts.append(f"<{own_side}>{html}</{own_side}>" if own_side else html)
        return "".join(parts)

    def _styled(self, words: Iterable[Word], side: Side, *, is_changed: bool) -> Iterator[str]:
        for (styles, url), stretch in groupby(words, lambda word: (word.styles, word.url)):
            html = "".join(self._word(word, side, is_changed=is_changed) for word in stretch)
            for style in reversed(styles):
                # Do not link deleted text, since its target may not exist in the preview.
                href = href_of(url) if style == "a" and side != "del" else None
                # Rename the page's own `del` and `ins` tags, so that they do not look like changes.
                tag = {"del": "s", "ins": "u"}.get(style, style)
                html = f"<{tag}{_written((('href', href),) if href else ())}>{html}</{tag}>"
            yield html

    def _word(self, word: Word, side: Side, *, is_changed: bool) -> str:
        if word.kind == "target":
            # Show a link's URL if the URL changed. Inside a wholly new block, show only external URLs.
            is_shown = is_changed or (side == "ins" and "//" in word.text)
            return f'<code class="gb-target">{escape(word.text)}</code>' if is_shown else ""
        if word.kind == "image":
            source = self._image_source(word.url, side)
            image = (
                f"<img{_written((('src', source), ('alt', word.text), *word.attributes))}>" if source else ""
            )
            name = " ".join(filter(None, [word.text and f'"{word.text}"', _shown_address(word.url)]))
            name = name.removesuffix("?new")
            caption = f'<code class="gb-target">{escape(name)}{"" if source else " (cannot be shown)"}</code>'
            return f'<span class="gb-image">{image}{caption}</span>' if is_changed or not source else image
        return word.text if word.kind == "html" else escape(word.text)


def _shown_address(url: str) -> str:
    return "" if url.startswith("data:") else url.rpartition("/")[2] if re.match("/(?!/)", url) else url


def _gap(blocks: Sequence[Block]) -> str:
    match blocks[0].tag:
        case "line":
            return '<span class="gb-line gb-gap"></span>'
        case "tr" | "tbody" | "tfoot":
            return '<tr><td class="gb-gap" colspan="99"></td></tr>'
        case "li":
            return '<li class="gb-gap"></li>'
    return '<div class="gb-gap"></div>'


def _written(attributes: Attributes) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in attributes)
