"""Code as Material's markup."""

import re
from functools import lru_cache
from typing import Any

from pymdownx.highlight import Highlight

from guidebook import limits

# Pygments wraps every run of spaces, and gives YAML's scalars three classes, of which styles use one.
_UNSTYLED = re.compile(r'<span class="w">(\s*)</span>|(?<=<span class="[lp]) [lp]-[^"]*')


class _Highlight(Highlight):
    def get_lexer(self, src: str, language: str, inline: bool, stripnl: bool) -> Any:
        return _lexer(language)


@lru_cache(maxsize=256)
def _lexer(language: str) -> Any:
    """Looking up a name that Pygments lacks scans every installed package."""
    return Highlight().get_lexer("", language, False, False)


# Versions and translations of a page repeat most of its code.
@lru_cache(maxsize=4096)
def highlight(code: str, language: str, title: str, marked: tuple[int, ...], numbered: bool, options: tuple[tuple[str, Any], ...]) -> str:
    if len(code) > limits.HIGHLIGHTED_CHARACTERS or not re.fullmatch(r"[\w+#.-]+", language):
        language = "text"
    html = _Highlight(**dict(options)).highlight(
        code, language, hl_lines=list(marked), linestart=1 if numbered else -1, title=title or None
    )
    return _UNSTYLED.sub(r"\1", html)
