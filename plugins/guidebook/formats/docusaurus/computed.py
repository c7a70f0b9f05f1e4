"""Find the code in a Docusaurus configuration that may decide a plugin's setting."""

import re
from typing import Any

from guidebook.formats.docusaurus.config import CODE_SUFFIXES, Site
from guidebook.formats.docusaurus.javascript import Computed, first_computed
from guidebook.sources.tree import Tree, join
from guidebook.support.values import mapping, sequence

_LOCAL_IMPORT = re.compile(r"""(?:from |require\()["'](\.\.?/[^"'\n]{1,200})["']""")


def computed_setting(tree: Tree, site: Site, options: dict[str, Any], *keys: str) -> Computed | None:
    """Return the unevaluated JavaScript expression that may set one of `keys` in a plugin's options.

    That is either the key's value, or something that could add the key, such as `...otherOptions`. Return
    None if there is no such expression.
    """
    if computed := first_computed([options.get(key) for key in keys]):
        return computed
    presets = sequence(site.config.get("presets"))
    classic = [
        each[1] for each in presets if isinstance(each, list) and each[1:] and "classic" in str(each[0])
    ]
    holders = [
        options.get("..."),
        site.config.get("...") if site.config else Computed(1),
        *presets,
        *classic,
        *(mapping(each).get(key) for each in classic for key in ("docs", "blog", "pages", "...")),
    ]
    unknown = next((each for each in holders if isinstance(each, Computed)), None)
    return unknown if unknown and site.file and _has_unread_keys(tree, site, site.file, keys) else None


def _has_unread_keys(tree: Tree, site: Site, file: str, keys: tuple[str, ...]) -> bool:
    """Whether JavaScript that could not be evaluated may set one of `keys`.

    Count the keys in the source text of the configuration and its imports, and again in the parsed
    configuration. If the text has more, some were not parsed.
    """
    text, pattern = tree.text(file), re.compile(rf"""\b(?:{"|".join(keys)})["']? ?:""")
    suffixes = ("", *(f".{each}" for each in CODE_SUFFIXES), "/index.js", "/index.ts")
    imported = (
        tree.first_file(join(site.root, name + suffix) for suffix in suffixes)
        for name in _LOCAL_IMPORT.findall(text)
    )
    written = sum(len(pattern.findall(each)) for each in (text, *map(tree.text, imported)))
    return written > len(pattern.findall(str(site.config)))
