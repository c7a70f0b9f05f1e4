"""Every use of what MkDocs or Material keep to themselves. Each says so when it no longer fits."""

from __future__ import annotations

import json
import logging
import os
import re
import warnings
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FunctionType
from typing import TYPE_CHECKING, Any

import jinja2
from mkdocs.commands.build import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme
from mkdocs.utils import get_themes

from guidebook.errors import GuidebookError

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer


# The events that the main build keeps for other plugins. The rest happen in each edition's build.
_MAIN_EVENTS = ("startup", "shutdown", "serve", "config", "pre_build", "build_error")
_SETTINGS = re.compile(r'(<script id="__config"[^>]*>)(.*?)(?=</script>)', re.S)
# Material adds a title to content that lacks this text.
NEEDS_NO_TITLE = "<!--<h1>-->"


@contextmanager
def _relying_on(what: str) -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise GuidebookError(
            f"{what} is not as Guidebook knows it ({error!r}); upgrade mkdocs-guidebook, or go back to the "
            "earlier MkDocs or theme"
        ) from None


# MkDocs


def given_settings(config: MkDocsConfig) -> list[Mapping[str, Any]]:
    """The settings as they were written: in the file, and then on the command line."""
    with _relying_on("MkDocs' configuration"), warnings.catch_warnings(action="ignore"):
        return list(config.user_configs)


def handlers_of(config: MkDocsConfig, event: str) -> list[Callable[..., Any]]:
    with _relying_on("MkDocs' list of events"):
        return config.plugins.events[event]


def mute(config: MkDocsConfig, name: str, only: Container[str] | None = None) -> None:
    """Take a plugin's handlers out of the events, in place, as one of them may be running."""
    if plugin := config.plugins.get(name):
        with _relying_on("MkDocs' list of events"):
            for event, handlers in config.plugins.events.items():
                if only is None or event in only:
                    handlers[:] = [each for each in handlers if getattr(each, "__self__", None) is not plugin]


@contextmanager
def emptied_build(config: MkDocsConfig, kept: Mapping[str, Callable[..., Any]]) -> Iterator[None]:
    """MkDocs goes on to clean `site_dir` and build into it. It gets a spare one, and nothing to build."""
    narrator = logging.getLogger(build.__module__)
    with TemporaryDirectory(prefix="guidebook-") as spare:
        with _relying_on("MkDocs' build"):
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


def keep_list_of_themes() -> None:
    """MkDocs forgets it with each configuration that it reads, and then searches all packages again."""
    with _relying_on("MkDocs' list of themes"):
        get_themes.cache_clear = lambda: None  # type: ignore[method-assign]


def set_current_page(config: MkDocsConfig, page: Page | None) -> None:
    """MkDocs' `!relative` asks which page is being rendered."""
    with _relying_on("MkDocs' current page"):
        config._current_page  # noqa: B018
        config._current_page = page


def move_file(file: File, destination: str) -> None:
    file.dest_uri = destination
    for derived in ("url", "abs_dest_path"):
        vars(file).pop(derived, None)


def use_environment(theme: Theme, prepare: Callable[[jinja2.Environment], None]) -> None:
    """Give the theme one environment. By `on_env`, MkDocs and search have each made their own."""
    with _relying_on("MkDocs' theme"):
        environment = theme.get_env()
    prepare(environment)
    theme.get_env = lambda: environment  # type: ignore[method-assign]


def quicken(environment: jinja2.Environment, config: MkDocsConfig) -> None:
    """A theme looks up hundreds of settings for each page, and Jinja finds each only after an exception."""
    undefined, usual = environment.undefined, environment.getattr
    with _relying_on("MkDocs' configuration"):
        settings = config.data
    attributes = {type(each): frozenset(dir(each)) for each in (settings, config.extra, config.theme)}

    mappings = frozenset((*attributes, type(config)))

    def look_up(owner: Any, name: str) -> Any:
        if type(owner) in mappings:
            if owner is config and name in settings:
                return settings[name]
            if owner is not config and name not in attributes.get(type(owner), (name,)):
                return owner[name] if name in owner else undefined(obj=owner, name=name)
        try:
            return getattr(owner, name)
        except AttributeError:
            return usual(owner, name)

    environment.getattr = look_up  # type: ignore[method-assign, assignment]
    environment.cache = {}
    environment.context_class = _QuickContext
    load, templates = environment.get_template, dict[object, jinja2.Template]()

    def get_template(name: Any, parent: str | None = None, globals: Any = None) -> jinja2.Template:
        if globals or name not in templates:
            templates[name] = load(name, parent, globals)
        return templates[name]

    environment.get_template = get_template  # type: ignore[method-assign]
    # In place of a chain of two mappings, which every `include` copies slowly.
    chained = environment.make_globals
    environment.make_globals = lambda own: chained(own) if own else environment.globals  # type: ignore[method-assign, assignment]


class _QuickContext(jinja2.runtime.Context):
    def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any:
        """Jinja asks each callee in several slow ways what it wants to be passed."""
        plain = getattr(function, "__func__", function)
        if type(plain) is not FunctionType or "jinja_pass_arg" in plain.__dict__:
            return super().call(function, *arguments, **named)
        named.pop("_block_vars", None)
        named.pop("_loop_vars", None)
        return function(*arguments, **named)


def watch_through_absence(server: LiveReloadServer) -> None:
    """MkDocs stops watching a path for good when it is missing for a moment, as on another branch."""
    from watchdog.observers.polling import PollingObserverVFS

    def status(path: str) -> os.stat_result:
        try:
            return os.stat(path)  # noqa: PTH116
        except (FileNotFoundError, NotADirectoryError):
            return os.stat_result([0] * 10)

    with _relying_on("MkDocs' server"):
        watched = list(server._watched_paths)
        for path in watched:
            server.unwatch(path)
        server.observer = PollingObserverVFS(status, os.scandir, polling_interval=server.observer.timeout)  # type: ignore[assignment]
        for path in watched:
            server.watch(path)


def reload_error_pages(server: LiveReloadServer) -> None:
    """MkDocs gives its reloading script to every page but the 404 page."""
    with _relying_on("MkDocs' server"):
        usual, with_script, _ = server.error_handler, server._inject_js_into_html, server._visible_epoch
    server.error_handler = lambda code: with_script(usual(code) or b"%d" % code, server._visible_epoch)


# Material, and MaterialX


class TrueAndEmpty(list[Any]):
    """As `extra.alternate`, it has the header include `partials/alternate.html`, and lists no language."""

    def __bool__(self) -> bool:
        return True


def is_material(theme: Theme) -> bool:
    return any(Path(folder).parts[-2:] == ("material", "templates") for folder in theme.dirs)


def lunr_index(config: MkDocsConfig) -> Any:
    """The index that the theme's search will write, with its `entries` and `config`. None for Pagefind."""
    with _relying_on("the theme's search plugin"):
        if (search := config.plugins.get("material/search")) and search.config["enabled"]:
            index = search.search_index
        elif (search := config.plugins.get("materialx/search")) and search.config["provider"] == "lunr":
            index = search.provider.search_index
        else:
            return None
        index.entries, index.config["separator"], index.add_entry_from_context
        return index


def search_folder(config: MkDocsConfig) -> str:
    pagefind = config.extra.get("search_config", {}).get("pagefind", {})
    return f"{pagefind.get('outputSubdir', 'search')}/"


def with_own_search(html: str, to_root: str, root: str) -> str:
    """The theme's settings for its script, changed so that it searches the edition in the folder `root`."""
    with _relying_on("the theme's block `config`"):
        found: Any = _SETTINGS.search(html)
        settings = json.loads(found[2])
        # Material finds its index and its sitemap below `base`. MaterialX has an address for the index.
        del settings["base"]
        settings["base"] = to_root + root
        if isinstance(settings["search"], dict):
            options = settings["search"]["options"]
            names = ["bundleUrl"] if "bundleUrl" in options else ["indexUrl", "offlineIndexUrl"]
            options |= {name: to_root + root + options[name].removeprefix(to_root) for name in names}
    return html[: found.start(2)] + str(jinja2.utils.htmlsafe_json_dumps(settings)) + html[found.end(2) :]


def with_article_language(html: str, language: str) -> str:
    with _relying_on("the theme's block `container`"):
        end = html.index("<article") + len("<article")
    return f'{html[:end]} lang="{language}"{html[end:]}'


def with_mended_search(name: str, content: bytes) -> bytes:
    """Of a Chinese phrase, the search's worker drops the last word, and reports the others as missing."""
    if "/workers/search." not in name:
        return content
    with_last_word = re.sub(rb"(?<=\+1;\w)<(?=\w\.length;\w\+\+\)\w\.slice\(\w,\w\)in )", b"<=", content)
    return with_last_word.replace(b'.join("* ")', b'.join(" ")')
