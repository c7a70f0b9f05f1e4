"""Find the regular expressions of the package whose time grows faster than their input.

The inputs come from each pattern itself: the start of a text that it matches, then one piece of that text
many times, and then an end that may not fit. `scanners.py` runs this too.
"""

import ast
import builtins
import importlib
import random
import re
import signal
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

import guidebook

_ANCHORED = ("match", "fullmatch")
_METHODS = (*_ANCHORED, "search", "findall", "finditer", "sub", "subn", "split")
_CHARACTERS = " a1\n\t-/.:A_<>[](){}\"'`\\*#=|,;!$%&+?@^~é中"
_SHORT = 4000
# The patterns that never get an input on which they are slow: the file, and how each starts.
_HARMLESS = (
    # They read HTML that a parser has written, in which every tag is closed and nesting is limited.
    ("compose/content.py", ("(?s)<a", "(?s)(<h1")),
    ("compose/former_anchors.py", "<(?:h[1-6]"),
    ("compose/notices.py", "(?s)<(h[1-6])"),
    ("compose/posts.py", "<[^>]*>"),
    ("extensions/kubernetes/reference/linking.py", ("(?s)(<code", "<[^>]*>")),
    ("compose/summaries.py", ("<(?:p|li)>", "<[^>]*>")),
    ("diagrams/engine.py", "<svg"),
    ("publish/feeds.py", "(?s)<a"),
    ("reading/markdown/leftovers.py", "(<(?:pre|code)"),
    ("reading/markdown/postprocess.py", "(?s)(<(h[1-6])"),
    ("reading/markdown/sections.py", "<"),
    ("site/material/internals.py", "(<script"),
    ("site/server_notices.py", "<body"),
    # They are passed around, but only matched with whole paths.
    ("reading/translation_names.py", "(?i)(.+)"),
    ("formats/hugo/layouts.py", "(?i)(.*/)?"),
    # It gets 64 characters.
    ("reading/markdown/autolinks.py", r"[\w.+-]*_$"),
    # They read the site's own settings and files, or what git prints.
    ("config/options.py", ""),
    ("publish/deployment/branch.py", r"(\d+) "),
    ("render/components/library.py", r"\{#"),
    ("sources/forge.py", "(?:(?P<scheme>"),
    ("sources/git.py", r"(\d+)\.(\d+)"),
    ("stored/records.py", "(?m)^<{7}"),
    ("support/credentials.py", ""),
)
_PATIENCE_SECONDS = 0.5


class Use(NamedTuple):
    place: str
    pattern: re.Pattern[Any]
    # "match", "fullmatch", or "finditer" for every method that searches.
    method: str


class Repeated(NamedTuple):
    start: str
    piece: str
    end: str

    def text(self, length: int) -> str:
        return self.start + self.piece * (length // len(self.piece)) + self.end


def uses() -> list[Use]:
    """Return each pattern that the package spells out, with each way in which it is run."""
    root = Path(guidebook.__file__).parent
    found: dict[tuple[re.Pattern[Any], str], str] = {}
    unused: dict[re.Pattern[Any], str] = {}
    for path in sorted(each for each in root.resolve().rglob("*.py") if each.stem != "__main__"):
        relative = path.relative_to(root.resolve())
        name = ".".join(["guidebook", *relative.with_suffix("").parts]).removesuffix(".__init__")
        names = defaultdict(lambda: "a", vars(builtins) | vars(importlib.import_module(name)))
        for pattern, method, line in _uses_in(path.read_text(), names):
            if method == "compile":
                unused[pattern] = f"{relative}:{line}"
            else:
                found.setdefault(
                    (pattern, method if method in _ANCHORED else "finditer"), f"{relative}:{line}"
                )
    # A pattern that is only passed around may be searched with.
    used = {pattern for pattern, _ in found}
    found |= {(pattern, "finditer"): place for pattern, place in unused.items() if pattern not in used}
    return [Use(place, pattern, method) for (pattern, method), place in found.items()]


def _uses_in(code: str, names: dict[str, Any]) -> Iterator[tuple[re.Pattern[Any], str, int]]:
    def value(node: ast.expr) -> Any:
        return eval(ast.unparse(node), {"re": re}, names)

    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Attribute(ast.Name(name), method) if method in _METHODS:
                if isinstance(names[name], re.Pattern):
                    yield names[name], method, node.lineno
            case ast.Call(ast.Attribute(ast.Name("re"), method)) if method in ("compile", *_METHODS):
                options = [*node.args[1:], *(each.value for each in node.keywords)]
                flags = [value(each) for each in options if re.match(r"re\.[A-Z]", ast.unparse(each))]
                # A local name stands for "a", which does not fit every expression.
                with suppress(AttributeError, LookupError, NameError, TypeError, ValueError, re.error):
                    yield re.compile(value(node.args[0]), *flags), method, node.lineno


def _source(pattern: re.Pattern[Any]) -> str:
    return pattern.pattern if isinstance(pattern.pattern, str) else pattern.pattern.decode("latin-1")


def inputs(pattern: re.Pattern[Any], count: int) -> list[Repeated]:
    source = _source(pattern)
    chance, parsed = random.Random(ascii(source)), _parser.parse(source, pattern.flags)
    found: dict[Repeated, None] = {}
    for _ in range(count):
        if text := "".join(_sample(parsed, chance, {})):
            first = chance.choice([0, chance.randrange(len(text)), chance.randrange(len(text))])
            piece = text[first : first + chance.choice([1, 1, 2, chance.randint(1, len(text))])]
            piece = chance.choice([piece, piece, piece, piece, " ", "\n"])
            found[Repeated(text[:first], piece, chance.choice(["", "\0", "\n\0"]))] = None
    return list(found)


def _sample(parsed: Any, chance: random.Random, groups: dict[int, str]) -> Iterator[str]:
    """Yield the pieces of a text that a parsed pattern is likely to match."""
    for operation, value in parsed:
        match operation.name:
            case "LITERAL":
                yield chr(value)
            case "IN" | "ANY" | "NOT_LITERAL":
                fitting = _fitting(operation, tuple(value) if isinstance(value, list) else value)
                yield chance.choice(chance.choice([fitting[:1], fitting[:4], fitting]))
            case "BRANCH":
                yield from _sample(chance.choice(value[1]), chance, groups)
            case "SUBPATTERN":
                groups[value[0]] = "".join(_sample(value[3], chance, groups))
                yield groups[value[0]]
            case "GROUPREF":
                yield groups.get(value, "")
            case "ATOMIC_GROUP":
                yield from _sample(value, chance, groups)
            case "ASSERT" if value[0] < 0 or chance.random() < 0.5:
                yield from _sample(value[1], chance, groups)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                for _ in range(min(value[0] + chance.randint(0, 2), value[1])):
                    yield from _sample(value[2], chance, groups)


@cache
def _fitting(operation: Any, value: Any) -> list[str]:
    one = _compiler.compile(_parser.SubPattern(_parser.State(), [(operation, value)]))
    return one.findall(_CHARACTERS) or one.findall("".join(map(chr, range(0x10000))))[:1] or [""]


def _seconds(use: Use, text: str) -> float:
    given = text if isinstance(use.pattern.pattern, str) else text.encode()
    start = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, _PATIENCE_SECONDS)
    with suppress(TimeoutError):
        result = getattr(use.pattern, use.method)(given)
        if use.method == "finditer":
            deque(result, 0)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start


def _interrupt(*_: object) -> None:
    raise TimeoutError


def _is_superlinear(use: Use, each: Repeated) -> bool:
    if (short := _seconds(use, each.text(_SHORT))) < 0.001:
        return False
    return _seconds(use, each.text(8 * _SHORT)) >= min(30 * short, _PATIENCE_SECONDS)


def slow_uses(count: int) -> Iterator[tuple[Use, Repeated]]:
    """Yield each use that takes over 30 times as long at 8 times the length, with such an input."""
    signal.signal(signal.SIGVTALRM, _interrupt)
    for use in uses():
        if any(
            use.place.startswith(file) and _source(use.pattern).startswith(start) for file, start in _HARMLESS
        ):
            continue
        if slow := next((each for each in inputs(use.pattern, count) if _is_superlinear(use, each)), None):
            yield use, slow
