"""`guidebook init`."""

import io
from contextlib import redirect_stdout
from pathlib import Path

import click
import yaml

from guidebook.cli.add.command import NewSource, add_source
from guidebook.cli.init.existing_files import (
    configured_site_dir,
    existing_config,
    free_site_dir,
    git_settings,
    netlify_changes,
)
from guidebook.cli.init.host_setup import HOSTS, default_branch, host_files, host_options, production_branches
from guidebook.cli.init.joining import join_site
from guidebook.cli.init.new_site import place_of, write_new, write_site
from guidebook.cli.init.requirements import write_requirements
from guidebook.cli.init.summary import listed
from guidebook.cli.sites import writing_site
from guidebook.editing.transaction import Change
from guidebook.errors import GuidebookError, OptionError
from guidebook.sources.forge import is_remote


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
def init(
    repo: str | None,
    path: str | None,
    ref: str | None,
    web_url: str | None,
    default_version: str | None,
    host: str | None,
    output: Path,
) -> None:
    """Write a site that publishes REPO: a git URL, a bundle or a folder. Nothing is overwritten.

    Where there is a mkdocs.yml, this adds the plugin to it.
    """
    if not repo and not host:
        raise click.UsageError("Give REPO, or --host for a site that exists.")
    tasks: list[str] = []
    # Print only once the files are kept. A closed pipe, as after `| head`, would otherwise undo them.
    said = io.StringIO()
    with writing_site(output / "mkdocs.yml"), redirect_stdout(said), Change(output) as change:
        config_file = existing_config(output.absolute())
        site_dir = configured_site_dir(output) if config_file or not repo else free_site_dir(output)
        if repo and config_file:
            lines, tasks = join_site(change, config_file, host_options(host, output))
            is_itself = not is_remote(repo) and config_file.resolve().is_relative_to(Path(repo).resolve())
            if path or not is_itself:
                lines += add_source(change, config_file, NewSource(repo, path, ref=ref, web_url=web_url))
            click.echo("\n".join(lines))
        elif repo:
            place = place_of(repo, output.absolute(), {"ref": ref, "web_url": web_url})
            try:
                host, tasks = write_site(
                    change, place, path, default_version, host, output.absolute(), site_dir
                )
            except OptionError as error:
                raise GuidebookError(f"{str(error.where[-1]).replace('_', '-')}: {error.message}") from None
        change.write(git_settings(output, site_dir))
        if host:
            tasks = [*_set_up_host(change, host, output, site_dir, is_new_site=bool(repo)), *tasks]
    click.echo(said.getvalue(), nl=False)
    if repo:
        click.echo(f"Preview it with: mkdocs serve -f {output / 'mkdocs.yml'}")
    for line in listed("Left to do by hand:", list(dict.fromkeys(tasks)), most=None):
        click.echo(line)


def _set_up_host(change: Change, host: str, folder: Path, site_dir: str, *, is_new_site: bool) -> list[str]:
    """Write the host's files, and return the tasks that are left for the user."""
    files = host_files(host, folder, site_dir)
    kept = [name for name in files if (folder / name).exists()]
    write_new(change, folder, files)
    tasks = write_requirements(change, folder)
    if not default_branch(folder):
        tasks.append("check that `branches` in the workflows is the one that publishes: git names no default")
    if not is_new_site and host != "github":
        settings = yaml.safe_dump(host_options(host, folder), default_flow_style=True, width=200)
        click.echo(f"Set `{settings.strip()[1:-1]}` under `guidebook` in mkdocs.yml.")
    elif host == "cloudflare":
        branches = ", ".join(production_branches(folder))
        click.echo(f"Cloudflare's production branch must be in `preview.production_branches`: {branches}.")
    return tasks + (
        list(netlify_changes(folder / "netlify.toml", site_dir)) if "netlify.toml" in kept else []
    )
