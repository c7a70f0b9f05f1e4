"""Decide each finding's severity: from `checks`, from MkDocs' `validation`, or by default."""

from msgspec.structs import replace

from guidebook.config.project import Project
from guidebook.extension import default_severities
from guidebook.findings import SITE, Finding, Severity

# Maps a finding code to two keys of MkDocs' `validation` option: one for pages, and one for `nav` entries.
_VALIDATION_KEYS = (
    ("broken-link", ("links.not_found", "nav.not_found")),
    ("missing-image", ("links.not_found", "")),
    ("broken-anchor", ("links.anchors", "")),
    ("absolute-link", ("links.absolute_links", "nav.absolute_links")),
    ("nav-omitted", ("nav.omitted_files", "")),
)


def severity_of(project: Project, code: str, *, in_nav: bool = False) -> Severity:
    key = dict(_VALIDATION_KEYS).get(code, ("", ""))[in_nav]
    return project.options.checks.get(code) or project.validation.get(key) or default_severities()[code]


def with_severities(findings: list[Finding], project: Project) -> list[Finding]:
    """Give each finding its severity, and drop the ignored ones."""
    config_file = (SITE, project.config_file.name)
    return [
        replace(finding, severity=severity)
        for finding in findings
        for in_nav in [(finding.origin.source, finding.origin.path) == config_file]
        if (severity := severity_of(project, finding.code, in_nav=in_nav)) != "ignore"
    ]
