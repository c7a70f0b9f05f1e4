"""Small helpers for text."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from unicodedata import category, normalize

from rapidfuzz import fuzz, process

from guidebook.errors import TextError


def decode(content: bytes, *, strict: bool = True) -> str:
    """Return UTF-8 text without its BOM, and with Unix line endings.

    Without `strict`, bad bytes become U+FFFD. That suits text that is only searched.
    """
    try:
        text = content.decode("utf-8-sig", "strict" if strict else "replace")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise TextError("the file is not UTF-8 text; save it as UTF-8", line) from None
    if strict and "\0" in text[:100]:
        raise TextError("the file is not UTF-8 text, but may be UTF-16; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def composed(name: str) -> str:
    """Normalise to NFC, since macOS can store `é` in a file name as two characters."""
    return normalize("NFC", name)


def digest(*parts: str | bytes) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        content = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        hasher.update(b"%d:" % len(content))
        hasher.update(content)
    return hasher.hexdigest()[:24]


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def one_line(text: str) -> str:
    """Remove line breaks and control characters, for a log or a header."""
    return (
        text if text.isprintable() else re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+", " ", text)
    )


def nearest(wrong: str, names: Iterable[str]) -> str | None:
    match = process.extractOne(wrong, sorted(names), scorer=fuzz.ratio, processor=str.lower, score_cutoff=60)
    return match[0] if match else None


def did_you_mean(wrong: str, names: Iterable[str]) -> str:
    """Return a suggestion to end a message with, or "" if no name is close."""
    name = nearest(wrong, names)
    return f'; did you mean "{name}"?' if name else ""


def humanize(name: str) -> str:
    """Turn a file name into a title, as MkDocs does."""
    words = name.replace("-", " ").replace("_", " ").strip() or name
    return words.capitalize() if words.islower() else words


@lru_cache(maxsize=4096)
def _slug_character(character: str) -> str:
    if character in " -":
        return "-"
    kind = category(character)
    return character if kind[0] in "LM" or kind in ("Nd", "Nl", "Pc") else ""


def slug(text: str) -> str:
    """Return GitHub's id for a heading, which most site generators use too."""
    return "".join(map(_slug_character, text.lower()))


class Slugs:
    """Slugs that are unique in one page: repeats get -1, -2 and so on."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._repeats = dict.fromkeys(taken, 0)

    def add(self, text: str) -> str:
        unique = base = slug(text)
        while unique in self._repeats:
            self._repeats[base] += 1
            unique = f"{base}-{self._repeats[base]}"
        self._repeats[unique] = 0
        return unique


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_of(names: Sequence[str], most: int) -> str:
    """Return a shortened list, as in "a, b and 3 more"."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
