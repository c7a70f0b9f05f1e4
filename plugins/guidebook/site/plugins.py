"""Decide how Guidebook works with the site's other plugins, and what can be cached when they run."""

import inspect
from pathlib import Path
from typing import Literal

from mkdocs.config.defaults import MkDocsConfig

from guidebook.config.options import Options
from guidebook.errors import GuidebookError, OptionError
from guidebook.site.internals import mute
from guidebook.support.text import did_you_mean

# The priorities of handlers that run before, or after, those of all other plugins.
FIRST, LAST = 1000, -1000
# With only these plugins, each page can be cached separately, because Guidebook does their per-page work
# itself.
_BY_PAGE = ("guidebook", "material/search", "mermaid2")
# With these plugins, an edition can be cached as a whole. Their output depends only on the edition's pages,
# its configuration and `docs_dir`.
BY_EDITION = ("search", "materialx/search", "tags", "meta", "awesome-nav", "glightbox", "minify")
# A plugin with only these events cannot add files or combine pages.
_PAGE_EVENTS = frozenset(
    ("on_config", "on_pre_page", "on_page_read_source", "on_page_markdown", "on_page_content", "on_post_page")
)
THEME_SEARCHES = ("material/search", "materialx/search")
SEARCH_PLUGINS = ("search", *THEME_SEARCHES)

Caching = Literal["by page", "by edition", "never"]


def caching_of(config: MkDocsConfig, options: Options) -> Caching:
    """Return whether the rendered output can be cached by page, by edition, or not at all.

    An unknown plugin turns caching off, since its output could depend on anything.
    """
    names = {spelling for name in config.plugins for spelling in _spellings(name)}
    for index, name in enumerate(options.cacheable_plugins):
        if name not in names:
            message = f'there is no plugin or hook "{name}"{did_you_mean(name, names)}'
            raise OptionError(("cacheable_plugins", index), message)
    others = [name for name in config.plugins if name not in _BY_PAGE]
    if any(_spellings(name).isdisjoint([*BY_EDITION, *options.cacheable_plugins]) for name in others):
        return "never"
    sees_edition = any(
        _spellings(name).isdisjoint(options.cacheable_plugins) or _events_of(config, name) - _PAGE_EVENTS
        for name in others
    )
    # Custom templates also rule out caching by page, since they can show one page's content on another.
    return "by edition" if sees_edition or config.theme.custom_dir or config.extra_templates else "by page"


def uses_our_search(config: MkDocsConfig) -> bool:
    """Whether Guidebook's search is used in place of Material's.

    It is used if Material's search plugin is on, unless the site overrides the search box or is built for
    offline use.
    """
    plugins = (config.plugins.get(name) for name in THEME_SEARCHES)
    has_own_box = config.theme.custom_dir and Path(config.theme.custom_dir, "partials/search.html").exists()
    # Guidebook's search fetches its index, which browsers do not allow for an offline site opened from disk.
    is_offline = any(
        "offline" in _spellings(name) and each.config.get("enabled") for name, each in config.plugins.items()
    )
    is_on = any(each and each.config.get("enabled", True) for each in plugins)
    return is_on and not has_own_box and not is_offline


def meta_file_of(config: MkDocsConfig) -> str | None:
    """Return the name of the files that Material's meta plugin reads, if that is on."""
    for name, plugin in config.plugins.items():
        if "meta" in _spellings(name) and "/" in name and plugin.config.get("enabled"):
            return str(plugin.config["meta_file"])
    return None


def has_other_plugins(config: MkDocsConfig) -> bool:
    """Whether the site has a plugin or hook that could change or remove a page."""
    return any(name not in (*_BY_PAGE, *SEARCH_PLUGINS) for name in config.plugins)


def unknown_plugin_files(config: MkDocsConfig) -> tuple[Path, ...]:
    """Return the Python file of each hook, and of each plugin that Guidebook does not know."""
    unknown = (
        each for name, each in config.plugins.items() if _spellings(name).isdisjoint(_BY_PAGE + BY_EDITION)
    )
    return tuple(Path(inspect.getfile(each if inspect.ismodule(each) else type(each))) for each in unknown)


def may_read_written_pages(config: MkDocsConfig) -> bool:
    return any("on_post_build" in _events_of(config, name) for name in config.plugins if name not in _BY_PAGE)


def may_change_pages(config: MkDocsConfig) -> bool:
    """Whether a plugin or hook gets to see pages or files before they are rendered."""
    events = {"on_files", "on_pre_page", "on_page_read_source", "on_page_markdown"}
    return any(_events_of(config, name) & events for name in config.plugins if name != "guidebook")


def leave_to_editions(config: MkDocsConfig) -> None:
    """Disable `on_config` of mermaid2 and the theme's search in the main build. Each edition runs it."""
    for name in ("mermaid2", *THEME_SEARCHES):
        mute(config, name, ["config"])


def refuse_unfit_plugins(config: MkDocsConfig) -> None:
    for name, plugin in config.plugins.items():
        if "blog" in _spellings(name) and "/" in name and plugin.config.get("enabled"):
            raise GuidebookError(
                f"the plugin {name} gives pages other addresses, which does not work with Guidebook; "
                "remove it, and name the folder of its posts in Guidebook's option `blog`. A post's address "
                "then follows its file's path, so list the old ones under `redirects`"
            )


def _events_of(config: MkDocsConfig, name: str) -> set[str]:
    return {each for each in dir(config.plugins[name]) if each.startswith("on_")}


def _spellings(name: str) -> set[str]:
    """Return the names that a plugin goes by: `material/tags #2` gives `material/tags` and `tags`."""
    plain = name.partition(" #")[0]
    return {plain, plain.removeprefix("material/").removeprefix("materialx/")}
