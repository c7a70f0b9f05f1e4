"""An article as plain Markdown. It is made from the HTML, in which every format's constructs are resolved."""

import re
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from guidebook.markdown.model import Article
from guidebook.text import digest

_FOR_BROWSERS = "a.headerlink, script, style, .linenos, .gb-tools, .gb-controls, .tabbed-set > input"


def markdown_parts(article: Article) -> list[str]:
    """Its text, with the number of a link at every other place, since their addresses differ by edition."""
    # Imported late: most builds need no converter.
    from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

    # No text can contain its own digest.
    mark = digest(*article.parts)
    tree = LexborHTMLParser(article.html([f"{mark}{number}x" for number in range(len(article.links))]))
    for node in tree.css(_FOR_BROWSERS):
        node.decompose(recursive=False)
    _restore_diagrams(tree, article)
    for block in tree.css("div.highlight"):
        language = re.search(r"language-(\S+)", block.attrs.get("class") or "")
        title, code = block.css_first(".filename"), block.css_first("code")
        caption = f"<p><code>{escape(title.text())}</code></p>" if title else ""
        _replace(block, caption + _code(code.text() if code else "", language[1] if language else ""))
    # The innermost first, as each is written anew.
    for node in reversed(tree.css(".tabbed-set, div.admonition, .admonition-title")):
        _replace(node, _plain_block(node))
    options = ConversionOptions(
        bullets="-",
        extract_metadata=False,
        compact_tables=True,
        exclude_selectors=["svg"],
        preprocessing=PreprocessingOptions(enabled=False),
    )
    return re.split(rf"{mark}(\d+)x", convert(tree.html or "", options).content or "")


def with_links(parts: list[str], urls: list[str]) -> str:
    safe = str.maketrans({" ": "%20", "(": "%28", ")": "%29", "\n": ""})
    return "".join(urls[int(part)].translate(safe) if place % 2 else part for place, part in enumerate(parts))


def _restore_diagrams(tree: LexborHTMLParser, article: Article) -> None:
    """A diagram that could not be drawn is code already, and so has no figure."""
    shown = {node.text().strip() for node in tree.css("pre")} if article.diagrams else set()
    drawn = [each for each in article.diagrams if each.text.strip() not in shown]
    figures = tree.css("figure.gb-figure, div.mermaid")
    for figure, diagram in zip(figures, drawn, strict=True) if len(figures) == len(drawn) else ():
        _replace(figure, _code(diagram.text, diagram.language))


def _plain_block(node: LexborNode) -> str:
    classes = (node.attrs.get("class") or "").split()
    if "admonition-title" in classes:
        return f"<p><strong>{node.inner_html}</strong></p>"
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


def _replace(node: LexborNode, html: str) -> None:
    if replacement := LexborHTMLParser(f"<div>{html}</div>").css_first("div"):
        node.replace_with(replacement)
