"""Parse a text and its tokens into a tree of plain text and component uses."""

from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from guidebook import limits
from guidebook.errors import LimitError
from guidebook.reading.component_tokens import ComponentToken
from guidebook.reading.markdown.code_spans import code_spans
from guidebook.reading.markdown.model import WrittenAt
from guidebook.render.components.layout import as_plain_text
from guidebook.render.components.traced_text import Traced

# `Call.before` keeps at most this many characters of a line. Without a limit, a line with thousands of
# components would be slow to parse.
_LOOK_BACK = 200


class Call(Struct, frozen=True):
    token: ComponentToken
    # The source text, from the opening token to the closing one.
    written: Traced
    # The text that precedes the component on its line.
    before: str
    inner: "list[Traced | Call]"
    closing: ComponentToken

    @property
    def place(self) -> WrittenAt:
        return self.written.lines[0]


class ParsedText:
    def __init__(self, source: Traced, path: str, tokens: list[ComponentToken], in_code: bool) -> None:
        self.path = path
        self._source = source
        self._marks = tokens
        self._in_code = in_code
        self._closings = _closings(tokens)
        self.parts: list[Traced | Call] = (
            self._between(0, len(source.text), range(len(tokens)), 0) if tokens else [source]
        )

    def is_in_code(self, call: Call) -> bool:
        return self._in_code or bisect_right(self._code_edges, call.token.start) % 2 == 1

    def shown(self, call: Call, text: str) -> str:
        """Escape text so that readers see it literally."""
        may_be_code = self.is_in_code(call) or call.before.startswith(("    ", "\t"))
        return text if may_be_code else as_plain_text(text)

    def tag(self, call: Call, token: ComponentToken) -> Traced:
        """Return a call's opening or closing tag, as readers should see it."""
        written = self._slice(token.start, token.end)
        return Traced(self.shown(call, written.text), written.lines)

    def page_line(self, call: Call) -> int:
        include, line = call.place
        return 1 if include else line

    @cached_property
    def _code_edges(self) -> list[int]:
        return [edge for span in code_spans(self._source.text) for edge in span]

    @cached_property
    def _breaks(self) -> list[int]:
        return [end - 1 for end in accumulate(len(line) + 1 for line in self._source.text.split("\n"))]

    def _between(self, position: int, end: int, indexes: range, depth: int) -> list[Traced | Call]:
        if depth > limits.PAGE_NESTING:
            raise LimitError(f"its components are nested more than {limits.PAGE_NESTING} levels deep")
        parts: list[Traced | Call] = []
        index = indexes.start
        while index < indexes.stop:
            last = self._closings.get(index, index)
            token, closing = self._marks[index], self._marks[last]
            inside = range(index + 1, last)
            inner = self._between(token.end, closing.start, inside, depth + 1) if last > index else []
            call = Call(
                token, self._slice(token.start, closing.end), self._before(token.start), inner, closing
            )
            parts += [self._slice(position, token.start), call]
            position, index = closing.end, last + 1
        return [*parts, self._slice(position, end)]

    def _slice(self, start: int, end: int) -> Traced:
        first, last = bisect_left(self._breaks, start), bisect_left(self._breaks, max(start, end))
        return Traced(self._source.text[start:end], self._source.lines[first : last + 1])

    def _before(self, position: int) -> str:
        line = bisect_left(self._breaks, position)
        start = self._breaks[line - 1] + 1 if line else 0
        return self._source.text[start : min(position, start + _LOOK_BACK)]


def outside_components(position: int, tokens: list[ComponentToken]) -> int:
    """If `position` is inside a component, return the end of the outermost one. Otherwise return it as is."""
    closings = _closings(tokens)
    spans = ((token.start, tokens[closings.get(index, index)].end) for index, token in enumerate(tokens))
    return max((end for start, end in spans if start < position < end), default=position)


def _closings(tokens: list[ComponentToken]) -> dict[int, int]:
    """Map the index of each opening token to that of its closing one. Unmatched tokens stand alone."""
    closings, opened, counts = {}, list[int](), Counter[str]()
    for index, token in enumerate(tokens):
        if token.role == "open":
            opened.append(index)
            counts[token.name] += 1
        while token.role == "close" and counts[token.name]:
            name = tokens[start := opened.pop()].name
            counts[name] -= 1
            if name == token.name:
                closings[start] = index
                break
    return closings
