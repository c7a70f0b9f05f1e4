"""`guidebook update`."""

import sys
from functools import partial

import click

from guidebook.cli.sites import config_file_option, format_option, warn, writing_site
from guidebook.editing.updating import plan_update
from guidebook.review.update.writing import report_as_json, report_as_markdown, report_as_text
from guidebook.site.opening import open_project
from guidebook.stored.lock import write_lock


@click.command()
@config_file_option
@click.option("--keep-pins", is_flag=True, help="Record addresses and translations, but move no pin.")
@format_option("text", "markdown", "json")
def update(config_file: str | None, keep_pins: bool, style: str) -> None:
    """Fetch the sources, and record commits, addresses and translations in guidebook.lock."""
    with writing_site(config_file), open_project(config_file) as project:
        if sys.stderr.isatty():
            project = project.with_task(show_progress=partial(click.echo, err=True))
        planned = plan_update(project, open_project, keep_pins=keep_pins)
        warn(planned.warnings)
        report, was_written = planned.report, write_lock(project.lock_file, planned.lock)
    if style == "json":
        click.echo(report_as_json(report, lock_changed=was_written))
    elif style == "markdown":
        click.echo(report_as_markdown(report))
    else:
        result = f"{project.lock_file.name} {'is updated' if was_written else 'was up to date'}"
        click.echo(f"{report_as_text(report)}\n{result}".lstrip())
