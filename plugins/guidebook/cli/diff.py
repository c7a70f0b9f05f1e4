"""`guidebook diff`."""

import click

from guidebook.cli.sites import format_option
from guidebook.review.diff_text import diff_text


@click.command()
@click.argument("old")
@click.argument("new")
@format_option("markdown", "json")
def diff(old: str, new: str, style: str) -> None:
    """List what changed for readers between two built sites, each a folder or a URL.

    OLD may be another generator's site, or its sitemap. Then this lists the addresses that would die.
    Given the folders of two versions of a site, it lists what changed for those who upgrade.
    """
    click.echo(diff_text(old, new, is_json=style == "json"))
