"""Markdown as Hugo renders it."""

import re
from bisect import bisect_right

from mdit_py_plugins.deflist import deflist_plugin

from guidebook.reading.markdown.admonitions import titled_alerts
from guidebook.reading.markdown.attributes import attributes
from guidebook.reading.markdown.code_spans import code_spans
from guidebook.reading.markdown.commonmark import renderer
from guidebook.reading.markdown.context import Syntax
from guidebook.reading.markdown.headings import explicit_ids
from guidebook.reading.markdown.maths import DOLLARS, brackets, maths_in_html

_TABLE = re.compile(r"^(?P<header>[^\n|]*+\|.*+)\n(?P<rule>(?=[^\n|]*+\|)(?=[^\n-]*+-)[ \t>|:-]++)$", re.M)
_FORMULAS = (DOLLARS, brackets(1))
_render = renderer(
    titled_alerts, explicit_ids, attributes, deflist_plugin, maths_in_html(*_FORMULAS), formulas=_FORMULAS
)


def with_full_headers(text: str) -> str:
    """Accept a table whose header has fewer cells than its delimiter row, as Hugo does."""
    edges = [edge for span in code_spans(text) for edge in span] if "|" in text else []

    def filled(table: re.Match[str]) -> str:
        header, missing = table["header"].rstrip(), _cells(table["rule"]) - _cells(table["header"])
        if missing <= 0 or bisect_right(edges, table.start("rule")) % 2:
            return table[0]
        return f"{header.removesuffix('|')}|{' |' * missing}\n{table['rule']}"

    return _TABLE.sub(filled, text)


def _cells(row: str) -> int:
    return len(re.split(r"(?<!\\)\|", row.strip(" \t>").removeprefix("|").removesuffix("|")))


SYNTAX = Syntax(to_html=lambda context, text: _render(context, with_full_headers(text)), has_math_fences=True)
