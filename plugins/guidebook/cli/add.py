"""`guidebook add`."""

from typing import Any

import click

from guidebook.cli.sites import carry_out, config_file_option, dry_run_option
from guidebook.editing.adding.new_source import NewSource, plan_source


@click.command()
@config_file_option
@click.argument("repo")
@click.option("--path", metavar="FOLDER", help="Where the guides are in the repository.")
@click.option("--into", metavar="CHAPTER", help="The folder of the site to put them in.")
@click.option("--name", help="What to call the source.")
@click.option("--ref", help="The branch, tag or commit to read.")
@click.option(
    "--adopt", "adopts", is_flag=True, help="Delete the hand copies that hold nothing of their own."
)
@dry_run_option
def add(config_file: str | None, dry_run: bool, **given: Any) -> None:
    """Add REPO as a source of an existing site, in the place of any hand copies of its guides."""
    carry_out(lambda site: plan_source(site, NewSource(**given)), config_file, dry_run)
