"""Report the site's patches that no longer apply, and map findings to the lines of the unpatched files."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from msgspec.structs import replace

from guidebook.catalog.model import Catalog, Edition
from guidebook.config.project import Project
from guidebook.findings import SITE, Finding, Origin
from guidebook.sources.corrections.patches import CURRENT, FOLDER, SUFFIXES, patches_of
from guidebook.sources.releases import version_key
from guidebook.sources.tree import Outcome, Tree
from guidebook.support.text import did_you_mean


def trees_by_version(catalog: Catalog) -> dict[Tree, list[str]]:
    """Map each file tree (a commit or folder) of an upstream source to the versions that are read from it."""
    trees: dict[Tree, list[str]] = defaultdict(list)
    for version, sources in catalog.sources.items():
        for tree in {each.tree for each in sources if not each.is_own}:
            trees[tree].append(version)
    return trees


def trees_of(catalog: Catalog, source: str) -> list[Tree]:
    return [tree for tree in trees_by_version(catalog) if tree.source == source]


def finished_corrections(catalog: Catalog) -> list[str]:
    """Return the names of the patches that are no longer needed.

    A patch is no longer needed once upstream has made each of its edits in every version that needed the
    edit.
    """
    edits = _outcomes_by_edit(catalog)
    states = {key: {each.state for _, each in outcomes} for key, outcomes in edits.items()}
    unfinished = {
        name for (name, _), each in states.items() if "present" not in each or each & {"applied", "unfit"}
    }
    return sorted({name for name, _ in edits} - unfinished)


def correction_findings(project: Project, catalog: Catalog) -> Iterator[Finding]:
    versions = trees_by_version(catalog)
    edits = _outcomes_by_edit(catalog)
    in_use = {each.patch for outcomes in edits.values() for _, each in outcomes if each.state == "applied"}
    for (name, line), outcomes in edits.items():
        states, origin = {each.state for _, each in outcomes}, Origin(SITE, name, line)
        if states == {"no file"}:
            message = f"this correction does nothing: no version has {outcomes[0][1].path}"
            yield Finding("setting-ignored", message, origin, "; mend or delete it", subject=name)
            continue
        # If an edit applies to no version, report it once, for the first version that contains its file.
        unfit = [each for each in outcomes if each[1].state == "unfit"]
        if not unfit and states.isdisjoint({"applied", "present"}):
            unfit = [each for each in outcomes if each[1].state == "absent"][:1]
            if name in _for_releases_only(project, outcomes[0][0].source):
                if name not in in_use:
                    yield _unneeded(name)
                continue
        for tree, outcome in unfit:
            version = versions[tree][0]
            commit = f" at {tree.commit[:12]}" if tree.commit else ""
            hint = "; at that commit, make it anew with `guidebook edit`, or delete it, or put "
            hint += f"`Except: {tree.version or CURRENT}` on its first line"
            hint += ". Until then, lines like those that it removes are hidden"
            if not tree.is_file(outcome.path):
                hint = "; delete it, and name the guide in the source's `exclude` to keep it off the site"
            yield Finding(
                "correction-unfit",
                f"this correction no longer fits {outcome.path} in {version}{commit}",
                origin,
                hint,
                tuple(
                    str(Edition(each, language)) for each in versions[tree] for language in catalog.languages
                ),
                subject=f"{outcome.path} {version}",
                state=tree.commit[:8],
            )
    yield from _for_retired_releases(project, catalog)
    yield from _unknown_versions(project, catalog)
    yield from _strays(project)


def _unneeded(name: str) -> Finding:
    message = "no published release needs this correction any more"
    return Finding("setting-ignored", message, Origin(SITE, name), "; delete it", subject=name)


def _for_retired_releases(project: Project, catalog: Catalog) -> Iterator[Finding]:
    """Report each patch whose `Only:` line names only releases that are older than all published ones."""
    for source in project.options.sources:
        patches = [each for each in patches_of(project, source) if each.only]
        published = [_numbers(tree.version) for tree in trees_of(catalog, source)] if patches else []
        oldest = min(filter(None, published), default=())
        for patch in patches:
            if all(() < _numbers(name) < oldest for name in patch.only):
                yield _unneeded(patch.name)


def _numbers(version: str) -> tuple[int, ...]:
    """Return the numbers of a version such as `v1.2`, or none if it has another kind of name."""
    parts = version_key(version).split(".")
    return tuple(map(int, parts)) if all(map(str.isdecimal, parts)) else ()


def _unknown_versions(project: Project, catalog: Catalog) -> Iterator[Finding]:
    """Report each unknown version name in a patch's `Except:` or `Only:` line.

    A plain version number such as `1.2` is never reported, since it may belong to a retired or future
    release.
    """
    known = [CURRENT, *(tree.version for tree in trees_by_version(catalog) if tree.version)]
    for patch in (each for source in project.options.sources for each in patches_of(project, source)):
        for name in (*patch.excepted, *patch.only):
            key = version_key(name)
            if key not in map(version_key, known) and not _numbers(name):
                message, origin = f'there is no version "{name}"', Origin(SITE, patch.name, 1)
                yield Finding("setting-ignored", message, origin, did_you_mean(name, known), subject=name)


def _for_releases_only(project: Project, source: str) -> set[str]:
    """Return the patches whose `Except:` line excludes the development version.

    Future releases are made from the development version, so they will not need these patches either. The
    same holds for a patch whose `Leaves:` lines show that the maintainer has accepted upstream's rewording.
    """
    patches = patches_of(project, source)
    return {each.name for each in patches if each.excepted and (each.leaves or not each.is_for(CURRENT))}


def at_upstream_lines(findings: list[Finding], catalog: Catalog) -> list[Finding]:
    """Return the findings, with line numbers in patched files mapped back to upstream's unpatched files."""
    trees = {
        (tree.source, version, path): tree
        for tree, versions in trees_by_version(catalog).items()
        for path in tree.originals
        for version in ("", *versions)
    }
    placed = []
    for each in findings if trees else ():
        origin, version = each.origin, next(iter(each.versions), "")
        tree = trees.get((origin.source, version, origin.path))
        placed.append(_at_upstream_line(each, tree) if tree else each)
    return placed or findings


def _at_upstream_line(finding: Finding, tree: Tree) -> Finding:
    """Move a finding to its line in the unpatched file.

    A finding on a line that a patch wrote goes to the nearest old line, and its hint names the patch.
    """
    origin = finding.origin
    old = tree.originals[origin.path].decode(errors="replace").splitlines()
    changes = SequenceMatcher(None, old, tree.text(origin.path).splitlines()).get_opcodes()
    for kind, old_start, old_end, start, end in changes:
        if start < origin.line <= end:
            line = max(min(old_start + origin.line - start, old_end), 1)
            patches = {
                each.patch for each in tree.outcomes if (each.path, each.state) == (origin.path, "applied")
            }
            note = (
                f" (this line comes from {' or '.join(sorted(patches))})"
                if kind != "equal" and patches
                else ""
            )
            return replace(finding, origin=replace(origin, line=line), hint=finding.hint + note)
    return finding


def _outcomes_by_edit(catalog: Catalog) -> dict[tuple[str, int], list[tuple[Tree, Outcome]]]:
    """Return the outcome of each edit in each tree, keyed by the patch's name and the edit's line in it."""
    edits = defaultdict(list)
    for tree in trees_by_version(catalog):
        for outcome in tree.outcomes:
            edits[outcome.patch, outcome.line].append((tree, outcome))
    return edits


def _strays(project: Project) -> Iterator[Finding]:
    """Report patch files that are never applied, because their folder or their extension is wrong."""
    folder, sources = project.config_file.parent / FOLDER, project.options.sources
    for file in sorted(each for each in folder.rglob("[!.]*") if each.is_file()):
        source, *rest = file.relative_to(folder).parts
        origin = Origin(SITE, file.relative_to(folder.parent).as_posix())
        if file.suffix.lower() in SUFFIXES and not (rest and source in sources):
            message = f"this correction is in no source's folder{did_you_mean(source, sources)}"
            yield Finding("correction-unfit", message, origin, subject=source)
        elif file.suffix.lower() not in SUFFIXES and b"\n@@ -" in file.read_bytes():
            yield Finding("correction-unfit", "this correction is not applied: name it *.patch", origin)
