"""The state that all editions of a build share, and a fresh MkDocs configuration for each edition."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from guidebook.compose.model import ComposedPage
from guidebook.config.project import Project
from guidebook.site.internals import given_settings, mute
from guidebook.site.logs import Record, captured_logs
from guidebook.site.plugins import caching_of, has_other_plugins
from guidebook.site.projects import fingerprint, load_planned
from guidebook.support.cache import key_of
from guidebook.support.disk import folder_state
from guidebook.support.file_names import MARKDOWN_SUFFIXES


class Run:
    def __init__(self, config: MkDocsConfig, project: Project, command: str) -> None:
        self.project = project
        self.command = command
        self.caching = caching_of(config, project.options)
        self.has_plugins = has_other_plugins(config)
        # A digest of the configuration, the hooks, the templates and the static files. It is part of each
        # cache key for rendered output, so changing any of them invalidates that output.
        self.fingerprint = "" if self.caching == "never" else _site_fingerprint(config, project)
        # The messages logged so far. A message that every edition repeats is printed only once.
        self.logged: set[Record] = set()
        self._main_process = os.getpid()
        self._listed: dict[str, tuple[ComposedPage, str]] = {}
        # The settings to apply on top of the config file whenever it is reloaded, such as those from the
        # command line.
        self._overrides = {
            **given_settings(config)[-1],
            "site_url": project.site_url or None,
            "use_directory_urls": project.directory_urls,
            "docs_dir": str(project.docs_dir),
        }

    def page_key(self, page: ComposedPage) -> str:
        """Return a page's cache key.

        An unversioned page, such as a post, is listed in many editions that do not write it. Its key is
        remembered for those editions, and recomputed only if the page differs.
        """
        if page.is_written:
            return key_of(page)
        if page.address not in self._listed or self._listed[page.address][0] != page:
            self._listed[page.address] = page, key_of(page)
        return self._listed[page.address][1]

    @contextmanager
    def edition_config(self) -> Iterator[tuple[MkDocsConfig, list[Record]]]:
        """Yield a fresh configuration that builds into a temporary folder, and a list of what it logs."""
        with TemporaryDirectory(prefix="guidebook-") as folder, captured_logs() as logs:
            overrides: dict[str, Any] = self._overrides | {"site_dir": folder, "strict": False}
            config = load_planned(self.project.config_file, self.project.planned, **overrides)
            # Discard the warnings from loading the config file. MkDocs showed them when it first loaded the
            # file.
            logs.clear()
            mute(config, "guidebook")
            if os.getpid() != self._main_process:
                config.plugins.on_startup(command=self.command, dirty=False)  # type: ignore[arg-type]
            yield config, logs


def _site_fingerprint(config: MkDocsConfig, project: Project) -> str:
    left_out = ("site_dir", "plugins", "hooks", "theme", "strict", "watch", "dev_addr")
    settings = {key: value for key, value in config.items() if key not in left_out}
    plugins = {
        name: None if name in config.hooks else plugin.config
        for name, plugin in config.plugins.items()
        if name != "guidebook"
    }
    hooks = [file.read_bytes() for file in project.hook_files]
    templates = config.theme.custom_dir and (folder_state(Path(config.theme.custom_dir)), str(date.today()))
    static_files = folder_state(project.docs_dir, MARKDOWN_SUFFIXES)
    theme = dict(config.theme), config.theme.dirs, config.theme.static_templates
    own = project.site_url, project.options.diagrams.fallback
    return fingerprint([settings, plugins, hooks, theme, templates, static_files, own])
