"""`guidebook diff`."""

import click

from guidebook.review.diff import compare
from guidebook.review.diff_text import as_json, as_markdown, losses_as_json, losses_as_markdown
from guidebook.review.other_sites import losses
from guidebook.review.version_diff import changes_as_json, changes_as_markdown, version_changes
from guidebook.stored.manifest import AbsentFileError, read_manifest
from guidebook.support.credentials import without_credentials


@click.command()
@click.argument("old")
@click.argument("new")
@click.option(
    "--format",
    "style",
    type=click.Choice(["markdown", "json"]),
    default="markdown",
    help="How to print the changes.",
)
def diff(old: str, new: str, style: str) -> None:
    """List what changed for readers between two built sites, each a folder or a URL.

    OLD may be another generator's site, or its sitemap. Then this lists the addresses that would die.
    Given the folders of two versions of a site, it lists what changed for those who upgrade.
    """
    try:
        manifest = read_manifest(new)
    except AbsentFileError:
        if (sections := version_changes(old, new)) is None:
            raise
        click.echo(changes_as_json(sections) if style == "json" else changes_as_markdown(sections))
        return
    try:
        changes = compare(read_manifest(old), manifest)
    except AbsentFileError:
        found = losses(old, new, manifest)
        click.echo(losses_as_json(found) if style == "json" else losses_as_markdown(found))
        return
    click.echo(
        as_json(changes)
        if style == "json"
        else as_markdown(changes, without_credentials(new) if "://" in new else None)
    )
