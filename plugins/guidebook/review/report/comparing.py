"""Merge a page's old and new versions, marking each block and word as deleted, inserted or unchanged."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from msgspec.structs import replace
from rapidfuzz import fuzz

from guidebook.review.report.model import Block, Side, Word
from guidebook.support.sequence_diff import aligned, runs

_KEY = attrgetter("key")
# The similarity, out of 100, that unrelated texts in the same language reach by chance.
_CHANCE = 50
_COMPARED_CHARACTERS = 1000


def compared(old: Sequence[Block], new: Sequence[Block]) -> tuple[Block, ...]:
    return tuple(block for was, now in aligned(old, new, _KEY, _likeness) for block in _merged(was, now))


def compared_words(old: Sequence[Word], new: Sequence[Word]) -> tuple[Word, ...]:
    stretches = list(runs(old, new, _KEY))
    words: list[Word] = []
    deleted: list[Word] = []
    inserted: list[Word] = []
    for index, (is_equal, before, after) in enumerate(stretches):
        # If only a space or a short word separates two changes, merge them into one, which reads better.
        is_chance = (
            0 < index < len(stretches) - 1 and _is_slight(after) and _is_text(deleted[-1:] + inserted[-1:])
        )
        if is_equal and not is_chance:
            words += [*deleted, *inserted, *after]
            deleted, inserted = [], []
        else:
            deleted += [replace(word, side="del") for word in before]
            inserted += [replace(word, side="ins") for word in after]
    return (*words, *deleted, *inserted)


def _is_slight(words: Sequence[Word]) -> bool:
    return _is_text(words) and len("".join(word.text for word in words).strip().encode()) <= 3


def _is_text(words: Sequence[Word]) -> bool:
    return all(word.kind == "text" for word in words)


def _likeness(was: Block, now: Block) -> float:
    if (was.tag, was.attributes) != (now.tag, now.attributes) or (was.words and now.children):
        return 0
    if was.children and now.words:
        return 0
    ratio = fuzz.ratio(was.text[:_COMPARED_CHARACTERS], now.text[:_COMPARED_CHARACTERS])
    # Pair two lists, tables or diagrams however little text they share, so that they show as one edit.
    is_frame = bool(was.html) or (bool(was.children) and was.tag not in ("tr", "li"))
    is_short = len(was.words) + len(now.words) < 12
    return ratio + 1 if ratio > _CHANCE or is_frame or is_short else 0


def _merged(was: Block | None, now: Block | None) -> Iterator[Block]:
    is_same_kind = was and now and (was.tag, was.attributes) == (now.tag, now.attributes)
    if not was or not now or not is_same_kind or _is_reindented(was, now):
        yield from _whole(was, "del")
        yield from _whole(now, "ins")
    elif was.key == now.key:
        yield now if was.anchor == now.anchor else _with_anchors(was, now)
    elif was.tag == "figure" and was.html and now.html:
        yield Block("pair", children=(*_whole(was, "del"), *_whole(now, "ins")), has_changes=True)
    elif was.children or now.children:
        yield replace(now, children=_compared_children(was, now), words=(), html="", has_changes=True)
    else:
        yield replace(now, words=compared_words(was.words, now.words), has_changes=True)


def _is_reindented(was: Block, now: Block) -> bool:
    """Whether a line of code changed its indentation.

    Such a line is shown twice, as deleted and as inserted. A word diff would put the old and the new
    indentation on one line, making it look more deeply indented than either.
    """
    old, new = (len(each.text) - len(each.text.lstrip()) for each in (was, now))
    return now.tag == "line" and old != new and min(old, new) > 0


def _whole(block: Block | None, side: Side) -> Iterator[Block]:
    if block:
        yield replace(block, side=side, has_changes=True)


def _with_anchors(was: Block, now: Block) -> Block:
    """Show a heading's anchors when they changed but its text did not."""
    anchors = Word(f"#{was.anchor}", "target", side="del"), Word(f"#{now.anchor}", "target", side="ins")
    return replace(now, words=now.words + anchors, has_changes=True)


def _compared_children(was: Block, now: Block) -> tuple[Block, ...]:
    if was.tag == "table":
        was, now = _with_same_columns(was, now)
    if was.tag == "tr" and len(was.children) == len(now.children):
        return tuple(map(_compared_cell, was.children, now.children))
    return compared(_contents(was), _contents(now))


def _contents(block: Block) -> tuple[Block, ...]:
    return (replace(block, tag="text", attributes=()),) if block.words else block.children


def _compared_cell(was: Block, now: Block) -> Block:
    """Compare a table cell's old and new content. The result is always one cell, to keep columns aligned."""
    if was.key == now.key:
        return now
    children = compared(_contents(was), _contents(now))
    return replace(now, children=children, words=(), has_changes=True)


def _with_same_columns(was: Block, now: Block) -> tuple[Block, Block]:
    """Pad both tables with empty columns so that their headers line up."""
    old, new = ([row for part in table.children for row in part.children] for table in (was, now))
    widths = [{len(row.children) for row in rows} for rows in (old, new)]
    if widths[0] == widths[1] or any(len(each) != 1 for each in widths):
        return was, now
    columns = list(aligned(old[0].children, new[0].children, _KEY, _likeness))

    def widened(table: Block, side: int) -> Block:
        def wider(row: Block) -> Block:
            cells = iter(row.children)
            empty = Block(row.children[0].tag if row.children else "td")
            return replace(row, children=tuple(next(cells) if each[side] else empty for each in columns))

        parts = (replace(part, children=tuple(map(wider, part.children))) for part in table.children)
        return replace(table, children=tuple(parts))

    return widened(was, 0), widened(now, 1)
