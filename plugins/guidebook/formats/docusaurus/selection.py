"""Which files a Docusaurus plugin publishes, by its `include` and `exclude`."""

import re
from typing import Any

from guidebook.errors import GuidebookError
from guidebook.formats.docusaurus.config import CODE_SUFFIXES, Site
from guidebook.formats.docusaurus.javascript import Computed, first_computed
from guidebook.formats.globs import glob_matcher
from guidebook.formats.model import Withheld
from guidebook.formats.reader import PathRule, Reader
from guidebook.sources.tree import Tree, join
from guidebook.support.values import mapping, sequence

_LOCAL_IMPORT = re.compile(r"""(?:from |require\()["'](\.\.?/[^"'\n]{1,200})["']""")
_PATTERN_KEY = re.compile(r"""\b(?:include|exclude)["']? ?:""")


def path_rule(reader: Reader, site: Site, options: dict[str, Any]) -> PathRule:
    """Return the rule by which a plugin with these options leaves files out."""
    where = f"{reader.tree.source}:{site.file}"
    if not reader.selects_pages and (unknown := _unknown_patterns(reader.tree, site, options)):
        raise GuidebookError(
            f"{where}:{unknown.line}: this computes which pages are withheld, and Guidebook runs no code; "
            "write `include` and `exclude` out as lists, or give the source an `exclude` of its own"
        )
    include, exclude = options.get("include"), options.get("exclude")
    is_included = glob_matcher(_known(include), where) if isinstance(include, list) else bool
    is_excluded = glob_matcher(_known(exclude), where)
    hides_partials = not isinstance(exclude, list) or first_computed(exclude)

    def rule(name: str) -> Withheld | None:
        if not is_included(name):
            return Withheld("upstream's `include` does not name it")
        if is_excluded(name):
            return Withheld("upstream's `exclude` names it")
        is_partial = hides_partials and "/_" in f"/{name}"
        return Withheld('it is a partial, as its name starts with "_"') if is_partial else None

    return rule


def _known(patterns: object) -> list[str]:
    return [each for each in sequence(patterns) if isinstance(each, str)]


def _unknown_patterns(tree: Tree, site: Site, options: dict[str, Any]) -> Computed | None:
    """Find the code that may decide a plugin's `include` or `exclude`."""
    if computed := first_computed([options.get("include"), options.get("exclude")]):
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
    return unknown if unknown and site.file and _has_unread_patterns(tree, site, site.file) else None


def _has_unread_patterns(tree: Tree, site: Site, file: str) -> bool:
    """Whether the configuration and its local imports name more patterns than were read from it."""
    text = tree.text(file)
    suffixes = ("", *(f".{each}" for each in CODE_SUFFIXES), "/index.js", "/index.ts")
    imported = (
        tree.first_file(join(site.root, name + suffix) for suffix in suffixes)
        for name in _LOCAL_IMPORT.findall(text)
    )
    texts = [text, *map(tree.text, imported)]
    return sum(len(_PATTERN_KEY.findall(each)) for each in texts) > len(
        _PATTERN_KEY.findall(str(site.config))
    )
