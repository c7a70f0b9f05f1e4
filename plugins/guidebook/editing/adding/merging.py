"""Merge a hand-made copy into its guide, with a three-way merge of whole Markdown blocks.

An ambiguous merge raises `MergeError`.
"""

from collections import Counter
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from markdown_it import MarkdownIt

from guidebook.editing.adding.own_lines import closest_bodies, comparable_text, kept_share
from guidebook.sources.git import GitFailedError, git
from guidebook.support.values import grouped

# A copy counts as derived from a revision only if it still contains this fraction of the revision's text.
_LEAST_KEPT = 0.5


class MergeError(Exception):
    """Why a copy cannot be merged into its guide."""


def merged_body(copy: str, guide: str, revisions: list[str]) -> str:
    """Return the guide's body with the copy's changes merged in. The closest revision is the merge base."""
    bases = closest_bodies(copy, revisions)
    if any(kept_share(copy, base) < _LEAST_KEPT for base in bases):
        raise MergeError("it is too far from every revision of its guide to tell what it changed")
    ours, theirs = _blocks(copy), _blocks(guide)
    merged, *others = (_merged(_aligned(ours, base), base, theirs) for base in map(_blocks, bases))
    if any(each != merged for each in others):
        raise MergeError("it is equally close to several revisions of its guide, which merge differently")
    if Counter(map(_kind, merged)) - (Counter(map(_kind, ours)) | Counter(map(_kind, theirs))):
        raise MergeError("it and upstream have added the same block or a title, in different places")
    body = _joined(merged, guide)
    if _blocks(body) != merged:
        raise MergeError("one of its blocks would run into one of upstream's")
    return body


def _blocks(body: str) -> list[str]:
    """Split a text into its outermost blocks, such as a paragraph or a whole list, table or fence."""
    lines = body.split("\n")
    tokens = MarkdownIt().enable("table").disable("inline").parse(body)
    cuts = {0, len(lines), *(line for each in tokens if each.level == 0 for line in each.map or ())}
    blocks = ("\n".join(lines[start:end]).strip("\n") for start, end in pairwise(sorted(cuts)))
    return [each for each in blocks if each.strip()]


def _kind(block: str) -> str:
    """Return a key for comparing blocks: the block's text, except that all `# ` titles get the same key."""
    return "# " if block.startswith("# ") else block


def _aligned(copy: list[str], base: list[str]) -> list[str]:
    """Undo the side effects of copying a page, so that the merge does not treat them as edits.

    These are changed link targets, changed white space, and a title moved to the front matter.
    """
    originals, copied = grouped(base, comparable_text), Counter(map(comparable_text, copy))
    pairs = {key: iter(each) for key, each in originals.items() if len(each) == copied[key]}
    blocks = [next(pairs[key]) if (key := comparable_text(each)) in pairs else each for each in copy]
    has_lost_title = base and _kind(base[0]) == "# " and "# " not in map(_kind, copy)
    return [base[0], *blocks] if has_lost_title else blocks


def _merged(ours: list[str], base: list[str], theirs: list[str]) -> list[str]:
    """Merge three lists of blocks with git. Each block is written as one number, so git cannot split it."""
    blocks = list(dict.fromkeys([*ours, *base, *theirs]))
    numbers = {block: number for number, block in enumerate(blocks)}
    sides = {"ours": ours, "base": base, "theirs": theirs}
    with TemporaryDirectory() as folder:
        for name, side in sides.items():
            Path(folder, name).write_text("".join(f"{numbers[each]}\n" for each in side))
        try:
            output = git(Path(folder), "merge-file", "--stdout", *sides)
        except GitFailedError:
            raise MergeError("it and upstream have changed the same or neighbouring blocks") from None
    return [blocks[int(number)] for number in output.split()]


def _joined(blocks: list[str], guide: str) -> str:
    """Join blocks with blank lines.

    Blocks that are also adjacent in the guide keep their original spacing, so that the patch stays small.
    """
    gaps: dict[tuple[str, str], list[str]] = {}
    end = 0
    # The empty string represents the start and the end of the text.
    for pair in pairwise(["", *_blocks(guide), ""]):
        start = guide.index(pair[1], end) if pair[1] else len(guide)
        gaps.setdefault(pair, []).append(guide[end:start])
        end = start + len(pair[1])
    parts = []
    for first, second in pairwise(["", *blocks, ""]):
        usual = "\n" * (bool(first) + bool(first and second))
        parts += [known.pop(0) if (known := gaps.get((first, second))) else usual, second]
    return "".join(parts)
