"""Format the report of `guidebook update` as text, Markdown or JSON."""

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
    def lines(sections: dict[str, list[str]]) -> Iterator[str]:
        for heading, items in sections.items():
            if items:
                yield from (f"{heading}:", *(f"  {item}" for item in items))

    obstacles, changes = _obstacles(report, one_line, "\n    "), _sections(report, _page_as_text, str)
    return "\n".join(
        [*lines(obstacles), *map(one_line, report.pins), *lines(changes), *map(one_line, report.notes)]
    )


def report_as_markdown(report: UpdateReport) -> str:
    """Return a pull request's body. Upstream text goes in code spans, so that it cannot @-mention anyone."""
    sections = _obstacles(report, markdown_code, "\n  - ") | _sections(
        report, _page_as_markdown, markdown_code
    )
    sections["Notes"] = list(map(markdown_code, report.notes))
    sections["Pins"] = list(map(markdown_code, report.pins))
    return "\n".join(["## Documentation update", *markdown_sections(sections, "Nothing changed.")])


def report_as_json(report: UpdateReport, *, lock_changed: bool) -> str:
    values = {
        "lock_changed": lock_changed,
        "errors": list(map(finding_values, report.errors)),
        "held_back": [
            {"pin": each.pin, "errors": list(map(finding_values, each.errors)), "failure": each.failure}
            for each in report.held_back
        ],
        "pins": report.pins,
        "pages": msgspec.to_builtins(report.pages),
        "findings": list(map(finding_values, report.findings)),
        "translations_behind": list(map(finding_values, report.translations_behind)),
        "notes": report.notes,
    }
    return json.dumps(values, indent=1)


def _obstacles(report: UpdateReport, quoted: Callable[[str], str], indent: str) -> dict[str, list[str]]:
    """Return the report's first sections, which need the user's action: build errors and held-back pins."""
    held = []
    for each in report.held_back:
        reasons = [each.failure] if each.failure else list(map(_finding_line, each.errors))
        codes, command, advice = {error.code for error in each.errors}, f"guidebook update {each.pin}", []
        if codes - {"url-lost"} and all(error.is_acceptable for error in each.errors):
            advice.append(f"To move it and accept these, run: {quoted(f'{command} --accept')}")
        if "correction-unfit" in codes:
            advice.append(f"To make a correction anew, first move it by: {quoted(command)}")
        result = "is not added" if each.is_new else "stays"
        held.append(
            indent.join([f"{quoted(each.pin)} {result}, because of:", *map(quoted, reasons), *advice])
        )
    return {"Fails the build": [quoted(_finding_line(each)) for each in report.errors], "Held back": held}


def _sections(
    report: UpdateReport, page: Callable[[PageChange], str], quoted: Callable[[str], str]
) -> dict[str, list[str]]:
    # Leave out unlisted pages, which have no address here. A note gives their number instead.
    listed = [each for each in report.pages if each.address]
    return {
        **{kind.title(): [page(each) for each in listed if each.kind == kind] for kind in get_args(Kind)},
        "New findings": [
            quoted(_finding_line(each)) for each in report.findings if each not in report.errors
        ],
        "Translations that fell behind": [quoted(_finding_line(each)) for each in report.translations_behind],
    }


def _finding_line(finding: Finding) -> str:
    if finding.origin.path:
        return as_line(finding)
    return f"{finding.origin.source}: {finding.severity} {finding.code}: {finding.message}"


def _page_as_text(change: PageChange) -> str:
    place = f"{change.former_address} moved to {change.address}" if change.former_address else change.address
    redirect = f", redirects to {change.redirect}" if change.redirect else ""
    lines = [f"{place} {change.title}{_versions(change)}{redirect}".strip()]
    lines += [f"{each.id[:10]} {each.summary}" for each in change.commits[-_COMMITS:]]
    return "\n    ".join(map(one_line, [*lines, *_earlier(change), *filter(None, [change.diff_url])]))


def _page_as_markdown(change: PageChange) -> str:
    def link(text: str, url: str) -> str:
        return f"[{text}]({link_url(url)})" if url else text

    place = " → ".join(
        map(markdown_code, filter(None, [change.former_address, change.address, change.redirect]))
    )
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
