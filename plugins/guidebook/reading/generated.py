"""Guides that are generated as HTML, and not read from Markdown."""

import re
from html import escape

from markupsafe import Markup

from guidebook.reading.front_matter import Digests
from guidebook.reading.markdown.context import Syntax
from guidebook.reading.model import Guide, GuideRoute
from guidebook.support.languages import Words, built_in_words
from guidebook.support.text import digest

_LABEL = re.compile(r'<span class="gb-word (\w+)">[^<]*(?:<span>([^<]*)</span>[^<]*)?</span>')


def html_syntax() -> Syntax:
    return Syntax(to_html=lambda context, text: text, keeps_classes=True, is_generated=True)


def generated_guide(page_id: str, title: str, body: str, path: str, language: str) -> Guide:
    return Guide(
        id=page_id,
        route=GuideRoute(page_id),
        language=language,
        path=path,
        body=body,
        digests=Digests(body=digest(body), wording=digest(body)),
        is_whole_file=False,
        default_title=title,
    )


def label(key: str, value: str = "") -> Markup:
    """Return the English interface text for `key`, marked so that `with_labels_in` can translate it.

    `value` fills the text's placeholder. All languages share a generated guide, so its labels are translated
    after it is rendered.
    """
    text = _filled(built_in_words("en")[key], f"<span>{escape(value)}</span>")
    return Markup(f'<span class="gb-word {key}">{text}</span>')


def with_labels_in(words: Words, html: str) -> str:
    """Replace each `label` by its translation."""
    return _LABEL.sub(lambda found: _filled(words[found[1]], found[2] or ""), html)


def _filled(message: str, html: str) -> str:
    return escape(message).replace("{version}", html, 1)
