"""`guidebook edit`."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import click

from guidebook.cli.sites import carry_out, config_file_option
from guidebook.editing.editing_guides import plan_edit
from guidebook.errors import GuidebookError, reading
from guidebook.support.text import decode


@click.command()
@config_file_option
@click.argument("name", metavar="FILE_OR_ADDRESS")
@click.option("--as-is", is_flag=True, help="Take upstream's wording where a correction no longer fits.")
def edit(config_file: str | None, name: str, as_is: bool) -> None:
    """Open a guide in VISUAL or EDITOR, and save the change as a correction."""
    folder = Path(mkdtemp(prefix="guidebook-"))
    editor = None if as_is else partial(_in_editor, folder)
    try:
        carry_out(lambda site: plan_edit(site, name, editor), config_file, dry_run=False)
    except (GuidebookError, click.ClickException) as error:
        for file in folder.iterdir():
            raise GuidebookError(f"{error}. Your text is in {file}") from None
        folder.rmdir()
        raise
    shutil.rmtree(folder)


def _in_editor(folder: Path, name: str, text: str) -> str:
    file = folder / name
    file.write_bytes(text.encode())
    click.edit(filename=str(file))
    with reading(name):
        return decode(file.read_bytes())
