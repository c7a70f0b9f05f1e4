"""Report the git submodules whose pages are missing from the site.

Guidebook never fetches a submodule, because upstream chooses its URL and could point it at any host.
"""

import re

from guidebook.findings import Finding, Origin
from guidebook.reading.model import SourceVersion
from guidebook.sources.tree import Tree, is_below, join


def unread_submodules(tree: Tree) -> dict[str, int]:
    """Return the paths of the submodules that are not checked out, each with its line in `.gitmodules`."""
    lines = enumerate(tree.text(".gitmodules").split("\n"), 1)
    found = ((re.match(r"\s*path\s*=(.+)", line), number) for number, line in lines)
    paths = {join(match[1].strip(' "\r')): number for match, number in found if match}
    return {path: number for path, number in paths.items() if path and not tree.entries(path)}


def submodule_findings(source: SourceVersion) -> list[Finding]:
    """Report each submodule that overlaps the source's page folders, unless it is checked out."""
    findings = []
    for path, line in unread_submodules(source.tree).items():
        if any(is_below(path, folder) or is_below(folder, path) for folder in source.folders):
            message = f'the submodule "{path}" is not read'
            origin = Origin(source.name, ".gitmodules", line)
            hint = "; add its repository as a source of its own, with `into`"
            findings.append(Finding("setting-ignored", message, origin, hint, subject=path))
    return findings
