"""`guidebook adopt`."""

import click

from guidebook.cli.sites import carry_out, config_file_option, dry_run_option
from guidebook.editing.adding.chosen_copies import plan_adoption


@click.command()
@config_file_option
@click.argument("source")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--keep-lines", is_flag=True, help="Keep the lines that only FILE has, as a correction.")
@dry_run_option
def adopt(
    config_file: str | None, source: str, files: tuple[str, ...], keep_lines: bool, dry_run: bool
) -> None:
    """Delete hand copies of SOURCE's guides, and publish the guides in their place.

    Each FILE goes together with the lines that only it has. Without FILE, the copies that have none go.
    """
    carry_out(lambda site: plan_adoption(site, source, files, keeps_lines=keep_lines), config_file, dry_run)
