"""An article as plain Markdown. It is made from the HTML, in which every format's constructs are resolved."""

import re
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from guidebook.markdown.model import Article

# Stands for a link's address, which differs from edition to edition. No text has such a character.
_SLOT = re.compile("\uf8ff(\\d+)\uf8ff")
_FOR_BROWSERS = "a.headerlink, script, style, .linenos, .gb-tools, .gb-controls, .tabbed-set > input"


def markdown_with_slots(article: Article) -> str:
    # Imported late: most builds need no converter.
    from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

    parts = [part.replace("\uf8ff", "") for part in article.parts]
    slots = [f"\uf8ff{number}\uf8ff" for number in range(len(article.links))]
    tree = LexborHTMLParser(Article(parts=parts).html(slots))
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
    return convert((tree.body and tree.body.html) or "", options).content or ""


def with_links(markdown: str, urls: list[str]) -> str:
    safe = str.maketrans({" ": "%20", "(": "%28", ")": "%29", "\n": ""})
    return _SLOT.sub(lambda slot: urls[int(slot[1])].translate(safe), markdown)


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
