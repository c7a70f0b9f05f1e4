"""`guidebook update`."""

import sys
from functools import partial

import click

from guidebook.cli.sites import config_file_option, format_option, warn, writing_site
from guidebook.editing.transaction import apply
from guidebook.editing.updating import plan_update
from guidebook.review.update.writing import report_as_json, report_as_markdown, report_as_text
from guidebook.site.opening import open_project


@click.command()
@click.argument("names", nargs=-1, metavar="[SOURCE[@VERSION]]...")
@config_file_option
@click.option("--hold-back", is_flag=True, help="Leave each pin whose move would fail the build.")
@click.option("--accept", is_flag=True, help="Write the errors that would fail the build to the baseline.")
@click.option("--keep-pins", is_flag=True, help="Record addresses and translations, but move no pin.")
@format_option("text", "markdown", "json")
def update(
    names: tuple[str, ...],
    config_file: str | None,
    hold_back: bool,
    accept: bool,
    keep_pins: bool,
    style: str,
) -> None:
    """Fetch the sources, and record commits, addresses and translations in guidebook.lock."""
    if keep_pins and names:
        raise click.UsageError("--keep-pins moves no pin, so it takes no SOURCE")
    with writing_site(config_file), open_project(config_file) as project:
        if sys.stderr.isatty():
            project = project.with_task(show_progress=partial(click.echo, err=True))
        planned = plan_update(
            project, open_project, names, keep_pins=keep_pins, holds_back=hold_back, accepts=accept
        )
        warn(planned.warnings)
        apply(planned.files, project.config_file.parent)
    report, was_written = planned.report, project.lock_file in planned.files
    if style == "json":
        click.echo(report_as_json(report, lock_changed=was_written))
    elif style == "markdown":
        click.echo(report_as_markdown(report))
    else:
        result = f"{project.lock_file.name} {'is updated' if was_written else 'was up to date'}"
        click.echo(f"{report_as_text(report)}\n{result}".lstrip())
