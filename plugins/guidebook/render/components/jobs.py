"""Prepare a guide for rendering, by replacing its components."""

from collections import Counter

from msgspec.structs import replace

from guidebook import limits
from guidebook.errors import LimitError
from guidebook.reading.markdown.model import RenderJob, unreadable
from guidebook.reading.model import ComponentRules, Guide
from guidebook.reading.withholding import Withholding
from guidebook.render.components.expansion import Expansion
from guidebook.render.components.files import Files
from guidebook.render.components.library import Library
from guidebook.render.components.traced_text import traced


def expanded_job(
    job: RenderJob, guide: Guide, rules: ComponentRules, library: Library, withholding: Withholding
) -> tuple[RenderJob, Counter[str]]:
    """Return the job with its components replaced, and a count of each component's uses."""
    texts = {"": job.body} | job.includes
    with_components = [
        name for name, text in texts.items() if next(iter(rules.scan_components(text, guide, "")), None)
    ]
    if not with_components:
        return job, Counter()
    expansion = Expansion(guide, rules, library, job.settings.words, Files(guide, withholding))
    try:
        results = {name: expansion.of(traced(texts[name], name)) for name in with_components}
    except LimitError as error:
        return RenderJob("", {}, job.settings, problems=[unreadable(error.message, error.line)]), Counter()
    except RecursionError:
        cause = f"its components are nested too deeply (limit: {limits.PAGE_NESTING})"
        return RenderJob("", {}, job.settings, problems=[unreadable(cause, 1)]), Counter()
    texts |= {name: each.text for name, each in results.items()}
    lines = {name: each.lines for name, each in results.items()}
    body, lacks_text = texts.pop(""), expansion.lacks_text
    expanded = replace(
        job, body=body, includes=texts, lines=lines, problems=expansion.problems, lacks_text=lacks_text
    )
    return expanded, expansion.uses
