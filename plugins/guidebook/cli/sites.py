"""What the commands share: their usual options, the write lock, and carrying out a plan."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from guidebook.editing.plans import Plan, PlannedSite
from guidebook.editing.transaction import apply, sole_writer
from guidebook.site.opening import open_project, written_settings
from guidebook.support.text import one_line

config_file_option = click.option(
    "-f", "--config-file", metavar="FILE", help="The site's configuration (default: mkdocs.yml)."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Print the plan, and write nothing.")


def format_option(*styles: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Return the `--format` option. The first style is its default."""
    return click.option(
        "--format", "style", type=click.Choice(styles), default=styles[0], help="How to print the result."
    )


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        click.echo(one_line(message), err=True)


def writing_site(config_file: str | Path | None) -> AbstractContextManager[None]:
    """Take the site's write lock, waiting for other commands to finish."""
    return sole_writer(Path(config_file or "mkdocs.yml").absolute().parent, partial(click.echo, err=True))


def carry_out(
    make_plan: Callable[[PlannedSite], Plan], config_file: str | Path | None, dry_run: bool
) -> None:
    """Make a plan for a site, print it, and then write it unless this is a dry run."""
    if not config_file:
        config_file = next(filter(os.path.exists, ("mkdocs.yml", "mkdocs.yaml")), "mkdocs.yml")
    file = Path(os.path.abspath(config_file))  # noqa: PTH100
    with _leaving_no_trace() if dry_run else writing_site(file):
        plan = make_plan(
            PlannedSite(config_file=file, open_project=open_project, read_settings=written_settings)
        )
        # Ignore a closed pipe, as with `| head`, so that the files are still written below.
        with suppress(BrokenPipeError):
            click.echo("\n".join(map(one_line, plan.lines)))
        if dry_run:
            click.echo("This was a dry run, so nothing is changed.")
        else:
            apply(plan.files, file.parent)
    if plan.has_failed:
        raise SystemExit(1)


@contextmanager
def _leaving_no_trace() -> Iterator[None]:
    """Use a temporary cache and write no `.pyc` files, so that a dry run adds nothing to the site."""
    sys.dont_write_bytecode = True
    if os.environ.get("GUIDEBOOK_CACHE_DIR"):
        yield
        return
    with TemporaryDirectory(prefix="guidebook-") as folder:
        os.environ["GUIDEBOOK_CACHE_DIR"] = folder
        try:
            yield
        finally:
            del os.environ["GUIDEBOOK_CACHE_DIR"]
