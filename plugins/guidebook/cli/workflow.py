"""`guidebook workflow`."""

import json
import os
from pathlib import Path
from urllib.parse import urlsplit

import click

from guidebook.cli.sites import config_file_option
from guidebook.config.environment import override_name
from guidebook.editing.starting.host_setup import workflow_text
from guidebook.errors import GuidebookError
from guidebook.site.opening import open_project
from guidebook.sources.folder import checkout_forge
from guidebook.sources.tree import join
from guidebook.support.text import did_you_mean


@click.command()
@config_file_option
@click.argument("source")
def workflow(config_file: str | None, source: str) -> None:
    """Print a workflow for SOURCE's repository, which checks its pull requests against this site."""
    with open_project(config_file) as project:
        sources, folder = project.options.sources, project.config_file.parent
    if source not in sources:
        raise GuidebookError(f'there is no source "{source}"{did_you_mean(source, sources)}')
    if not (forge := checkout_forge(folder, None)):
        raise GuidebookError("the workflow has to check this site out: commit it, and give it an `origin`")
    options = sources[source]
    paths = [join(options.path, "**"), *options.schemas]
    text = workflow_text(
        "upstream",
        repository=json.dumps(urlsplit(forge.web_url).path.strip("/")),
        site=Path(os.path.normpath(f"website/{forge.subfolder}")).as_posix(),
        variable=override_name(source, "REPO"),
        paths=json.dumps(paths, ensure_ascii=False),
    )
    click.echo(text, nl=False)
