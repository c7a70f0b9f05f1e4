"""From one page's text to its article."""

import re
from typing import TypeVar

from msgspec.structs import replace

from guidebook import limits
from guidebook.errors import LimitError
from guidebook.findings import Problem
from guidebook.reading.markdown.cleaning import clean_html, limit_nesting
from guidebook.reading.markdown.context import Additions, RenderContext, Syntax
from guidebook.reading.markdown.leftovers import LEFTOVER, lacks_text
from guidebook.reading.markdown.model import Article, Example, Link, RenderJob, unreadable
from guidebook.reading.markdown.postprocess import finish

_SCRIPT_OR_COMMENT = re.compile(r"(?is)<(script|style|textarea)\b.*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)")
_Placed = TypeVar("_Placed", Link, Example, Problem)


def render(job: RenderJob, syntax: Syntax, additions: Additions) -> Article:
    context = RenderContext(job, syntax, additions)
    try:
        html = syntax.to_html(context, job.body)
        html = _with_lead(context, html, job.lead) if job.lead else html
        limit_nesting(html)
    except LimitError as error:
        return Article(parts=[""], problems=[unreadable(error.message, error.line)])
    except RecursionError:
        cause = (
            f"it is nested too deeply, or has partials that import each other (limit: {limits.PAGE_NESTING})"
        )
        return Article(parts=[""], problems=[unreadable(cause, 1)])
    if not job.settings.trusted:
        html = clean_html(context, html)
    elif not syntax.keeps_comments:
        html = _SCRIPT_OR_COMMENT.sub(lambda found: found[0] if found[1] else "", html)
    article = finish(context, html)
    # A component that failed to expand already has a finding. Do not report it again as a leftover directive.
    reported = {(each.include, each.line) for each in job.problems}
    problems = [
        each
        for each in _as_written(article.problems, job)
        if not (each.subject.startswith(LEFTOVER) and (each.include, each.line) in reported)
    ]
    return replace(
        article,
        links=_as_written(article.links, job),
        mentions=_as_written(article.mentions, job),
        examples=_as_written(article.examples, job),
        diagrams=_as_written(article.diagrams, job),
        problems=[*job.problems, *problems],
        lacks_text=job.lacks_text or lacks_text(article.problems),
    )


def _with_lead(context: RenderContext, html: str, lead: str) -> str:
    """Insert `lead`, an introduction from the front matter, after the title or else at the page's top."""
    title = re.match(r"(?s)\s*<h1\b.*?</h1>\n?", html)
    start = title.end() if title else 0
    shown = f"<div {context.classes('gb-page-lead')}>{context.syntax.to_html(context, lead)}</div>\n"
    return html[:start] + shown + html[start:]


def _as_written(items: list[_Placed], job: RenderJob) -> list[_Placed]:
    """Correct each item's file and line to where the author wrote it, before components were expanded."""
    placed = []
    for item in items:
        if lines := job.lines.get(item.include):
            include, line = lines[max(min(item.line, len(lines)) - 1, 0)]
            item = replace(item, include=include, line=line)
        placed.append(item)
    return placed
