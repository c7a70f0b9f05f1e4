"""`guidebook init`."""

from pathlib import Path
from typing import Any

import click

from guidebook.cli.sites import carry_out, dry_run_option
from guidebook.config.config_file import existing_config
from guidebook.editing.starting.host_setup import HOSTS
from guidebook.editing.starting.new_site import Start
from guidebook.editing.starting.planning import plan_start


@click.command()
@click.argument("repo", required=False)
@click.option("--path", metavar="FOLDER", help="Where the guides are in the repository.")
@click.option("--ref", help="The branch, tag or commit to read.")
@click.option("--web-url", metavar="URL", help="Where the repository is browsed, if REPO does not tell.")
@click.option(
    "--default-version",
    metavar="VERSION",
    help='The version served without a prefix; "current" is the development version.',
)
@click.option(
    "--host", type=click.Choice(HOSTS), help="Also write what this host needs. Without REPO, only that."
)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="Where to write (default: here).",
)
@dry_run_option
def init(output: Path, dry_run: bool, **given: Any) -> None:
    """Write a site that publishes REPO: a git URL, a bundle or a folder. No file is replaced.

    Where there is a mkdocs.yml, this adds the plugin to it.
    """
    start = Start(**given)
    if not start.repo and not start.host:
        raise click.UsageError("Give REPO, or --host for a site that exists.")
    carry_out(lambda site: plan_start(site, start), existing_config(output) or output / "mkdocs.yml", dry_run)
