"""Accept a table whose header has fewer cells than its delimiter row, as Hugo does."""

import re
from bisect import bisect_right

from guidebook.reading.markdown.code_spans import code_spans

_START = re.compile(r"^(?P<header>[^\n|]*+\|.*+)\n(?P<rule>(?=[^\n|]*+\|)(?=[^\n-]*+-)[ \t>|:-]++)$", re.M)


def with_full_headers(text: str) -> str:
    edges = [edge for span in code_spans(text) for edge in span] if "|" in text else []

    def filled(table: re.Match[str]) -> str:
        header, missing = table["header"].rstrip(), _cells(table["rule"]) - _cells(table["header"])
        if missing <= 0 or bisect_right(edges, table.start("rule")) % 2:
            return table[0]
        return f"{header.removesuffix('|')}|{' |' * missing}\n{table['rule']}"

    return _START.sub(filled, text)


def _cells(row: str) -> int:
    return len(re.split(r"(?<!\\)\|", row.strip(" \t>").removeprefix("|").removesuffix("|")))
