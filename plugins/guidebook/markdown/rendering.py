"""From one page's text to its article."""

from collections.abc import Sequence
from typing import Any

from guidebook import limits
from guidebook.errors import LimitError
from guidebook.findings import Problem
from guidebook.markdown.cleaning import clean_html, limit_nesting
from guidebook.markdown.context import RenderContext, Syntax
from guidebook.markdown.finishing import finish
from guidebook.markdown.model import Article, RenderJob


def render(job: RenderJob, syntax: Syntax, extensions: Sequence[Any] = ()) -> Article:
    """`extensions` are the site's, for a syntax that uses them."""
    context = RenderContext(job, syntax, extensions)
    try:
        html = syntax.to_html(context, job.body)
        limit_nesting(html)
    except LimitError as error:
        return _refused(error.message, error.line)
    except RecursionError:
        cause = (
            f"it is nested too deeply, or has partials that import each other (limit: {limits.PAGE_NESTING})"
        )
        return _refused(cause, 1)
    return finish(context, html if job.settings.trusted else clean_html(context, html))


def _refused(cause: str, line: int) -> Article:
    return Article(
        parts=[""], problems=[Problem("page-unreadable", f"the page is left empty: {cause}", line)]
    )
