"""What the editions of one run share, and each edition's own MkDocs configuration."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from msgspec import Struct

from guidebook.catalog.model import Edition
from guidebook.disk import folder_state
from guidebook.file_names import MARKDOWN_SUFFIXES
from guidebook.project import Project
from guidebook.site.internals import given_settings, mute
from guidebook.site.logs import Record, captured_logs
from guidebook.site.plugins import Caching, caching_of
from guidebook.site.projects import fingerprint
from guidebook.workers import parallel_map

T = TypeVar("T")


class Run(Struct, frozen=True, kw_only=True):
    project: Project
    command: str
    caching: Caching
    # Of the configuration, the hooks, the templates and the static files.
    fingerprint: str
    # Settings that the configuration's file does not have.
    overrides: dict[str, Any]
    main_process: int
    # What editions have logged, so that a message that each of them gives is shown once.
    logged: set[Record] = set()

    def for_each(
        self,
        function: Callable[[Edition], T],
        editions: Sequence[Edition],
        meanwhile: Callable[[], object] = lambda: None,
    ) -> Iterator[T]:
        """In processes or one after another, and never in threads, because plugins keep state."""
        # Under `serve`, starting a worker takes longer than the few editions do.
        return (
            map(function, editions)
            if self.command == "serve"
            else parallel_map(function, editions, meanwhile=meanwhile)
        )

    @contextmanager
    def edition_config(self) -> Iterator[tuple[MkDocsConfig, list[Record]]]:
        """A fresh configuration that builds into a temporary folder, and what is logged meanwhile."""
        with TemporaryDirectory(prefix="guidebook-") as folder, captured_logs() as logs:
            overrides: dict[str, Any] = self.overrides | {"site_dir": folder, "strict": False}
            config = load_config(str(self.project.config_file), **overrides)
            # Warnings about the file were shown when MkDocs first read it.
            logs.clear()
            mute(config, "guidebook")
            if os.getpid() != self.main_process:
                config.plugins.on_startup(command=self.command, dirty=False)  # type: ignore[arg-type]
            yield config, logs


def start_run(config: MkDocsConfig, project: Project, command: str) -> Run:
    caching = caching_of(config, project.options)
    return Run(
        project=project,
        command=command,
        caching=caching,
        fingerprint="" if caching == "never" else _site_fingerprint(config, project),
        overrides={
            **given_settings(config)[-1],
            "site_url": project.site_url or None,
            "use_directory_urls": project.directory_urls,
            "docs_dir": str(project.docs_dir),
        },
        main_process=os.getpid(),
    )


def _site_fingerprint(config: MkDocsConfig, project: Project) -> str:
    left_out = ("site_dir", "plugins", "hooks", "theme", "strict", "watch", "dev_addr")
    settings = {key: value for key, value in config.items() if key not in left_out}
    plugins = {
        name: Path(str(vars(plugin)["__file__"])).read_bytes() if name in config.hooks else plugin.config
        for name, plugin in config.plugins.items()
        if name != "guidebook"
    }
    templates = config.theme.custom_dir and (folder_state(Path(config.theme.custom_dir)), str(date.today()))
    static_files = folder_state(project.docs_dir, MARKDOWN_SUFFIXES)
    theme = dict(config.theme), config.theme.dirs, config.theme.static_templates
    own = project.site_url, project.options.diagrams.fallback
    return fingerprint([settings, plugins, theme, templates, static_files, own])
