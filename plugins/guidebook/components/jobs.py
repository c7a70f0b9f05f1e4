"""A guide as the renderer gets it: with its components replaced."""

from collections import Counter

from msgspec.structs import replace

from guidebook import limits
from guidebook.components.expansion import Expansion
from guidebook.components.files import Files
from guidebook.components.library import Library
from guidebook.components.traced import traced
from guidebook.errors import LimitError
from guidebook.formats.model import ComponentRules, Guide
from guidebook.formats.withholding import Withholding
from guidebook.markdown.model import RenderJob, unreadable


def expanded_job(
    job: RenderJob, guide: Guide, rules: ComponentRules, library: Library, withholding: Withholding
) -> tuple[RenderJob, Counter[str]]:
    """The new job, and how often it uses each component."""
    texts = {"": job.body} | job.includes
    marked = [name for name, text in texts.items() if next(iter(rules.marks(text, guide, "")), None)]
    if not marked:
        return job, Counter()
    expansion = Expansion(guide, rules, library, job.settings.words, Files(guide, withholding))
    try:
        results = {name: expansion.of(traced(texts[name], name)) for name in marked}
    except LimitError as error:
        return RenderJob("", {}, job.settings, problems=[unreadable(error.message, error.line)]), Counter()
    except RecursionError:
        cause = f"its components are nested too deeply (limit: {limits.PAGE_NESTING})"
        return RenderJob("", {}, job.settings, problems=[unreadable(cause, 1)]), Counter()
    texts |= {name: each.text for name, each in results.items()}
    lines = {name: each.lines for name, each in results.items()}
    body, lacks_text = texts.pop(""), expansion.left_some_as_written
    expanded = replace(
        job, body=body, includes=texts, lines=lines, problems=expansion.problems, lacks_text=lacks_text
    )
    return expanded, expansion.uses
