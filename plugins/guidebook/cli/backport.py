"""`guidebook backport`."""

import click

from guidebook.cli.sites import carry_out, config_file_option, dry_run_option
from guidebook.editing.backporting import plan_backports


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
@dry_run_option
def backport(config_file: str | None, since: str, patterns: tuple[str, ...], dry_run: bool) -> None:
    """Carry edits of the development version into the same pages of other versions."""
    carry_out(lambda site: plan_backports(site, since, patterns), config_file, dry_run)
