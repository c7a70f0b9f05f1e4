"""`guidebook explain`."""

import click

from guidebook.book import assemble
from guidebook.cli.sites import config_file_option
from guidebook.review.explanation import explanations
from guidebook.site.opening import open_project
from guidebook.support.text import one_line


@click.command()
@config_file_option
@click.argument("name", metavar="FILE_OR_ADDRESS")
def explain(config_file: str | None, name: str) -> None:
    """Say whether a file is published and why, and where its title, place and address come from."""
    with open_project(config_file) as project:
        book = assemble(project.with_external_check(False))
    lines = []
    for heading, facts in explanations(book, name):
        lines += [one_line(heading), *(f"  {key + ':':<11}{one_line(fact)}" for key, fact in facts.items())]
    # Print once, so that a reader such as `grep -q` cannot close the pipe halfway.
    click.echo("\n".join(lines))
