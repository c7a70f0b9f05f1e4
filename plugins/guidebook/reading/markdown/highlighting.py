"""Highlight code with Pygments, in the HTML structure that Material's styles expect."""

import re
from functools import lru_cache
from html import escape

import pygments
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from guidebook import limits

# These match markup that no style uses: Pygments' spans around spaces, and extra classes on YAML scalars.
_SPACES = re.compile(r'<span class="w">(\s*)</span>')
_SCALAR_CLASSES = re.compile(r' (?<=<span class="[lp] )[lp]-[^"]*')
# Names that GitHub knows and Pygments does not.
_ALIASES = (("yml", "yaml"), ("jsonc", "json"), ("txt", "text"), ("plaintext", "text"), ("", "text"))


# Cached, since the versions and translations of a page share most of their code blocks.
@lru_cache(maxsize=4096)
def highlight(code: str, language: str, title: str, marked: tuple[int, ...], numbered: bool) -> str:
    lexer = _lexer(language if len(code) <= limits.HIGHLIGHTED_CHARACTERS else "")
    html = pygments.highlight(code, lexer, _formatter(marked, numbered))
    html = _SCALAR_CLASSES.sub("", _SPACES.sub(lambda span: span[1], html))
    caption = f'<span class="filename">{escape(title)}</span>' if title else ""
    name = "text" if isinstance(lexer, TextLexer) else language
    opening = f'<div class="language-{escape(name)} highlight">{caption}'
    return opening + html.rstrip().removeprefix('<div class="highlight">')


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer:
    """Return a language's lexer. For an unknown name Pygments scans all packages, hence the cache."""
    try:
        return get_lexer_by_name(dict(_ALIASES).get(language, language), stripnl=False)
    except ClassNotFound:
        return get_lexer_by_name("text", stripnl=False)


@lru_cache(maxsize=64)
def _formatter(marked: tuple[int, ...], numbered: bool) -> "HtmlFormatter[str]":
    """Return the formatter. This is cached, since creating one computes a whole stylesheet."""
    return HtmlFormatter(wrapcode=True, hl_lines=marked, linenos="table" if numbered else False)
