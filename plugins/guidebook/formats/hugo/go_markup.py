"""Find where a Go template prints each value: as text, inside a tag, or hidden from readers."""

import re
from typing import Literal

from selectolax.lexbor import LexborHTMLParser

from guidebook.formats.hugo.go_syntax import Action, Node, walk

Context = Literal["text", "tag", "hidden"]

_MARK = re.compile("\ue000(\\d+)\ue001")
_HIDING = ", ".join(
    [
        *("script", "style", "template", "noscript", "iframe", "title", "dialog:not([open])", "[hidden]"),
        *(".hidden", ".hide", ".is-hidden", ".invisible", '.d-none:not([class*=" d-"][class*="-block"])'),
    ]
)
_HIDING_STYLE = re.compile(r"(?i)display\s*+:\s*+none|visibility\s*+:\s*+hidden")


def print_contexts(nodes: tuple[Node, ...]) -> dict[Action, Context]:
    """Return where each printing action puts its value: in text, inside a tag, or in hidden HTML.

    The HTML of all branches is joined for this, as if every branch ran.
    """
    html, actions = [], list[Action]()
    for node in walk(nodes):
        if isinstance(node, str):
            html.append(node.replace("\ue000", ""))
        elif node.prints:
            html.append(f" \ue000{len(actions)}\ue001 ")
            actions.append(node)
        else:
            html.append(" ")
    return dict(zip(actions, _contexts("".join(html), len(actions)), strict=True))


def shows_what_follows(html: str) -> bool:
    return _contexts(f"{html}\ue0000\ue001", 1) == ["text"]


def _contexts(html: str, count: int) -> list[Context]:
    page = LexborHTMLParser(f"<body>{html}")
    # Start by marking every value as hidden, and then overwrite those found in a tag or in text. The values
    # that remain are inside HTML comments.
    found: dict[str, Context] = dict.fromkeys(_MARK.findall(page.html or ""), "hidden")
    elements = page.css("*")
    in_tags = " ".join(f"{name} {value}" for each in elements for name, value in each.attributes.items())
    styled = [each for each in elements if _HIDING_STYLE.search(each.attributes.get("style") or "")]
    hidden = set(_MARK.findall("".join(each.html or "" for each in [*page.css(_HIDING), *styled])))
    found |= dict.fromkeys(_MARK.findall(in_tags), "tag")
    found |= dict.fromkeys(_MARK.findall(page.text() or ""), "text")
    return ["hidden" if str(each) in hidden else found.get(str(each), "tag") for each in range(count)]
