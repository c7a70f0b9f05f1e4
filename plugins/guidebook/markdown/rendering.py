"""One manuscript to one article."""

from markdown import Extension

from guidebook import limits
from guidebook.errors import LimitError
from guidebook.findings import Problem
from guidebook.markdown.cleaning import clean_html, limit_nesting
from guidebook.markdown.commonmark import render_commonmark
from guidebook.markdown.draft import Draft
from guidebook.markdown.finishing import finish
from guidebook.markdown.model import Article, Manuscript
from guidebook.markdown.python_markdown import render_python_markdown


def render(manuscript: Manuscript, extensions: list[Extension] | None = None) -> Article:
    """The site's `extensions` render the `python` dialect."""
    draft = Draft(manuscript)
    try:
        if extensions is not None:
            html = render_python_markdown(draft, manuscript.body, extensions)
        else:
            html = render_commonmark(draft, manuscript.body)
        limit_nesting(html)
    except LimitError as error:
        return _refused(error.message, error.line)
    except RecursionError:
        return _refused(
            f"it is nested too deeply, or has partials that import each other (limit: {limits.PAGE_NESTING})",
            1,
        )
    return finish(draft, html if manuscript.settings.trusted else clean_html(draft, html))


def _refused(cause: str, line: int) -> Article:
    return Article(
        parts=[""], problems=[Problem("page-unreadable", f"the page is left empty: {cause}", line)]
    )
