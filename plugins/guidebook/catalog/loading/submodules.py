"""Report submodules, which are never fetched: upstream chooses their URLs, and could name any host."""

import re

from guidebook.findings import Finding, Origin
from guidebook.reading.model import SourceVersion
from guidebook.sources.tree import is_below, join


def submodule_findings(source: SourceVersion) -> list[Finding]:
    """Report the submodules among the source's pages, unless a working tree has them checked out."""
    findings = []
    for number, line in enumerate(source.tree.text(".gitmodules").split("\n"), 1):
        path = join(found[1].strip(' "\r')) if (found := re.match(r"\s*path\s*=(.+)", line)) else ""
        holds_pages = any(is_below(path, folder) or is_below(folder, path) for folder in source.folders)
        if path and holds_pages and not source.tree.entries(path):
            message = f'the submodule "{path}" is not read'
            origin = Origin(source.name, ".gitmodules", number)
            hint = "; add its repository as a source of its own, with `into`"
            findings.append(Finding("setting-ignored", message, origin, hint, subject=path))
    return findings
