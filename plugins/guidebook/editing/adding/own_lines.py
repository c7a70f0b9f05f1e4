"""Find the lines of a hand-copied page that its upstream guide never had.

These are called the copy's "own lines". A copy without any can be deleted without losing text.
"""

import ast
import json
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import unescape
from itertools import chain, groupby, pairwise
from textwrap import dedent
from typing import Any

from msgspec import Struct
from rapidfuzz import fuzz, process

from guidebook.errors import TextError
from guidebook.reading.front_matter import BLOCK, PageText
from guidebook.reading.markdown.code_spans import CODE, CODE_PATTERN
from guidebook.reading.model import Guide
from guidebook.support.data import compose_yaml, construct
from guidebook.support.file_names import is_attachment, without_suffix
from guidebook.support.values import grouped

# Front matter keys that may differ between a copy and its guide without being reported. Either their effect
# is moved to mkdocs.yml (see carrying.py), or its loss is detected later (see obstacles.py).
_CARRIED_KEYS = """
    title linktitle sidebar_label description weight sidebar_position sort_rank nav_order order aliases
    unlisted draft published id slug url menu menus toc_hide
"""
# Front matter keys that have no effect on a guide's page. They are dropped, and the plan says so.
_IDLE_KEYS = "date lastmod publishdate last_update toc type layout keywords"

# The target of a link or an image, in Markdown or HTML.
_LINK_TARGET = re.compile(
    r"""(?<=\]\()\s*+(?:<[^<>]*+>|\{\{[<%][^{}]*+\}\}[^()\s]*+|(?:[^()\s\]]|\([^()\s]*+\))*+)"""
    r"""|(?<=(?:href|\ssrc)=)(?:"[^"]*+"|'[^']*+')"""
)
# Matches a link reference definition such as `[name]: url`, but not a footnote, whose name starts with `^`.
_REFERENCE = re.compile(r"( {0,3}\[[^^\]][^\]]*+\]:)[ \t]*+\S++[ \t]*+")
_HAS_SCHEME = re.compile(r"[A-Za-z][\w+.-]*+:")
_ESCAPE = re.compile(r"\\(?=[!-/:-@\[-`{-~])")
_BULLET = re.compile(r"\A([ \t>]*+)[*+](?=[ \t])")
_FENCE = re.compile(r"[ \t>]*+(`{3,}+(?!.*`)|~{3,}+)(.*)")
_INDENTED_BLOCK = re.compile(r"(?mi)^[ \t]*+```(ya?ml|py|python)\b.*+\n((?:(?![ \t]*+```).*+\n)++)")
# Code languages in which spaces are ignored, since formatters add and remove them. In other languages, such
# as shell, spaces are significant.
_FORMATTED = re.compile(
    r"(?i)\s*(ya?ml|json\w?|toml|[jt]sx?|javascript|typescript|css|html|go|golang|py|python)\b"
)
_COMMENT = re.compile(r"(?s)<!--(.*?)(?:-->|\Z)")
_COMMENT_SIGNS = {"{/*": "<!--", "*/}": "-->"}
_CODE_OR_COMMENT_SIGN = re.compile(rf"{CODE}|\{{/\*|\*/\}}", re.M)
# Matches a comment in front matter. It also matches a quoted value, so that the `#` in `title: "Step #1"` is
# not taken for a comment.
_QUOTED_OR_COMMENT = re.compile(r"""(?<!\S)(?:"[^"\n]*+"|'[^'\n]*+'|#.*+)""")
# Matches a table's separator row or a horizontal rule, such as `|---|---|` or `---`.
_DASHES = re.compile(r"[|:-]*+")


class OwnLine(Struct, frozen=True):
    text: str
    # The most similar line of the current guide, or "" if none is similar.
    upstream: str = ""
    is_front_matter: bool = False


def own_lines(copy: Guide, guide: Guide, revisions: Iterable[PageText | Guide]) -> list[OwnLine]:
    """Return the copy's lines that are in no revision of the guide, starting with its front matter.

    The comparison ignores link targets, escapes, white space, line breaks within a paragraph, the bullet
    character of a list, and a colon after a heading. In code, backslashes and most spaces are significant.
    """
    known, bodies = set[str](), set[str]()
    settings: list[dict[str, Any]] = []
    meanings: dict[str, set[str]] = defaultdict(set)
    for revision in revisions:
        settings.append(revision.meta)
        bodies.add(revision.body)
        known.add(_comparable(f"# {revision.meta.get('title')}"))
        known |= _lines_and_paragraphs(revision.body)
        for letters, meaning, _ in _indented_blocks(revision.body):
            meanings[letters].add(meaning)
    found = [
        OwnLine(f"{key}: {json.dumps(value, ensure_ascii=False, default=str)}", is_front_matter=True)
        for key, value in copy.meta.items()
        if key.lower() not in f"{_CARRIED_KEYS} {_IDLE_KEYS}".split()
        and value not in (None, "", [], {})
        and all(each.get(key) != value for each in settings)
    ]
    current = [line.strip() for line in guide.body.split("\n")]
    for paragraph in _paragraphs(copy.body):
        if "".join(key for _, key in paragraph) not in known:
            lines = (line for line, key in paragraph if key not in known and not _DASHES.fullmatch(key))
            found += (OwnLine(line, _nearest(line, current)) for line in lines)
    found += (OwnLine(f"{line} (this line has another place)") for line in _moved_lines(copy.body, bodies))
    found += (OwnLine(f"{line} (this line is repeated)") for line in _repeated_lines(copy.body, bodies))
    for letters, meaning, text in _indented_blocks(copy.body):
        if meaning and meanings[letters] and meaning not in meanings[letters]:
            found.append(OwnLine(f"{text.strip().splitlines()[0]} (this code is indented differently)"))
    found += (OwnLine(f"`{own}`", f"`{other}`") for own, other in _respelled_code(copy.body, bodies))
    return found


def closest_bodies(copy: str, revisions: list[str]) -> list[str]:
    """Return the revisions that differ from the copy in the fewest lines."""
    own = _lines_and_paragraphs(copy)
    by_distance = grouped(revisions, lambda each: len(_lines_and_paragraphs(each) ^ own))
    return by_distance[min(by_distance)]


def kept_share(copy: str, revision: str) -> float:
    """Return the fraction of the revision's text, in characters, whose lines the copy also contains."""
    own, kept, total = _lines_and_paragraphs(copy), 0, 0
    for paragraph in _paragraphs(revision):
        whole = "".join(key for _, key in paragraph)
        kept += sum(len(key) for _, key in paragraph if whole in own or key in own)
        total += len(whole)
    return kept / max(total, 1)


def comparable_text(text: str) -> str:
    """Normalise a text for comparison, removing what usually changes when a page is copied or formatted."""
    return "".join(key for _, key in _lines(text))


def _respelled_code(body: str, revisions: set[str]) -> Iterator[tuple[str, str]]:
    """Yield (copy's code, upstream's code) for inline code that differs only in spaces or backslashes."""
    known = {span for each in revisions for span in _code_spans(each)}
    by_letters = {_comparable(span): span for span in sorted(known)}
    for span in _code_spans(body):
        if span not in known and _comparable(span) in by_letters:
            yield span, by_letters[_comparable(span)]


@lru_cache(maxsize=1024)
def _code_spans(body: str) -> list[str]:
    spans = (found[0].strip("`") for found in CODE_PATTERN.finditer(body) if found["ticks"])
    # Unescape `\|`, which is how a Markdown table has to write `|`, even inside code.
    return list(dict.fromkeys(" ".join(each.replace("\\|", "|").split()) for each in spans))


def _moved_lines(body: str, revisions: set[str]) -> Iterator[str]:
    """Yield the lines that the copy has reordered.

    Take two consecutive lines of the copy, A and then B. B counts as reordered if it comes before A in every
    revision that contains both lines.
    """
    places = [_places(each) for each in revisions]
    lines = [(line, key) for line, key in _lines(body) if key in _places(body)]
    for (_, first), (line, second) in pairwise(lines):
        orders = {each[first] < each[second] for each in places if first in each and second in each}
        if orders == {False}:
            yield line


def _repeated_lines(body: str, revisions: set[str]) -> list[str]:
    """Return the upstream lines that occur more often in the copy than in any revision of the guide."""
    counts, most = _line_counts(body), Counter[str]()
    for each in revisions:
        most |= _line_counts(each)
    return list({key: line for line, key in _lines(body) if 0 < most[key] < counts[key]}.values())


@lru_cache(maxsize=1024)
def _line_counts(body: str) -> Counter[str]:
    """Count each line that has words, apart from headings and fences, which copying often adds."""
    lines = (key for line, key in _lines(body) if not _FENCE.match(line) and not line.startswith("##"))
    return Counter(key for key in lines if re.search(r"\w", key))


@lru_cache(maxsize=1024)
def _places(body: str) -> dict[str, int]:
    """Map each normalised line that contains words and occurs only once to its position in the text."""
    keys = [key for _, key in _lines(body)]
    counts = Counter(keys)
    return {key: number for number, key in enumerate(keys) if counts[key] == 1 and re.match(r"[^`~]*\w", key)}


def cut_lines(copy: Guide, guide: Guide, revisions: Iterable[PageText | Guide]) -> list[str]:
    """Return the guide's lines that were left out of the copy.

    A line counts only if it is also in the revision that is most similar to the copy. This skips the lines
    that upstream added after the copy was made.
    """
    own = _lines_and_paragraphs(copy.body)
    closest = min((_lines_and_paragraphs(each.body) for each in revisions), key=lambda each: len(each ^ own))
    paragraphs = (each for each in _paragraphs(guide.body) if "".join(key for _, key in each) not in own)
    lines = (line for each in paragraphs for line, key in each if key in closest and key not in own)
    return [line for line in lines if re.search(r"\w", line) and not line.startswith("# ")]


def outdated_lines(copy: Guide, guide: Guide, own: list[OwnLine]) -> list[str]:
    """Return the copy's lines that upstream had, and has since removed or reworded."""
    current, named = _lines_and_paragraphs(guide.body), {each.text for each in own}
    paragraphs = (each for each in _paragraphs(copy.body) if "".join(key for _, key in each) not in current)
    lines = (line for each in paragraphs for line, key in each if key not in current)
    return [line for line in lines if re.search(r"\w", line) and line not in named]


def comments_out(copy: Guide, guide: Guide) -> bool:
    """Whether the copy has a line of words in a comment, which the guide has outside its comments."""
    own, theirs = (with_html_comments(each.body) for each in (copy, guide))
    hidden = (key for comment in _COMMENT.findall(own) for _, key in _lines(comment) if re.search(r"\w", key))
    return not _lines_and_paragraphs(_COMMENT.sub("", theirs)).isdisjoint(hidden)


def with_html_comments(text: str) -> str:
    """Turn MDX's comments into HTML's, which every format hides."""
    return _CODE_OR_COMMENT_SIGN.sub(lambda found: _COMMENT_SIGNS.get(found[0], found[0]), text)


def own_urls(copy: Guide, guide: Guide) -> list[str]:
    """Return the copy's URLs and attachments that the guide does not link to.

    Copying often turns a relative link into a full URL. So a URL is not returned if one of the guide's
    relative links ends in the same file name.
    """
    theirs = set(_link_targets(guide.body))
    names = {_last_step(each) for each in theirs if not _HAS_SCHEME.match(each)} - {""}
    own = (each for each in _link_targets(copy.body) if _HAS_SCHEME.match(each) or is_attachment(each))
    return [each for each in dict.fromkeys(own) if each not in theirs and _last_step(each) not in names]


def _link_targets(body: str) -> Iterator[str]:
    yield from (found[0].strip("<>\"' ") for found in _LINK_TARGET.finditer(body))
    references = filter(None, map(_REFERENCE.fullmatch, body.split("\n")))
    yield from (found[0].removeprefix(found[1]).strip("<> \t") for found in references)


def _last_step(url: str) -> str:
    return without_suffix(url.partition("#")[0].rstrip("/").rpartition("/")[2])


def idle_keys(copy: Guide, guide: Guide) -> list[str]:
    """Return the copy's front matter keys that the guide lacks, and that have no effect on a page."""
    return [key for key in copy.meta if key.lower() in _IDLE_KEYS.split() and key not in guide.meta]


def front_matter_comments(copy: Guide, guide: Guide) -> list[str]:
    """Return the comments in the copy's front matter that the guide's file lacks."""
    block, theirs = BLOCK.match(copy.source.tree.text(copy.path)), guide.source.tree.text(guide.path)
    found = _QUOTED_OR_COMMENT.findall(block["yaml"] or block["toml"] or "") if block else []
    return [each for each in found if each.startswith("#") and each not in theirs]


def has_text(copy: Guide) -> bool:
    """Whether the page has more than headings. A page of only headings would match many guides."""
    return any(line.strip() and not line.startswith("#") for line in copy.body.split("\n"))


# Cached, because each version of a copy is compared with the same revisions.
@lru_cache(maxsize=1024)
def _lines_and_paragraphs(body: str) -> frozenset[str]:
    paragraphs = [[key for _, key in each] for each in _paragraphs(body)]
    # Add each line of code with and without its spaces, since a copy may give its fence another language.
    code = (line for each in CODE_PATTERN.finditer(body) if each["fence"] for line in each[0].split("\n")[1:])
    spellings = (gap.join(line.split()) for line in code if line.strip() for gap in ("", " "))
    return frozenset([*chain.from_iterable(paragraphs), *map("".join, paragraphs), *spellings])


@lru_cache(maxsize=1024)
def _indented_blocks(body: str) -> list[tuple[str, str, str]]:
    """Return three forms of each YAML or Python code block.

    They are the code without white space, its parsed structure ("" if it is invalid), and its original text.
    """
    blocks = []
    for language, code in _INDENTED_BLOCK.findall(body):
        try:
            if language.lower().startswith("py"):
                with warnings.catch_warnings(action="ignore"):
                    meaning = ast.dump(ast.parse(dedent(code)))
            else:
                meaning = repr([construct(each) for each in compose_yaml(dedent(code))])
        except (TextError, SyntaxError, ValueError, RecursionError, MemoryError):
            meaning = ""
        blocks.append(("".join(code.split()), meaning, code))
    return blocks


def _paragraphs(body: str) -> Iterator[list[tuple[str, str]]]:
    """Yield each run of non-blank lines, as a list of (original line, normalised line) pairs."""
    for is_text, lines in groupby(_lines(body), key=lambda line: bool(line[1])):
        if is_text:
            yield list(lines)


def _lines(body: str) -> Iterator[tuple[str, str]]:
    fence, gap = "", ""
    for line in body.split("\n"):
        # Keep backslashes and URLs in code, since readers copy them.
        found = _FENCE.match(line)
        yield line.strip(), gap.join(line.split()) if fence and not found else _comparable(line)
        if found:
            is_closing = fence and found[1].startswith(fence) and not found[2].strip()
            if not fence:
                gap = "" if _FORMATTED.match(found[2]) else " "
            fence = "" if is_closing else fence or found[1]


def _comparable(line: str) -> str:
    """Normalise a line of prose, removing what usually changes when a page is copied or formatted."""
    reference = _REFERENCE.fullmatch(line)
    text = reference[1] if reference else _LINK_TARGET.sub("", line)
    text = _BULLET.sub(r"\1-", unescape(_ESCAPE.sub("", text)))
    # Ignore the changes that MDX requires: `{/* */}` for `<!-- -->`, `<br/>` for `<br>`, and backticks
    # instead of quotes around braces.
    text = text.replace("{/*", "<!--").replace("*/}", "-->")
    text = "".join(text.split()).replace("/>", ">").replace("`", "'")
    return text.removesuffix(":") if text.startswith("#") else text


def _nearest(line: str, lines: list[str]) -> str:
    found = process.extractOne(line, lines, scorer=fuzz.ratio, score_cutoff=70)
    return found[0] if found else ""
