"""The fonts of a drawing, and the width of a text in them.

Text is measured with HarfBuzz in the font Arimo. Arial, Liberation Sans and Helvetica have the same widths,
so the measurements fit a font that the reader has installed, and the page needs no web font.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

import fontpkg_arimo
import uharfbuzz
from msgspec import Struct

SANS = 'Arial, "Liberation Sans", Helvetica, Arimo, sans-serif'
MONOSPACE = '"Liberation Mono", Menlo, Cousine, "Courier New", monospace'
# The distance between two lines, in ems, as Mermaid sets it.
SVG_LEADING, HTML_LEADING = 1.1, 1.5
X_HEIGHT = 0.53

# Estimated character widths, in ems, for monospace text and for characters that Arimo lacks. CJK characters
# are square in every font. The values for emoji and other characters allow for the widest likely fonts.
_FIXED, _CJK, _EMOJI, _OTHER = 0.602, 1.0, 1.28, 0.75
_MONOSPACED = re.compile(r"(?i)mono|courier|consol|menlo|monaco|cousine|\bcode\b")
_PICTURE = "[\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
# Matches one emoji, which may consist of several code points: a flag, a keycap, or pictographs combined with
# skin tones and joiners.
_EMOJI_SEQUENCE = re.compile(
    "[\U0001f1e6-\U0001f1ff]{2}|"
    f"(?:{_PICTURE}|.(?=\ufe0f))(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d{_PICTURE})*"
)
_IDEOGRAPH = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
# A unit that wrapping keeps together: a word up to a hyphen, or one CJK character with its punctuation.
_WORD = re.compile(
    rf"[（「『《【]*(?:[{_IDEOGRAPH}]|[^\s{_IDEOGRAPH}-]+-*|-+)[，。、；：！？）」』》】]*\s*|\s+"
)
# Splits a long name at punctuation and capitals: `pondLevel.enabled` into `pond`, `Level.` and `enabled`.
_SYLLABLE = re.compile(r".+?(?:[./_:,=]+|(?<=[a-z])(?=[A-Z])|$)\s*")


class Font(Struct, frozen=True):
    size: float
    is_bold: bool = False
    is_monospace: bool = False

    def width(self, text: str) -> float:
        """Return the width of one line, whose white space collapses as in a browser."""
        return self.size * _ems(text, self.is_bold, self.is_monospace)

    def longest_word(self, text: str) -> float:
        return max((self.width(word.strip()) for word in _WORD.findall(text)), default=0)

    def wrap(self, text: str, width: float, *, break_words: bool = True) -> list[str]:
        """Break one line into several that are at most this wide."""
        lines = [""]
        for piece in self._pieces(text, width) if break_words else _WORD.findall(text):
            if lines[-1].strip() and self.width((lines[-1] + piece).strip()) > width:
                lines.append("")
            lines[-1] += piece
        return [line.strip() for line in lines]

    def _pieces(self, text: str, width: float) -> Iterator[str]:
        for word in _WORD.findall(text):
            for part in [word] if self.width(word.strip()) <= width else _SYLLABLE.findall(word):
                yield from [part] if self.width(part.strip()) <= width else part


def is_bold(weight: str) -> bool:
    return weight.startswith("bold") or (weight.isdecimal() and float(weight) > 500)


@lru_cache(maxsize=256)
def is_monospace(family: str) -> bool:
    return bool(_MONOSPACED.search(family))


@lru_cache(maxsize=8192)
def _ems(text: str, bold: bool, monospace: bool) -> float:
    font, ems, text = _arimo(bold), 0.0, re.sub(r"[ \t\n]+", " ", text)
    if not text.isascii():
        text, emoji = _EMOJI_SEQUENCE.subn("", text)
        lacking = [each for each in text if font.get_nominal_glyph(ord(each)) is None]
        ems = emoji * _EMOJI + sum(map(_fallback_ems, lacking))
        text = text.translate(dict.fromkeys(map(ord, lacking)))
    if monospace or not text:
        return ems + _FIXED * len(text)
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer, {"liga": False})
    return ems + float(sum(glyph.x_advance for glyph in buffer.glyph_positions) / font.face.upem)


def _fallback_ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    is_square = unicodedata.east_asian_width(character) in "WFA" or unicodedata.category(character) == "So"
    return _CJK if is_square else _OTHER


@cache
def _arimo(bold: bool) -> uharfbuzz.Font:
    # No italic font is loaded, since italic letters have the same widths as upright ones.
    file = fontpkg_arimo.ROOT / "files" / "Arimo[wght].ttf"
    font = uharfbuzz.Font(uharfbuzz.Face(file.read_bytes()))
    font.set_variations({"wght": 700 if bold else 400})
    return font
