"""An update's report as text, Markdown and JSON."""

import json
from collections.abc import Callable, Iterator
from typing import get_args

import msgspec

from guidebook.checks.reporting import as_line, finding_values, markdown_code
from guidebook.findings import Finding
from guidebook.publish.plain_markdown import link_url
from guidebook.review.diff_text import markdown_sections
from guidebook.review.update.pages import Kind, PageChange
from guidebook.review.update.report import UpdateReport
from guidebook.support.text import one_line

_COMMITS = 5


def report_as_text(report: UpdateReport) -> str:
    lines = list(map(one_line, report.pins))
    for heading, items in _sections(report, _page_as_text, str).items():
        if items:
            lines += [f"{heading}:", *(f"  {item}" for item in items)]
    return "\n".join([*lines, *map(one_line, report.notes)])


def report_as_markdown(report: UpdateReport) -> str:
    """Return a pull request's body. All upstream text is in code spans, where it can mention nobody."""
    sections = _sections(report, _page_as_markdown, markdown_code)
    sections["Notes"] = list(map(markdown_code, report.notes))
    sections["Pins"] = list(map(markdown_code, report.pins))
    return "\n".join(["## Documentation update", *markdown_sections(sections, "Nothing changed.")])


def report_as_json(report: UpdateReport, *, lock_changed: bool) -> str:
    values = {
        "lock_changed": lock_changed,
        "pins": report.pins,
        "pages": msgspec.to_builtins(report.pages),
        "findings": list(map(finding_values, report.findings)),
        "translations_behind": list(map(finding_values, report.translations_behind)),
        "notes": report.notes,
    }
    return json.dumps(values, indent=1)


def _sections(
    report: UpdateReport, page: Callable[[PageChange], str], quoted: Callable[[str], str]
) -> dict[str, list[str]]:
    # A note counts the unlisted pages, which have no address here.
    listed = [each for each in report.pages if each.address]
    return {
        **{kind.title(): [page(each) for each in listed if each.kind == kind] for kind in get_args(Kind)},
        "New findings": [quoted(_finding_line(each)) for each in report.findings],
        "Translations that fell behind": [quoted(_finding_line(each)) for each in report.translations_behind],
    }


def _finding_line(finding: Finding) -> str:
    if finding.origin.path:
        return as_line(finding)
    return f"{finding.origin.source}: {finding.severity} {finding.code}: {finding.message}"


def _page_as_text(change: PageChange) -> str:
    place = f"{change.former_address} moved to {change.address}" if change.former_address else change.address
    lines = [f"{place} {change.title}{_versions(change)}".strip()]
    lines += [f"{each.id[:10]} {each.summary}" for each in change.commits[-_COMMITS:]]
    return "\n    ".join(map(one_line, [*lines, *_earlier(change), *filter(None, [change.diff_url])]))


def _page_as_markdown(change: PageChange) -> str:
    def link(text: str, url: str) -> str:
        return f"[{text}]({link_url(url)})" if url else text

    place = " → ".join(map(markdown_code, filter(None, [change.former_address, change.address])))
    diff = f", {link('diff', change.diff_url)}" if change.diff_url else ""
    lines = [f"{markdown_code(change.title)} {place}{_versions(change)}{diff}"]
    lines += [
        f"{link(each.id[:7], each.url)} {markdown_code(each.summary)}" for each in change.commits[-_COMMITS:]
    ]
    return "\n  - ".join([*lines, *_earlier(change)])


def _versions(change: PageChange) -> str:
    return f" ({', '.join(change.versions)})" if change.versions else ""


def _earlier(change: PageChange) -> Iterator[str]:
    if len(change.commits) > _COMMITS:
        yield f"and {len(change.commits) - _COMMITS} before these"
