"""Guides that are generated as HTML, and not read from Markdown."""

from guidebook.reading.front_matter import Digests
from guidebook.reading.markdown.context import Syntax
from guidebook.reading.model import Guide, GuideRoute
from guidebook.support.text import digest


def html_syntax() -> Syntax:
    return Syntax(to_html=lambda context, text: text, keeps_classes=True)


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
