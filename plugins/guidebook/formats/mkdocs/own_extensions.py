"""Apply the Markdown extensions from upstream's own mkdocs.yml, and render GitHub's alerts."""

import re
from html import unescape
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.extensions.toc import TocExtension
from markdown.treeprocessors import Treeprocessor

from guidebook.reading.markdown.context import RenderContext
from guidebook.reading.markdown.model import ADMONITION_STYLES

_ALERT = re.compile(r"\[!(note|tip|important|warning|caution)\][ \t]*\n?", re.I)
_FORMULA = re.compile(
    r'<(span|div) class="arithmatex">\s*\\[(\[]((?:(?!"arithmatex">).)*?)\\[)\]]\s*</\1>', re.S
)
# With this priority, alerts are converted before Python-Markdown parses inline text.
_PRIORITY = 25
_CRITIC = "pymdownx.critic"


def with_own_extensions(context: RenderContext) -> list[Extension]:
    """Return this site's Markdown extensions plus upstream's. For duplicates, this site's settings apply."""
    present = {type(each).__module__ for each in context.additions.markdown_extensions}
    if "pymdownx.extra" in present:
        # The site's `pymdownx.extra` already includes superfences, with the site's custom fences. Mark
        # superfences as present, so that upstream's configuration of it is not added as well.
        present.add("pymdownx.superfences")
    own = context.features.get("extensions", {})
    for each in context.additions.markdown_extensions:
        if isinstance(each, TocExtension) and (separator := context.features.get("id_separator")):
            each.setConfig("separator", separator)
        # Upstream's mode hides deleted text and reviewers' comments, which this site's setting must not show.
        if type(each).__module__ == _CRITIC and own.get(_CRITIC, {}).get("mode", "view") != "view":
            each.setConfig("mode", own[_CRITIC]["mode"])
    added = (_built(name, options) for name, options in own.items() if name not in present)
    # Superfences comes last, so that it takes over from the plain fences of an extension such as `extra`.
    return sorted(
        [*context.additions.markdown_extensions, *added],
        key=lambda each: type(each).__module__ in ("pymdownx.superfences", "pymdownx.extra"),
    )


def add_alerts(md: Markdown, words: dict[str, str]) -> None:
    class Alerts(Treeprocessor):
        def run(self, root: Element) -> None:
            for quote in list(root.iter("blockquote")):
                if len(quote) and _ALERT.match(quote[0].text or ""):
                    _make_alerts(quote, words)

    md.treeprocessors.register(Alerts(md), "guidebook_alerts", _PRIORITY)


def with_mathml(context: RenderContext, html: str) -> str:
    def converted(found: re.Match[str]) -> str:
        # Imported late, since it loads a second Markdown parser.
        from guidebook.reading.markdown.maths import formula

        latex = unescape(found[2]).strip()
        return formula(
            context, latex, context.line_with(latex.partition("\n")[0]) or 1, is_block=found[1] == "div"
        )

    has_formulas = "pymdownx.arithmatex" in context.features.get("extensions", ())
    return _FORMULA.sub(converted, html) if has_formulas else html


def _built(module: str, options: dict[str, Any]) -> Extension:
    extension = Markdown().build_extension(module, {})
    defaults = extension.getConfigs()
    fixed: dict[str, Any] = {"alternate_style": True, "generic": True}
    if module == "pymdownx.emoji":
        from material.extensions.emoji import twemoji

        fixed |= {"emoji_index": twemoji, "emoji_generator": _emoji}
    usable = {key: value for key, value in options.items() if type(defaults.get(key)) is type(value)}
    return Markdown().build_extension(module, usable | {key: fixed[key] for key in fixed.keys() & defaults})


def _emoji(index: str, shortname: str, alias: str, code_points: str | None, *rest: Any) -> Any:
    """Render an emoji as its character, not as a remote image. Icons become inline SVG."""
    from material.extensions.emoji import to_svg
    from pymdownx.emoji import to_alt

    return (to_alt if code_points else to_svg)(index, shortname, alias, code_points, *rest)


def _make_alerts(quote: Element, words: dict[str, str]) -> None:
    """Turn the GitHub alerts in a blockquote into admonitions.

    Python-Markdown merges adjacent blockquotes, so one blockquote can contain several alerts.
    """
    children, alert = list(quote), quote
    quote.tag, quote[:] = "div", []
    for child in children:
        if found := _ALERT.match(child.text or "") if child.tag == "p" or alert is quote else None:
            kind, child.text = found[1].lower(), found.string[found.end() :]
            style = "danger" if kind == "caution" else ADMONITION_STYLES.get(kind, kind)
            alert = SubElement(quote, "div", {"class": f"admonition {style}"})
            SubElement(alert, "p", {"class": "admonition-title"}).text = words[kind]
        if child.text or len(child) or child.tag != "p":
            alert.append(child)
