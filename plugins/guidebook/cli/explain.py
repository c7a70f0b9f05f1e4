"""`guidebook explain`."""

import os

import click

from guidebook.book import assemble
from guidebook.cli.sites import config_file_option
from guidebook.errors import GuidebookError
from guidebook.review.explanation import explanations
from guidebook.site.opening import open_project
from guidebook.support.text import did_you_mean, one_line


@click.command()
@config_file_option
@click.argument("name", metavar="FILE_OR_ADDRESS")
def explain(config_file: str | None, name: str) -> None:
    """Say whether a file is published and why, and where its title, place and address come from."""
    if not name.strip():
        raise GuidebookError("give a file's path or a page's address, such as docs/install.md or /install/")
    with open_project(config_file) as project:
        book = assemble(project.with_external_check(False))
    if not (found := list(explanations(book, name))):
        if os.path.isdir(name):  # noqa: PTH112
            raise GuidebookError(f'"{name}" is a folder; give one of its files')
        known = [text for page in book.links for text in (page.guide.path, f"/{page.address}")]
        raise GuidebookError(
            f'no source has the file "{name}", and no page that address{did_you_mean(name, known)}'
        )
    for heading, facts in found:
        click.echo(one_line(heading))
        for key, fact in facts.items():
            click.echo(f"  {key + ':':<11}{one_line(fact)}")
