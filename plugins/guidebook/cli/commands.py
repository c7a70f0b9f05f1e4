"""The `guidebook` command: its arguments and its exit status."""

import io
import logging
import sys

import click

from guidebook.cli.add import add
from guidebook.cli.adopt import adopt
from guidebook.cli.backport import backport
from guidebook.cli.check import check
from guidebook.cli.diff import diff
from guidebook.cli.edit import edit
from guidebook.cli.explain import explain
from guidebook.cli.fix import fix
from guidebook.cli.init import init
from guidebook.cli.preview import preview
from guidebook.cli.release import release
from guidebook.cli.translations import translations
from guidebook.cli.update import update
from guidebook.cli.workflow import workflow
from guidebook.errors import GuidebookError, PasteError, describe_os_error
from guidebook.support.text import one_line


@click.group(
    commands=[
        init,
        add,
        adopt,
        edit,
        update,
        preview,
        check,
        fix,
        explain,
        diff,
        translations,
        backport,
        release,
        workflow,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mkdocs-guidebook")
def guidebook() -> None:
    """Publish guides from the repositories where they are written."""


def run() -> None:
    """Run the command given in the arguments. On an error, print one message and exit with status 2."""
    logging.basicConfig(format="%(levelname)s: %(message)s", level=logging.WARNING)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Escape characters that the console cannot encode, as in a Chinese file name, instead of crashing.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        guidebook()
    except (GuidebookError, OSError) as error:
        message = describe_os_error(error) if isinstance(error, OSError) else str(error)
        click.echo(f"guidebook: {one_line(message)}", err=True)
        if isinstance(error, PasteError):
            click.echo(f"\n{error.lines}", err=True)
        sys.exit(2)
