"""Render a description as HTML. Code spans and web links are marked up, and everything else is escaped."""

import re
from html import escape

from markupsafe import Markup

# Matches a URL without its sentence's closing punctuation. A URL that contains a placeholder or a login does
# not match, since it is only an example.
_URL = r"https?://[\w-]++(?:\.[\w-]++)++(?:[/#?][\w/#?&=%+~.:-]*[\w/=](?:\(\w++\))?)?(?![\w/:.-]*[@<{$*])"
_MARKUP = re.compile(
    rf"(?<!`)`(?P<code>[^`\n]++)`|\[(?P<text>[^][\n]++)\]\((?P<target>{_URL})\)|(?P<url>{_URL})"
)
# Matches a line break in the middle of a sentence, where a comment was wrapped. A `key:` starts an example.
_WRAPPED = re.compile(r"\n(?<=[^\n]{49}[^\n:]\n)(?=[a-z])(?![\w.-]++:)")


def paragraphs_of(description: str) -> list[Markup]:
    return [_html(_WRAPPED.sub(" ", each.strip())) for each in description.split("\n\n") if each.strip()]


def _html(paragraph: str) -> Markup:
    parts, end = [], 0
    for found in _MARKUP.finditer(paragraph):
        parts.append(escape(paragraph[end : found.start()]))
        if found["code"]:
            parts.append(f"<code>{escape(found['code'])}</code>")
        else:
            url = found["target"] or found["url"]
            text = escape((found["text"] or url).replace("`", ""))
            parts.append(f'<a class="gb-quoted" href="{escape(url)}">{text}</a>')
        end = found.end()
    return Markup("".join([*parts, escape(paragraph[end:])]))
