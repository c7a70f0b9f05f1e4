"""Find the HTML elements that readers do not see, because of a `hidden` attribute or an inline style."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_HIDING_STYLE = re.compile(r"(?i)display\s*+:\s*+none|visibility\s*+:\s*+hidden")


def may_hide_text(html: str) -> bool:
    """Whether the HTML might have a hidden element. If this returns False, there is no need to parse it."""
    # Bytes are put in lower case several times faster than text that is not ASCII.
    lowered = html.encode(errors="replace").lower()
    has_hidden = b"hidden" in lowered and lowered.count(b"hidden") > lowered.count(b"aria-hidden")
    return has_hidden or (b"display" in lowered and b"none" in lowered)


def is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    # `hidden="until-found"` does not count as hidden, since a browser reveals such an element when a reader
    # searches for its text.
    has_attribute = attributes.get("hidden", "until-found") != "until-found"
    return has_attribute or bool(_HIDING_STYLE.search(attributes.get("style") or ""))


def remove_hidden(tree: LexborHTMLParser) -> bool:
    """Remove the hidden elements from a tree, and return whether there were any."""
    hidden = [each for each in tree.css("[hidden], [style]") if is_hidden(each)]
    for node in hidden:
        node.decompose(recursive=False)
    return bool(hidden)


def without_hidden(html: str) -> str:
    if not may_hide_text(html):
        return html
    tree = LexborHTMLParser(f"<body>{html}")
    return (tree.body.inner_html or "") if remove_hidden(tree) and tree.body else html
