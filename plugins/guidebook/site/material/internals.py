"""All uses of Material's and MaterialX's private API."""

import json
import posixpath
import re
from pathlib import Path
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.theme import Theme

from guidebook.site.internals import relying_on

_SETTINGS = re.compile(r'(<script id="__config"[^>]*>)(.*?)(?=</script>)', re.S)
# A comment that stops Material from adding a title. Material adds one unless the content contains `<h1`.
NEEDS_NO_TITLE = "<!--<h1>-->"
# The priority in `on_page_markdown` at which the tags plugin reads a page's tags.
TAGS_PRIORITY = -50


class TrueAndEmpty(list[Any]):
    """An empty list that counts as true.

    Material includes `partials/alternate.html` in its header only if `extra.alternate` is true. Setting that
    option to this list gets the partial included without listing any language.
    """

    def __bool__(self) -> bool:
        return True


def is_material(theme: Theme) -> bool:
    return any(Path(folder).parts[-2:] == ("material", "templates") for folder in theme.dirs)


def lunr_entries(config: MkDocsConfig) -> list[dict[str, Any]]:
    """Return the index entries of the theme's Lunr search, or [] if the theme does not use Lunr."""
    with relying_on("the theme's search plugin"):
        if (search := config.plugins.get("material/search")) and search.config["enabled"]:
            return list(search.search_index.entries)
        if (search := config.plugins.get("materialx/search")) and search.config["provider"] == "lunr":
            return list(search.provider.search_index.entries)
    return []


def tag_exports(config: MkDocsConfig) -> list[str]:
    """Return the files in which the theme's tags plugins list each page's title and tags."""
    plugins = (each for name, each in config.plugins.items() if re.match(r"materialx?/tags\b", name))
    return [posixpath.normpath(each.config["export_file"]) for each in plugins if each.config.get("export")]


def search_folder(config: MkDocsConfig) -> str:
    pagefind = config.extra.get("search_config", {}).get("pagefind", {})
    return f"{pagefind.get('outputSubdir', 'search')}/"


def with_own_search(html: str, to_root: str, root: str) -> str:
    """Change the theme's script settings so that it searches the edition in the folder `root`."""
    with relying_on("the theme's block `config`"):
        found: Any = _SETTINGS.search(html)
        settings = json.loads(found[2])
        # Material loads its search index and sitemap relative to `base`. MaterialX has separate URLs for the
        # index.
        del settings["base"]
        settings["base"] = to_root + root
        if isinstance(settings["search"], dict):
            options = settings["search"]["options"]
            names = ["bundleUrl"] if "bundleUrl" in options else ["indexUrl", "offlineIndexUrl"]
            options |= {name: to_root + root + options[name].removeprefix(to_root) for name in names}
    return html[: found.start(2)] + str(jinja2.utils.htmlsafe_json_dumps(settings)) + html[found.end(2) :]


def with_article_language(html: str, language: str, direction: str) -> str:
    with relying_on("the theme's block `container`"):
        end = html.index("<article") + len("<article")
    return f'{html[:end]} lang="{language}" dir="{direction}"{html[end:]}'
