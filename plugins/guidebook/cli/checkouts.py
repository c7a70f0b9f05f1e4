"""Code that `preview` and `check --site` share, to open a website that reads the current checkout."""

import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import click

from guidebook.authoring.recognition import Match, recognise
from guidebook.authoring.website import find_website, user_cache
from guidebook.cli.sites import warn
from guidebook.config.environment import variables_set
from guidebook.errors import GuidebookError
from guidebook.site.missing_packages import require_packages
from guidebook.site.opening import open_project
from guidebook.sources.checkout import checkout_of

site_option = click.option(
    "--site",
    metavar="SITE",
    help="The website, as a git URL or a folder (default: git config guidebook.site).",
)
source_option = click.option("--source", metavar="NAME", help="Which of its sources this checkout is.")


@contextmanager
def using_user_cache() -> Iterator[Path]:
    """Use the user's cache folder and write no `.pyc` files, to keep the checkout and the website clean."""
    cache, earlier = user_cache(), sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    try:
        with variables_set({"GUIDEBOOK_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}):
            yield cache
    finally:
        sys.dont_write_bytecode = earlier


@contextmanager
def inside_website(folder: Path, site: str, source: str | None) -> Iterator[tuple[Path, Match]]:
    """Yield the site's configuration file, and how the checkout at `folder` matches the site's sources.

    Inside the `with` block, the site reads those sources from the checkout.
    """
    if not (checkout := checkout_of(folder)):
        raise GuidebookError(f"{folder} is in no git checkout, so it cannot be a source of the site")
    with using_user_cache() as cache:
        website = find_website(site, cache)
        warn(website.warnings)
        # Hooks and Markdown extensions resolve the site's paths relative to the current folder.
        with chdir(website.config_file.parent):
            require_packages(website.config_file)
            with open_project(website.config_file) as project:
                match = recognise(checkout, website, project, source)
            with variables_set(match.variables):
                yield website.config_file, match
