"""The MkDocs plugin. It runs a separate MkDocs build for each edition, and makes the main build a no-op."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files

from guidebook.config.config_file import options_in
from guidebook.errors import GuidebookError, describe_os_error
from guidebook.site.internals import emptied_build
from guidebook.site.plugins import FIRST, LAST, SEARCH_PLUGINS, leave_to_editions, refuse_unfit_plugins
from guidebook.site.projects import config_file_of
from guidebook.support.text import one_line
from guidebook.support.workers import rare_collections

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from guidebook.publish.output import SiteFolder
    from guidebook.site.serving.session import Serving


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
        self._serving: Serving | None = None
        self._restore = ExitStack()
        self._is_dirty = False
        self._folder: SiteFolder | None = None

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        """Store the options unchecked. `parse_options` checks them later, when it can report a line."""
        self.config = options
        return [], []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._command, self._is_dirty = command, dirty
        # Freeze all objects at exit, so that Python skips its slow final garbage collection.
        atexit.register(gc.freeze)
        self._serving = None
        if command == "serve":
            from guidebook.site.serving.session import Serving

            self._serving = Serving()

    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        # Tell the search plugin that the build is not dirty, or it would merge the editions' indexes.
        for name in SEARCH_PLUGINS:
            if startup := getattr(config.plugins.get(name), "on_startup", None):
                startup(command=self._command, dirty=False)
        with _as_message():
            leave_to_editions(config)
            refuse_unfit_plugins(config)

    @event_priority(LAST)
    @rare_collections()
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        # Import here and not at the top, because the modules load faster while `rare_collections` is in
        # effect.
        from guidebook.publish.output import SiteFolder
        from guidebook.site.building import build_site

        if self._serving and not self._serving.is_running and config.dev_addr.port:
            from guidebook.site.previewing import require_free

            with _as_message():
                require_free(str(config.dev_addr))
        root = Path(config.site_dir)
        # A deployment must not include a page that has become a draft since an earlier build.
        keeps_others = self._is_dirty and self._command != "gh-deploy"
        is_served = self._command == "serve"
        folder = SiteFolder(root, keeps_others, was_empty=not any(root.glob("*")), is_served=is_served)
        self._folder = None if is_served else folder
        with _as_message(), options_in(config_file_of(config)):
            build_site(config, folder, self._command, self._serving)
            self._restore.enter_context(
                emptied_build(config, {"files": self.on_files, "post_build": self.on_post_build})
            )

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        return Files([])

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._restore.close()
        if self._command == "gh-deploy":
            from guidebook.site.deploying import prepare_deployment

            with _as_message():
                prepare_deployment(config)

    def on_build_error(self, *, error: Exception) -> None:
        self._restore.close()
        if self._folder:
            # `--strict` fails a build only after the site is written. Call `begin`, which renames the home
            # page, the sitemap and the manifest, so that the site does not look complete.
            with suppress(OSError):
                self._folder.begin()

    # Run last, because this replaces the server's builder, and other plugins can call `watch` only with the
    # original builder.
    @event_priority(LAST)
    def on_serve(self, server: "LiveReloadServer", /, *, config: MkDocsConfig, builder: Any) -> None:
        if self._serving:
            with _as_message():
                self._serving.start(server)

    # First, so that no build is running when the other plugins shut down.
    @event_priority(FIRST)
    def on_shutdown(self) -> None:
        if self._serving:
            self._serving.stop()
