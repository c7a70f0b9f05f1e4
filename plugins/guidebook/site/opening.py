"""Load a site without running `mkdocs build`, for the `guidebook` command and for other Python code."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from traceback import extract_tb
from typing import Any

from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, MkDocsException
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from guidebook.config.config_file import options_in
from guidebook.config.project import Planned, Project
from guidebook.errors import GuidebookError
from guidebook.site.internals import mute
from guidebook.site.logs import captured_logs
from guidebook.site.markdown_hooks import with_hooks
from guidebook.site.plugins import leave_to_editions, refuse_unfit_plugins
from guidebook.site.projects import config_file_of, load_planned, project_of
from guidebook.site.runs import Run


@contextmanager
def open_project(config_file: str | Path | None = None, planned: Planned | None = None) -> Iterator[Project]:
    """Load a `mkdocs.yml` with its plugins and hooks, and yield the project to pass to `assemble`.

    `planned` maps paths to contents that have not been written yet. Those contents are used instead of the
    files on disk.
    """
    config = _load(config_file, planned)
    if "guidebook" not in config.plugins:
        raise GuidebookError(f"{config.config_file_path} does not list `guidebook` under `plugins`")
    refuse_unfit_plugins(config)
    leave_to_editions(config)
    mute(config, "guidebook")
    # Run the other plugins' early events, in which they may add Markdown extensions or write pages.
    config.plugins.on_startup(command="build", dirty=False)
    try:
        config = config.plugins.on_config(config)
        config.plugins.on_pre_build(config=config)
        with options_in(config_file_of(config)):
            project = project_of(config, planned=planned)
            yield with_hooks(project, Run(config, project, "build"), config)
    except Abort as abort:
        raise GuidebookError(abort.message) from None
    finally:
        config.plugins.on_shutdown()


def written_settings(config_file: Path) -> dict[str, Any]:
    """Read a configuration as MkDocs does, with INHERIT and !ENV, but without loading any plugin."""
    try:
        with config_file.open("rb") as file:
            return yaml_load(file, get_yaml_loader(config=MkDocsConfig()))
    except MkDocsException as error:
        raise GuidebookError(f"{config_file}: {error.message}") from None


def _load(config_file: str | Path | None, planned: Planned | None) -> MkDocsConfig:
    # Silence Material's end-of-support notice, which would bury a command's output.
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    with captured_logs() as logs:
        try:
            if config_file and planned:
                return load_planned(Path(config_file), planned)
            return load_config(str(config_file) if config_file else None)
        except MkDocsException as error:
            causes = " ".join(message for _, level, message in logs if level >= logging.ERROR)
            raise GuidebookError(f"{config_file or 'mkdocs.yml'}: {causes or error.message}") from None
        except ImportError as error:
            # MkDocs does not catch an ImportError from loading a hook.
            frames = (each for each in extract_tb(error.__traceback__) if not each.filename.startswith("<"))
            *_, last = frames
            raise GuidebookError(
                f"{last.filename}:{last.lineno}: {error}; install what the site needs"
            ) from None
