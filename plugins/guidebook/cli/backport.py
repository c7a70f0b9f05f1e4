"""`guidebook backport`."""

from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path

import click

from guidebook.book import assemble
from guidebook.catalog.model import Catalog
from guidebook.cli.sites import config_file_option, writing_site
from guidebook.editing.backporting import Backport, patch_of, plan_backports
from guidebook.editing.transaction import apply
from guidebook.errors import GuidebookError
from guidebook.site.opening import open_project
from guidebook.sources.releases import version_key
from guidebook.support.text import counted, one_line


@click.command()
@config_file_option
@click.option(
    "--since",
    metavar="REF",
    default="HEAD",
    help="Carry the edits since this commit (default: the uncommitted ones).",
)
@click.option(
    "--to", "patterns", metavar="PATTERN", multiple=True, help="The versions, as in v1.* (default: all)."
)
@click.option("--dry-run", is_flag=True, help="Say what would be done, and write nothing.")
def backport(config_file: str | None, since: str, patterns: tuple[str, ...], dry_run: bool) -> None:
    """Carry edits of the development version into the same pages of other versions."""
    if not dry_run:
        click.get_current_context().with_resource(writing_site(config_file))
    with open_project(config_file) as project:
        book = assemble(project.with_task(editions=""))
    plan = plan_backports(book, since, _versions(book.catalog, patterns))
    changed = [each for each in plan.backports if each.after != each.before]
    files = {each.file: each.after for each in changed if each.file and not each.is_dirty}
    patches = dict(_patches([each for each in changed if not each.file], project.config_file.parent))
    if not dry_run:
        apply(files | patches, project.config_file.parent)
    for line in _account(plan.backports):
        click.echo(one_line(line))
    for path in plan.left_out:
        click.echo(one_line(f"{path}: not carried, as it is new, gone or no published page"))
    for patch in patches:
        click.echo(
            one_line(
                f"{'Would write' if dry_run else 'Wrote'} {patch}; use `git apply` on that version's branch."
            )
        )
    click.echo(f"{'Would change' if dry_run else 'Changed'} {counted(len(files), 'file')}.")
    if any(each.is_dirty for each in changed):
        raise SystemExit(1)


def _versions(catalog: Catalog, patterns: tuple[str, ...]) -> list[str]:
    others, chosen = (
        list(dict.fromkeys(name for series in catalog.series.values() for name in series.names[1:])),
        set(),
    )
    if not others:
        raise GuidebookError("the site has only one version")
    for pattern in " ".join(patterns or ["*"]).replace(",", " ").split():
        if not (
            matched := [
                each
                for each in others
                if fnmatchcase(each, pattern) or version_key(each) == version_key(pattern)
            ]
        ):
            raise GuidebookError(f'--to: no version matches "{pattern}" ({", ".join(others)})')
        chosen.update(matched)
    return [each for each in others if each in chosen]


def _patches(backports: list[Backport], folder: Path) -> Iterator[tuple[Path, bytes]]:
    by_branch = defaultdict(list)
    for each in backports:
        by_branch[each.target and each.target.source.name, each.version].append(each)
    for (source, version), own in by_branch.items():
        content = patch_of(own)
        paths = (folder / f"backport-{source}-{version}{f'-{n}' * (n > 1)}.patch" for n in count(1))
        yield next(path for path in paths if not path.exists() or path.read_bytes() == content), content


def _account(backports: list[Backport]) -> Iterator[str]:
    results: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for each in backports:
        results[each.path][_result(each)].append(each.version)
    for path, versions in results.items():
        yield path
        yield from (f"  {', '.join(names)}: {result}" for result, names in versions.items())


def _result(backport: Backport) -> str:
    if not backport.target:
        return "the page is not there"
    if backport.is_dirty and backport.after != backport.before:
        return f"left alone, as {backport.target.path} has uncommitted changes"
    lines = defaultdict(list)
    for edit in backport.edits:
        lines[edit.outcome.replace("not there", "the text is not there")].append(str(edit.line))
    if len(lines) == 1:
        return next(iter(lines))
    return "; ".join(f"{outcome} (line {', '.join(numbers)})" for outcome, numbers in lines.items())
