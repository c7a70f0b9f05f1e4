"""`guidebook edit`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from guidebook.cli.sites import carry_out, config_file_option
from guidebook.editing.editing_guides import plan_edit
from guidebook.errors import reading
from guidebook.support.text import decode


@click.command()
@config_file_option
@click.argument("name", metavar="FILE_OR_ADDRESS")
@click.option("--as-is", is_flag=True, help="Take upstream's wording where a correction no longer fits.")
def edit(config_file: str | None, name: str, as_is: bool) -> None:
    """Open a guide in VISUAL or EDITOR, and save the change as a correction."""
    carry_out(lambda site: plan_edit(site, name, None if as_is else _in_editor), config_file, dry_run=False)


def _in_editor(name: str, text: str) -> str:
    with TemporaryDirectory(prefix="guidebook-") as folder:
        file = Path(folder, name)
        file.write_bytes(text.encode())
        click.edit(filename=str(file))
        with reading(name):
            return decode(file.read_bytes())
