"""Convert an article's HTML to plain Markdown. Starting from HTML makes this work for every source format."""

import re
from functools import lru_cache
from html import escape
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from guidebook.reading.markdown.hidden_elements import remove_hidden
from guidebook.reading.markdown.model import Article, Example
from guidebook.support.text import digest

# The elements to remove, because they are useful only in a browser. Icons inside links are kept, so that the
# converter shows the URL of a link that has no text.
_FOR_BROWSERS = (
    "a.headerlink, script, style, svg:not(a svg), .linenos, "
    ".gb-tools, .gb-controls, .gb-picker, .tabbed-set > input"
)

# The characters that Markdown would read as markup. An underscore inside a word needs no escape.
_MARKUP = re.compile(r"\\|`|\*|\[|\]|<|~|&(?=#?\w+;)|_(?<![^\W_]_)|_(?![^\W_])")


@lru_cache(maxsize=1024)
def escape_markdown(text: str) -> str:
    """Return the text on one line, escaped so that Markdown shows it literally."""
    return re.sub(r"\A[#>+-]|(?<=\A\d)[.)](?= )", r"\\\g<0>", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def markdown_parts(html_parts: list[str], diagrams: list[Example]) -> list[str]:
    """Convert an article to Markdown, as a list in which text alternates with link numbers.

    `with_links` fills in the URLs later, since they differ between editions.
    """
    # Imported late: most builds need no converter.
    from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

    # Put a placeholder in place of each link's URL. Placeholders start with the article's digest, which
    # cannot occur in the article itself.
    mark = digest(*html_parts)
    links = [f"{mark}{number}x" for number in range(len(html_parts) - 1)]
    tree = LexborHTMLParser(Article(parts=html_parts).html(links))
    for node in tree.css(_FOR_BROWSERS):
        node.decompose(recursive=False)
    _restore_diagrams(tree, diagrams)
    remove_hidden(tree)
    _restore_formulas(tree)
    # The next two loops run in reverse to handle inner nodes first, since replacing a node destroys the nodes
    # inside it.
    for block in reversed(tree.css("div.highlight")):
        language = re.search(r"language-(\S+)", block.attrs.get("class") or "")
        title, code = block.css_first(".filename"), block.css_first("code")
        caption = f"<p><code>{escape(title.text())}</code></p>" if title else ""
        block.inner_html = caption + _code(code.text() if code else "", language[1] if language else "")
    for node in reversed(
        tree.css(".tabbed-set, div.admonition, .admonition-title, details[class]:not([class*=gb-])")
    ):
        _replace(node, _plain_block(node))
    # A cell of a Markdown table cannot hold a code block, so write each of its lines as inline code.
    for block in reversed(tree.css("td pre, th pre")):
        lines = (each.replace("  ", "\xa0\xa0") for each in block.text().rstrip("\n").split("\n"))
        _replace(block, "<br>".join(f"<code>{escape(each)}</code>" for each in lines), "span")
    _mark_escapes(tree, mark)
    options = ConversionOptions(
        bullets="-",
        extract_metadata=False,
        compact_tables=True,
        br_in_tables=True,
        # Markdown has no superscripts, and 10 to the power of 6 must not become 106.
        sup_symbol="<sup>",
        sub_symbol="<sub>",
        # Each of the next two options slows the converter considerably, so set it only if the page has that
        # element.
        exclude_selectors=["svg"] if tree.css_first("svg") else [],
        highlight_style="double_equal" if tree.css_first("mark") else "none",
        preprocessing=PreprocessingOptions(enabled=False),
    )
    text = convert(tree.html or "", options).content or ""
    # Shorten the marker to a null character, which cannot occur in HTML, and turn the marked escapes into
    # backslashes.
    text = re.sub(r"\0e(\d+)x", lambda each: f"\\{chr(int(each[1]))}", text.replace(mark, "\0"))
    return re.split(r"\0(\d+)x", text)


def _mark_escapes(tree: LexborHTMLParser, mark: str) -> None:
    """Replace each character that Markdown needs escaped with a marker, which later becomes the escape.

    The converter's own escaping is not used. It misses `alt` and `title` attributes, and adds needless
    backslashes to prose.
    """

    def marked(text: str) -> str:
        return _MARKUP.sub(lambda each: f"{mark}e{ord(each[0])}x", text)

    for node in tree.css("[alt], [title]"):
        for name in node.attributes.keys() & {"alt", "title"}:
            node.attrs[name] = marked(node.attrs[name] or "")
    code = {
        each.mem_id for node in tree.css("pre, code, kbd, samp") for each in node.traverse(include_text=True)
    }
    for node in list(tree.root.traverse(include_text=True)) if tree.root else ():
        if node.is_text_node and node.mem_id not in code and _MARKUP.search(text := node.text()):
            node.replace_with(marked(text))


def with_links(parts: list[str], urls: list[str]) -> str:
    return "".join(link_url(urls[int(part)]) if place % 2 else part for place, part in enumerate(parts))


def link_url(url: str) -> str:
    """Percent-encode the characters that would end a Markdown link."""
    return re.sub(r"[\s()<>\\]", lambda each: quote(each[0]), url)


def _restore_diagrams(tree: LexborHTMLParser, diagrams: list[Example]) -> None:
    """Replace each drawn diagram with a code block of its source.

    A diagram that failed to render is skipped, since it is a code block already.
    """
    shown = {node.text().strip() for node in tree.css("pre")} if diagrams else set()
    drawn = [each for each in diagrams if each.text.strip() not in shown]
    figures = tree.css("figure.gb-figure, div.mermaid")
    for figure, diagram in zip(figures, drawn, strict=True) if len(figures) == len(drawn) else ():
        _replace(figure, _code(diagram.text, diagram.language))


def _restore_formulas(tree: LexborHTMLParser) -> None:
    """Replace each formula by its TeX, as GitHub writes it: in a `math` fence, or as code between dollars."""
    for node in tree.css("math[alttext]"):
        latex = node.attrs["alttext"] or ""
        if node.attrs.get("display") == "block":
            _replace(node, _code(latex, "math"))
        else:
            _replace(node, f"$<code>{escape(latex)}</code>$", "span")


def _plain_block(node: LexborNode) -> str:
    classes = (node.attrs.get("class") or "").split()
    if "admonition-title" in classes:
        return f"<p><strong>{node.inner_html}</strong></p>"
    if node.tag == "details":
        return f"<blockquote>{node.html}</blockquote>"
    if "admonition" in classes:
        return f"<blockquote>{node.inner_html}</blockquote>"
    labels, blocks = (
        [each for child in node.iter() if name in (child.attrs.get("class") or "") for each in child.iter()]
        for name in ("tabbed-labels", "tabbed-content")
    )
    tabs = zip(labels, blocks, strict=False)
    return "".join(
        f"<p><strong>{escape(label.text())}</strong></p>{block.inner_html}" for label, block in tabs
    ) or (node.inner_html or "")


def _code(text: str, language: str) -> str:
    return f'<pre><code class="language-{escape(language)}">{escape(text)}</code></pre>'


def _replace(node: LexborNode, html: str, tag: str = "div") -> None:
    if replacement := LexborHTMLParser(f"<{tag}>{html}</{tag}>").css_first(tag):
        node.replace_with(replacement)
