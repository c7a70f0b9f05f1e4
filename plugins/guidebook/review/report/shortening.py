"""Shorten a comparison by leaving out long unchanged stretches."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from guidebook.review.report.model import Block

_LINES_AROUND = 3
_SHORT_TEXT = 240
_TITLES = ("admonition-title", "gb-tab-title")


def shortened(blocks: Sequence[Block]) -> tuple[Block, ...]:
    wanted = set(_wanted(blocks))
    kept: list[Block] = []
    for is_wanted, group in groupby(enumerate(blocks), lambda pair: pair[0] in wanted):
        stretch = [block for _, block in group]
        if is_wanted or (len(stretch) == 1 and _is_short(stretch[0])):
            kept += map(_shortened_inside, stretch)
        else:
            kept.append(Block("gap", children=tuple(stretch)))
    return tuple(kept)


def _shortened_inside(block: Block) -> Block:
    if block.side or not block.has_changes or block.tag in ("tr", "pair"):
        return block
    return replace(block, children=shortened(block.children))


def _wanted(blocks: Sequence[Block]) -> Iterator[int]:
    """Yield the indexes of the blocks to show: each change, the headings above it, and a little context."""
    headings: list[int] = []
    for index, block in enumerate(blocks):
        if level := block.heading_level:
            headings = [each for each in headings if blocks[each].heading_level < level]
            # Skip the page's title, which the report shows already.
            if level > 1:
                headings.append(index)
        if block.tag in ("summary", "thead") or dict(block.attributes).get("class") in _TITLES:
            yield index
        if block.has_changes:
            yield from (index, *headings)
            if block.tag == "line":
                yield from range(index - _LINES_AROUND, index + _LINES_AROUND + 1)
            elif index and not level and _is_short(blocks[index - 1]):
                yield index - 1


def _is_short(block: Block) -> bool:
    has_picture = bool(block.html) or any(word.kind == "image" for word in block.words)
    return (
        len(block.text) < _SHORT_TEXT and not has_picture and block.tag in ("p", "text", "li", "tr", "line")
    )
