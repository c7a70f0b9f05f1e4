"""`guidebook preview`."""

import os
from contextlib import chdir
from pathlib import Path
from urllib.parse import quote

import click

from guidebook.authoring.alone import write_site
from guidebook.authoring.first_page import first_page
from guidebook.authoring.unmerged import unmerged_pages
from guidebook.authoring.website import configured_site
from guidebook.cli.checkouts import inside_website, site_option, source_option, using_user_cache
from guidebook.cli.sites import warn
from guidebook.config.environment import UNMERGED_PAGES, variables_set
from guidebook.editing.starting.host_setup import repository_root
from guidebook.errors import GuidebookError
from guidebook.site.opening import open_project
from guidebook.site.previewing import open_in_browser, require_free, serve_site
from guidebook.support.text import first_of


@click.command()
@click.argument("path", required=False, type=click.Path(exists=True, resolve_path=True, path_type=Path))
@site_option
@source_option
@click.option("-a", "--dev-addr", metavar="HOST:PORT", default="127.0.0.1:8000", help="Where to serve.")
@click.option("--no-open", is_flag=True, help="Print the address, and start no browser.")
def preview(path: Path | None, site: str | None, source: str | None, dev_addr: str, no_open: bool) -> None:
    """Serve the guides of this checkout, alone or inside the website. Nothing is written into it.

    PATH is another checkout, a folder of guides, or the guide to open.
    """
    folder = (path.parent if path.is_file() else path) if path else Path.cwd()
    root = repository_root(folder)
    require_free(dev_addr)
    if site := configured_site(folder) if site is None else site:
        with inside_website(folder, site, source) as (config_file, match):
            warn([f"This checkout is {match}.", *(each.warning for each in match.roles if not each.is_read)])
            with open_project(config_file) as project:
                unmerged = sorted(unmerged_pages(project, match, open_project))
            if unmerged:
                warn([f"This branch is behind {match.branch}, and lacks {first_of(unmerged, 3)}."])
            with variables_set({UNMERGED_PAGES: "\n".join(unmerged)}):
                _serve(config_file, root, path or root, match.editions, dev_addr, no_open)
        return
    if source:
        raise click.UsageError("--source needs --site.")
    with using_user_cache() as cache:
        config_file = write_site(root, path or root, cache)
        with chdir(config_file.parent):
            _serve(config_file, root, path or root, "current", dev_addr, no_open)


def _serve(config_file: Path, root: Path, wanted: Path, editions: str, dev_addr: str, no_open: bool) -> None:
    with open_project(config_file) as project:
        first = first_page(project, root, wanted)
    warn(filter(None, [first.note]))
    if not (page := first.page) and not first.note:
        raise GuidebookError(f"found no guides to show in {wanted}; give their folder as PATH")
    if page and page.versioned:
        editions += f",{page.edition.version.replace(' ', '?')}"
    url = f"http://{dev_addr}{project.base_path}/{quote(page.address if page else '')}"

    def announce() -> None:
        click.echo(f"The preview is at {url}")
        if not no_open:
            open_in_browser(url)

    with variables_set({"GUIDEBOOK_EDITIONS": os.environ.get("GUIDEBOOK_EDITIONS") or editions}):
        serve_site(config_file, dev_addr, announce)
