"""GitHub's autolinks."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin


def autolinks(md: MarkdownIt) -> None:
    md.use(gfm_autolink_plugin)
    md.core.ruler.push("whole_addresses", _whole_addresses)


def _whole_addresses(state: StateCore) -> None:
    """Fix e-mail autolinks with an underscore. The plugin would link only the part after it."""
    for children in (token.children for token in state.tokens if token.children and "@" in token.content):
        for before, link, label in zip(children, children[1:], children[2:], strict=False):
            is_address = link.info == "auto" and link.attrs.get("href") == f"mailto:{label.content}"
            if is_address and (start := re.search(r"[\w.+-]*_$", before.content[-64:], re.ASCII)):
                before.content = before.content.removesuffix(start[0])
                label.content = start[0] + label.content
                link.attrSet("href", f"mailto:{label.content}")
