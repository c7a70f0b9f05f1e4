"""All uses of MkDocs' private API. If that API changes, the build stops with a message."""

from __future__ import annotations

import logging
import os
import warnings
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import jinja2
from markdown import Extension, Markdown
from mkdocs.commands.build import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import pages
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme

from guidebook.errors import GuidebookError

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer


# The events that other plugins receive in the main build, which is the one that the user started. They
# receive all other events only in the separate build that Guidebook runs for each edition.
_MAIN_EVENTS = ("startup", "shutdown", "serve", "config", "pre_build", "build_error")


@contextmanager
def relying_on(what: str) -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise GuidebookError(
            f"{what} is not as Guidebook knows it ({error!r}); upgrade mkdocs-guidebook, or go back to the "
            "earlier MkDocs or theme"
        ) from None


def given_settings(config: MkDocsConfig) -> list[Mapping[str, Any]]:
    """Return the settings as written in the file, overridden by those from the command line."""
    with relying_on("MkDocs' configuration"), warnings.catch_warnings(action="ignore"):
        return list(config.user_configs)


def handlers_of(config: MkDocsConfig, event: str) -> list[Callable[..., Any]]:
    with relying_on("MkDocs' list of events"):
        return config.plugins.events[event]


def mute(config: MkDocsConfig, name: str, only: Container[str] | None = None) -> None:
    """Remove a plugin's event handlers, or just those for the events listed in `only`.

    The lists of handlers are edited in place, since MkDocs may be iterating over one of them.
    """
    if plugin := config.plugins.get(name):
        with relying_on("MkDocs' list of events"):
            for event, handlers in config.plugins.events.items():
                if only is None or event in only:
                    handlers[:] = [each for each in handlers if getattr(each, "__self__", None) is not plugin]


@contextmanager
def emptied_build(config: MkDocsConfig, kept: Mapping[str, Callable[..., Any]]) -> Iterator[None]:
    """Make MkDocs' main build do nothing, by giving it no content and a temporary `site_dir`.

    MkDocs cleans `site_dir` before it builds, which would delete the site that Guidebook has just written.
    """
    narrator = logging.getLogger(build.__module__)
    with TemporaryDirectory(prefix="guidebook-") as spare:
        with relying_on("MkDocs' build"):
            events = {
                name: each if name in _MAIN_EVENTS else [] for name, each in config.plugins.events.items()
            }
            replacements: list[tuple[object, str, object]] = [
                (config, "site_dir", spare),
                (config, "nav", []),
                (config, "extra_templates", []),
                (config.theme, "dirs", []),
                (config.theme, "static_templates", set()),
                (config.plugins, "events", events | {name: [handler] for name, handler in kept.items()}),
            ]
            originals = [(owner, name, getattr(owner, name)) for owner, name, _ in replacements]
        level = narrator.level
        try:
            narrator.setLevel(logging.WARNING)
            for owner, name, value in replacements:
                setattr(owner, name, value)
            yield
        finally:
            narrator.setLevel(level)
            for owner, name, value in originals:
                setattr(owner, name, value)


def set_current_page(config: MkDocsConfig, page: Page | None) -> None:
    """Tell MkDocs which page is being rendered. The `!relative` tag in mkdocs.yml depends on this."""
    with relying_on("MkDocs' current page"):
        config._current_page  # noqa: B018
        config._current_page = page


class PageContext(Extension):
    """Registers a do-nothing version of MkDocs' `relpath` processor, which normally rewrites links.

    Guidebook resolves links itself. The processor is needed only because some Markdown extensions read the
    current file and the site's files from it.
    """

    def __init__(self, file: File, files: Files, config: MkDocsConfig) -> None:
        super().__init__()
        with relying_on("MkDocs' processor for links"):
            idle = type("Idle", (pages._RelativePathTreeprocessor,), {"run": lambda self, root: None})
            self._processor = idle(file, files, config)

    def extendMarkdown(self, md: Markdown) -> None:
        md.treeprocessors.register(self._processor, "relpath", 0)


def move_file(file: File, destination: str) -> None:
    file.dest_uri = destination
    for derived in ("url", "abs_dest_path"):
        vars(file).pop(derived, None)


def use_environment(theme: Theme, prepare: Callable[[jinja2.Environment], None]) -> None:
    """Make the theme always return the same Jinja environment, after passing it to `prepare`.

    The `on_env` event cannot be used for this, since MkDocs uses the environment before that event.
    """
    with relying_on("MkDocs' theme"):
        # An unlimited template cache is a plain dict, which is faster than Jinja's default LRU cache.
        environment = theme.get_env().overlay(cache_size=-1)
    prepare(environment)
    theme.get_env = lambda: environment  # type: ignore[method-assign]


def watch_through_absence(server: LiveReloadServer) -> None:
    """Make the server keep watching a path that briefly disappears, as during a git branch switch.

    By default, MkDocs never watches such a path again.
    """
    from watchdog.observers.polling import PollingObserverVFS

    def status(path: str) -> os.stat_result:
        try:
            found = os.stat(path)  # noqa: PTH116
        except (FileNotFoundError, NotADirectoryError):
            return os.stat_result([0] * 10)
        # Count the inode's change time too, since `cp -p` and some editors keep the modification time.
        return os.stat_result(found, {"st_mtime": max(found.st_mtime, found.st_ctime)})

    with relying_on("MkDocs' server"):
        watched = list(server._watched_paths)
        for path in watched:
            server.unwatch(path)
        server.observer = PollingObserverVFS(status, os.scandir, polling_interval=server.observer.timeout)  # type: ignore[assignment]
        for path in watched:
            server.watch(path)
