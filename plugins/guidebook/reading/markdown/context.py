"""`Syntax`, a format's rendering rules, and the state of one page while it is rendered."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from guidebook import limits
from guidebook.findings import Problem
from guidebook.reading.markdown.code_spans import CODE_PATTERN
from guidebook.reading.markdown.model import Example, Link, RenderJob
from guidebook.support.text import Slugs, digest

# Ids that Material's scripts look up, and that pages must not use.
THEME_IDS = ("__config", "__drawer", "__search", "__toc", "__consent", "__palette")
_SPAN = re.compile("`[^`]*+`")
_DELIMITED = re.compile(r"""(?<=[(<"'\s])[^()<>"'\s]++(?=[)>"'\s]|$)""")
_STAND_IN = re.compile(r'<(div|span) class="(gb\w{24}) (\d+)"></\1>')


# The tags and attributes that site generators allow in addition to those that GitHub allows.
SITE_TAGS = "u center font colgroup col iframe"
SITE_ATTRIBUTES = "style color hidden allowfullscreen loading"


class Fence(Struct, frozen=True):
    """A fenced code block. `info` is what follows the opening backticks."""

    info: str
    code: str
    # The line of the opening fence.
    line: int
    # The code as the file has it, if the parser has changed its tabs to spaces.
    with_tabs: str = ""

    @property
    def language(self) -> str:
        return re.split(r"[\s{}:,]", self.info.lstrip("{ ."), maxsplit=1)[0].lower()

    @property
    def flags(self) -> list[str]:
        return re.findall(r"[\w-]+", re.sub(r"""=("[^"]*"|'[^']*')""", "", self.info))[1:]


class Figure(Struct, frozen=True):
    """The rendered form of a fenced block, such as a diagram. If `html` is "", the code is shown instead."""

    # This HTML is not sanitised, so any text from the fence must be escaped.
    html: str
    # The text to put in the search index for this figure, such as a diagram's labels.
    text: str = ""
    # Whether the fence's code is also shown above the figure, and is checked like any other code example.
    keeps_code: bool = False
    # The finding codes that the renderer has already checked this code for. Those checks are not run again.
    checked: tuple[str, ...] = ()


# A function that renders a fenced block, or returns None if it does not handle that kind of block.
FenceRenderer = Callable[[Fence, "RenderContext"], Figure | None]


class Additions(Struct, frozen=True):
    """What the site and the installed extensions add to a format's syntax."""

    markdown_extensions: Sequence[Any] = ()
    fences: Sequence[FenceRenderer] = ()
    # All finding codes, which a `guidebook-ignore` comment can name.
    codes: Sequence[str] = ()


class Syntax(Struct, frozen=True, kw_only=True):
    to_html: Callable[["RenderContext", str], str]
    # The tags that are allowed in addition to those in `cleaning`.
    more_tags: str = SITE_TAGS
    more_attributes: str = SITE_ATTRIBUTES
    keeps_classes: bool = False
    # Whether the format's own tool publishes HTML comments. If not, they may hold private notes.
    keeps_comments: bool = False
    # Which heading is used as the page's title.
    title_heading: Literal["first", "first if h1", "any h1"] = "first if h1"
    gives_raw_headings_ids: bool = False
    # Whether the alt text of an image in a heading becomes part of the heading's id.
    ids_count_images: bool = False
    has_own_permalinks: bool = False
    has_math_fences: bool = False
    # Whether the text is HTML that Guidebook generated. The checks for authors' mistakes are then skipped.
    is_generated: bool = False
    # Takes a fence, and returns the code to display and the numbers of the lines to highlight.
    shown_code: Callable[["RenderContext", Fence], tuple[str, list[int]]] = lambda _, fence: (fence.code, [])


class RenderContext:
    def __init__(self, job: RenderJob, syntax: Syntax, additions: Additions) -> None:
        self.syntax = syntax
        self.additions = additions
        self.settings = job.settings
        self.words = job.settings.words
        self.includes = job.includes
        self.lacks_text = job.lacks_text
        self.withheld_includes = job.withheld_includes
        self.features: dict[str, Any] = json.loads(job.settings.features)
        # A marker by which the sanitiser recognises and keeps Guidebook's own markup. A page cannot forge it,
        # since no text can contain its own digest.
        self.signature = f"gb{digest(job.lead + job.body, *job.includes.values())}"
        # `lines` and `include` describe the file being rendered. `include` is the name of an included file,
        # or "" while the page itself is rendered.
        self.lines = job.body.split("\n")
        self.include = ""
        self.included = self.included_characters = 0
        self.slugs = Slugs(THEME_IDS)
        self.problems: list[Problem] = []
        self.examples: list[Example] = []
        self.mentions: list[Link] = []
        self.diagrams: list[Example] = []
        self.timed_out = False
        self._searches = 0
        # The ids in the HTML of the page's figures, to which links may lead.
        self.figure_ids: list[str] = []
        self._held: list[tuple[str, str]] = []
        self._sightings: dict[str, deque[tuple[int, str]]] = defaultdict(deque)

    def report(
        self, code: str, message: str, line: int, hint: str = "", *, subject: str = "", state: str = ""
    ) -> None:
        self.problems.append(Problem(code, message, line, hint, self.include, subject, state))

    def classes(self, names: str) -> str:
        return f'class="{self.signature} {names}"'

    def hold(self, html: str, text: str = "", tag: str = "div") -> str:
        """Store finished HTML and return a placeholder for it, so that the sanitiser cannot alter the HTML.

        `restore` later replaces the placeholder with `html` for the page, or with `text` for the search
        index.
        """
        self._held.append((html, text))
        return f"<{tag} {self.classes(str(len(self._held) - 1))}></{tag}>"

    def restore(self, html: str, *, as_text: bool = False) -> str:
        restored = _STAND_IN.sub(
            lambda m: self._held[int(m[3])][as_text] if m[2] == self.signature else m[0], html
        )
        return restored.replace(f"{self.signature} ", "")

    def note_link(self, url: str, line: int) -> None:
        self._sightings[url].append((line, self.include))

    def where(self, url: str) -> tuple[int, str]:
        """Return the line and the included file's name ("" for the page itself) of a link to `url`.

        Repeated calls return successive links to that URL. If the parser recorded no position for the URL,
        search the page's text for it.
        """
        if url not in self._sightings:
            self._sightings[url] += [(line, "") for line in self._lines_by_word.get(url) or self._search(url)]
        sightings = self._sightings[url]
        return sightings.popleft() if len(sightings) > 1 else sightings[0]

    def line_with(self, text: str, *, in_code: bool = True) -> int | None:
        """Return the number of the first line that contains `text`, or None.

        To bound the time spent on one page, always return None after `limits.HINTS` searches.
        """
        self._searches += 1
        lines = self.lines if self._searches <= limits.HINTS else []
        found = (number for number, line in enumerate(lines, 1) if text in line)
        return next((each for each in found if in_code or text in _SPAN.sub("", lines[each - 1])), None)

    @cached_property
    def _lines_by_word(self) -> dict[str, list[int]]:
        lines = defaultdict(list)
        prose = CODE_PATTERN.sub(lambda code: "\n" * code[0].count("\n"), "\n".join(self.lines))
        for number, line in enumerate(prose.split("\n"), 1):
            for word in set(_DELIMITED.findall(line)):
                lines[word].append(number)
        return lines

    def _search(self, url: str) -> list[int]:
        """Return the lines that contain `url`. This slow search is for URLs that `_lines_by_word` misses."""
        self._searches += 1
        lines = self.lines if url and self._searches <= limits.HINTS else []
        return [number for number, line in enumerate(lines, 1) if url in line] or [1]
