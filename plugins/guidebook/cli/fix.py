"""`guidebook fix`."""

import click

from guidebook.cli.sites import carry_out, config_file_option, dry_run_option
from guidebook.editing.checking import Scope
from guidebook.editing.fixing import plan_fix


@click.command()
@config_file_option
@click.option("--code", "codes", multiple=True, metavar="CODE", help="Only findings of this code.")
@click.option("--path", "paths", multiple=True, metavar="PATTERN", help="Only findings in these files.")
@dry_run_option
def fix(config_file: str | None, codes: tuple[str, ...], paths: tuple[str, ...], dry_run: bool) -> None:
    """Mend the findings that have one sure answer."""
    scope = Scope(paths=paths, codes=codes)
    carry_out(lambda site: plan_fix(site, scope, shows_diff=dry_run), config_file, dry_run)
