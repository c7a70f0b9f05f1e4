"""The MkDocs plugin. It builds each edition as a MkDocs site of its own, and empties the main build."""

import importlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files

from guidebook.config_file import options_in
from guidebook.errors import GuidebookError, describe_os_error
from guidebook.formats.read_cache import ReadCache
from guidebook.publish.output import SiteFolder
from guidebook.site.building import build_site
from guidebook.site.edition_plugin import FIRST, LAST
from guidebook.site.internals import emptied_build
from guidebook.site.plugins import SEARCH_PLUGINS, leave_to_editions, refuse_unfit_plugins
from guidebook.site.projects import config_file_of, project_of
from guidebook.site.watching import watched_paths
from guidebook.text import one_line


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
        self._read_cache: ReadCache | None = None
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
        self._read_cache = ReadCache() if command == "serve" else None

    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        # Editions are built whole, and a search that was told otherwise would merge their indexes.
        for name in SEARCH_PLUGINS:
            if startup := getattr(config.plugins.get(name), "on_startup", None):
                startup(command=self._command, dirty=False)
        with _as_message():
            leave_to_editions(config)
            refuse_unfit_plugins(config)

    @event_priority(LAST)
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        folder = SiteFolder(Path(config.site_dir), keeps_others=self._is_dirty)
        self._folder = None if self._command == "serve" else folder
        with _as_message(), options_in(config_file_of(config)):
            project = project_of(config, with_drafts=self._command == "serve")
            book = build_site(config, project, folder, self._command, self._read_cache)
            self._restore.enter_context(
                emptied_build(config, {"files": self.on_files, "post_build": self.on_post_build})
            )
        if self._command == "serve":
            self._to_watch = set(watched_paths(book))
            self._watch()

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
