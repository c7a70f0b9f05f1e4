"""`guidebook release`."""

import click

from guidebook.cli.sites import carry_out, config_file_option, dry_run_option
from guidebook.editing.releasing import plan_release


@click.command()
@config_file_option
@click.argument("version")
@dry_run_option
def release(config_file: str | None, version: str, dry_run: bool) -> None:
    """Freeze the development version of a local source as VERSION, and record it."""
    carry_out(lambda site: plan_release(site, version), config_file, dry_run)
