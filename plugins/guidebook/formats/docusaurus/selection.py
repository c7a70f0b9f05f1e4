"""Which files a Docusaurus plugin publishes, by its `include` and `exclude`."""

from typing import Any

from guidebook.errors import GuidebookError
from guidebook.formats.docusaurus.computed import computed_setting
from guidebook.formats.docusaurus.config import Site, strings_in
from guidebook.formats.docusaurus.javascript import first_computed
from guidebook.reading.globs import glob_matcher
from guidebook.reading.model import Withheld
from guidebook.reading.reader import PathRule, Reader


def path_rule(reader: Reader, site: Site, options: dict[str, Any]) -> PathRule:
    where = f"{reader.tree.source}:{site.file}"
    if not reader.selects_pages and (
        unknown := computed_setting(reader.tree, site, options, "include", "exclude")
    ):
        raise GuidebookError(
            f"{where}:{unknown.line}: this computes which pages are withheld, and Guidebook runs no code; "
            "write `include` and `exclude` out as lists, or give the source an `exclude` of its own"
        )
    include, exclude = options.get("include"), options.get("exclude")
    is_included = glob_matcher(strings_in(include), where) if isinstance(include, list) else bool
    is_excluded = glob_matcher(strings_in(exclude), where)
    hides_partials = not isinstance(exclude, list) or first_computed(exclude)

    def rule(name: str) -> Withheld | None:
        if not is_included(name):
            return Withheld("upstream's `include` does not name it")
        if is_excluded(name):
            return Withheld("upstream's `exclude` names it")
        is_partial = hides_partials and "/_" in f"/{name}"
        return Withheld('it is a partial, as its name starts with "_"') if is_partial else None

    return rule
