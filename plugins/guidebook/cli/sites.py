"""Opening a site for a command."""

import io
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

import click
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, MkDocsException
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from guidebook.config_file import options_in
from guidebook.editing.writing import sole_writer
from guidebook.errors import GuidebookError
from guidebook.project import Project
from guidebook.site.internals import mute
from guidebook.site.logs import captured_logs
from guidebook.site.plugins import leave_to_editions, refuse_unfit_plugins
from guidebook.site.projects import config_file_of, project_of

config_file_option = click.option(
    "-f", "--config-file", metavar="FILE", help="The site's configuration (default: mkdocs.yml)."
)


def writing_site(config_file: str | Path | None) -> AbstractContextManager[None]:
    """Be the only command that writes to the site of this configuration."""
    return sole_writer(Path(config_file or "mkdocs.yml").absolute().parent, partial(click.echo, err=True))


@contextmanager
def opened_site(
    config_file: str | Path | None, text: str | None = None
) -> Iterator[tuple[MkDocsConfig, Project]]:
    """With `text`, the file need not exist yet."""
    config = _load(str(config_file) if config_file else None, text)
    if "guidebook" not in config.plugins:
        raise GuidebookError(f"{config.config_file_path} does not list `guidebook` under `plugins`")
    refuse_unfit_plugins(config)
    leave_to_editions(config)
    mute(config, "guidebook")
    # Other plugins may add Markdown extensions, or write pages.
    config.plugins.on_startup(command="build", dirty=False)
    try:
        config = config.plugins.on_config(config)
        config.plugins.on_pre_build(config=config)
        with options_in(config_file_of(config)):
            yield config, project_of(config)
    except Abort as abort:
        raise GuidebookError(abort.message) from None
    finally:
        config.plugins.on_shutdown()


def site_dir_of(config_file: Path) -> Path:
    """Read `site_dir` as MkDocs does, with INHERIT and !ENV, but without loading any plugin."""
    try:
        with config_file.open("rb") as file:
            return config_file.parent / str(
                yaml_load(file, get_yaml_loader(config=MkDocsConfig())).get("site_dir") or "site"
            )
    except MkDocsException as error:
        raise GuidebookError(f"{config_file}: {error.message}") from None


def _load(config_file: str | None, text: str | None) -> MkDocsConfig:
    # Material's notice about its future is for builds, and would drown a command's few lines.
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    with captured_logs() as logs:
        try:
            return (
                load_config(io.StringIO(text), config_file_path=config_file)
                if text
                else load_config(config_file)
            )
        except MkDocsException as error:
            causes = [message for _, level, message in logs if level >= 40]
            raise GuidebookError(
                f"{config_file or 'mkdocs.yml'}: {' '.join(causes) or error.message}"
            ) from None
