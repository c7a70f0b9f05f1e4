"""`guidebook diff`."""

import click

from guidebook.publish.diff import compare
from guidebook.publish.diff_text import as_json, as_markdown
from guidebook.publish.manifest import read_manifest
from guidebook.sources.forge import without_credentials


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
    """List what changed for readers between two built sites, each a folder or a URL."""
    changes = compare(read_manifest(old), read_manifest(new))
    click.echo(
        as_json(changes)
        if style == "json"
        else as_markdown(changes, without_credentials(new) if "://" in new else None)
    )
