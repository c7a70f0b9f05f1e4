"""Guidebook among the site's other plugins."""

from collections.abc import Container

from mkdocs.config.defaults import MkDocsConfig

from guidebook.errors import GuidebookError

# These read nothing but the pages and the configuration, so their results can be cached.
_PREDICTABLE = ("guidebook", "search", "material/search", "mermaid2")


def has_other_plugins(config: MkDocsConfig) -> bool:
    """Whether plugins or hooks may change pages in ways that no cache key covers."""
    return any(name not in _PREDICTABLE for name in config.plugins)


def refuse_unfit_plugins(config: MkDocsConfig) -> None:
    for name, plugin in config.plugins.items():
        if type(plugin).__module__ == "material.plugins.blog.plugin" and plugin.config["enabled"]:
            raise GuidebookError(
                f"the plugin {name} gives pages other addresses, which does not work with Guidebook; "
                "build the blog as a site of its own, and send links there with `elsewhere`"
            )


def mute(config: MkDocsConfig, name: str, only: Container[str] | None = None) -> None:
    """Take a plugin's handlers out of the events, in place, as one of them may be running."""
    if plugin := config.plugins.get(name):
        for event, handlers in config.plugins.events.items():
            if only is None or event in only:
                handlers[:] = [
                    handler for handler in handlers if getattr(handler, "__self__", None) is not plugin
                ]
