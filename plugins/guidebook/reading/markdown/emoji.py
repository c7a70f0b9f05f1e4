"""GitHub's emoji codes, such as `:rocket:`."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from pymdownx import gemoji_db

_CODE = re.compile(r"(?<![A-Za-z0-9]):[a-z0-9_+-]+:")


def emoji_codes(md: MarkdownIt) -> None:
    md.core.ruler.push("emoji", _replace)


def _replace(state: StateCore) -> None:
    for token in state.tokens:
        for child in token.children or ():
            if child.type == "text" and ":" in child.content and "://" not in child.content[:12]:
                # Save the text as written, because a heading's id is made from `:rocket:` and not from the
                # emoji.
                child.meta["written"] = child.content
                child.content = _CODE.sub(_emoji, child.content)


def _emoji(code: re.Match[str]) -> str:
    known = gemoji_db.emoji.get(gemoji_db.aliases.get(code[0], code[0]), {})
    points = known.get("unicode_alt") or known.get("unicode")
    return "".join(chr(int(point, 16)) for point in points.split("-")) if points else code[0]
