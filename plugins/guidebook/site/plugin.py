"""The MkDocs plugin. It builds each edition as a MkDocs site of its own, and empties the main build."""

import importlib
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mkdocs.commands.build import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files

from guidebook.config_file import options_in
from guidebook.errors import GuidebookError, describe_os_error
from guidebook.formats.recall import Recall
from guidebook.publish.output import SiteFolder
from guidebook.site.building import build_site
from guidebook.site.edition_hooks import FIRST, LAST
from guidebook.site.plugins import mute, refuse_unfit_plugins
from guidebook.site.projects import config_file_of, project_of
from guidebook.site.watching import watched_paths
from guidebook.text import one_line

# The events that the main build keeps for other plugins. The rest happen in each edition's build.
_MAIN_EVENTS = ("startup", "shutdown", "serve", "config", "pre_build", "build_error")


class CannotBuild(Abort):
    code = exit_code = 2


@contextmanager
def _as_message() -> Iterator[None]:
    try:
        yield
    except GuidebookError as error:
        raise CannotBuild(f"guidebook: {one_line(str(error))}") from None
    except OSError as error:
        raise CannotBuild(f"guidebook: {describe_os_error(error)}") from None


class GuidebookPlugin(BasePlugin):  # type: ignore[type-arg]
    def __init__(self) -> None:
        self._command = "build"
        self._recall: Recall | None = None
        self._restore = ExitStack()
        self._is_dirty = False
        self._folder: SiteFolder | None = None
        self._server: LiveReloadServer | None = None
        self._to_watch: set[tuple[Path, bool]] = set()
        self._watched: set[tuple[Path, bool]] = set()

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        """`parse_options` reads them later, when a fault can be given its line and exit status."""
        self.config = options
        return [], []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._command, self._is_dirty = command, dirty
        self._recall = Recall() if command == "serve" else None

    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        # Each edition sets these up for itself, and mermaid2 would ask its CDN first.
        for name in ("mermaid2", "material/search"):
            mute(config, name, ["config"])
        # Editions are built whole, and a search that was told otherwise would merge their indexes.
        for name in ("search", "material/search"):
            if startup := getattr(config.plugins.get(name), "on_startup", None):
                startup(command=self._command, dirty=False)
        with _as_message():
            refuse_unfit_plugins(config)

    @event_priority(LAST)
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        folder = SiteFolder(Path(config.site_dir), keeps_others=self._is_dirty)
        self._folder = None if self._command == "serve" else folder
        with _as_message(), options_in(config_file_of(config)):
            project = project_of(config, with_drafts=self._command == "serve")
            book = build_site(config, project, folder, self._command, self._recall)
        if self._command == "serve":
            self._to_watch = set(watched_paths(book))
            self._watch()
        self._empty_main_build(config)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        return Files([])

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._restore.close()

    def on_build_error(self, *, error: Exception) -> None:
        self._restore.close()
        if self._folder:
            # `--strict` fails a build after all of it is written.
            with suppress(OSError):
                self._folder.begin()

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        self._server, self._watched = server, set()
        # The first build may have found all in the cache, and the first edit should not wait for the parsers.
        importlib.import_module("guidebook.markdown.rendering")
        importlib.import_module("guidebook.markdown.highlighting")
        self._watch()

    def _watch(self) -> None:
        for path, recursive in sorted(self._to_watch - self._watched) if self._server else ():
            if self._server and (path, not recursive) not in self._watched:
                self._server.watch(str(path), recursive=recursive)
                self._watched.add((path, recursive))

    def _empty_main_build(self, config: MkDocsConfig) -> None:
        """MkDocs now cleans `site_dir` and builds into it. It gets a spare one, and nothing to build."""
        ours = {"files": [self.on_files], "post_build": [self.on_post_build]}
        events = {
            name: handlers if name in _MAIN_EVENTS else ours.get(name, [])
            for name, handlers in config.plugins.events.items()
        }
        replacements: list[tuple[object, str, object]] = [
            (config, "site_dir", self._restore.enter_context(TemporaryDirectory(prefix="guidebook-"))),
            (config, "nav", []),
            (config, "extra_templates", []),
            (config.theme, "dirs", []),
            (config.theme, "static_templates", set()),
            (config.plugins, "events", events),
        ]
        for owner, name, value in replacements:
            self._restore.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        narrator = logging.getLogger(build.__module__)
        self._restore.callback(narrator.setLevel, narrator.level)
        narrator.setLevel(logging.WARNING)
