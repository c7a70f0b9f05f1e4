"""`guidebook workflow`."""

import click

from guidebook.cli.sites import config_file_option, warn
from guidebook.editing.starting.host_setup import upstream_workflow, upstream_workflow_warnings
from guidebook.site.opening import open_project


@click.command()
@config_file_option
@click.argument("source")
def workflow(config_file: str | None, source: str) -> None:
    """Print a workflow for SOURCE's repository, which checks its pull requests against this site."""
    with open_project(config_file) as project:
        click.echo(upstream_workflow(project, source), nl=False)
        warn(upstream_workflow_warnings(project))
