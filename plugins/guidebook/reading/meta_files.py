"""Read Material's `.meta.yml` files, only for the keys that hide pages."""

import posixpath
from typing import Any

from guidebook.errors import TextError
from guidebook.reading.model import Guide
from guidebook.reading.reader import Reader
from guidebook.reading.withholding import DRAFT, draft_rule, is_switched_on, with_inherited
from guidebook.sources.tree import enclosing_folders, is_below, join
from guidebook.support.data import load_yaml
from guidebook.support.file_names import is_markdown
from guidebook.support.values import mapping

META_FILE = ".meta.yml"
_HIDING_KEYS = ("draft", "published", "unlisted", "search")


class MetaFiles:
    """The meta files that apply to `paths`, which are the files in `folder`.

    `name` is the meta files' name, such as `.meta.yml`. It is None if Material's meta plugin is off.
    """

    def __init__(self, reader: Reader, folder: str, paths: list[str], name: str | None) -> None:
        self._reader = reader
        self._paths = paths
        around = {each for own in set(map(posixpath.dirname, paths)) for each in enclosing_folders(own)}
        # Material would overlook `.meta.yaml`, but its author still meant to hide the pages.
        names = [name] if name and name != META_FILE else [META_FILE, ".meta.yaml"]
        folders = (each for each in sorted(around) if is_below(each, folder))
        found = (reader.tree.first_file([join(each, one) for one in names]) for each in folders)
        self._files = list(filter(None, found))
        reader.tree.prefetch(self._files)
        # The keys and values of each meta file, by its folder.
        self._values: dict[str, dict[str, Any]] = {}
        for file in self._files:
            if name:
                self._values[posixpath.dirname(file)] = reader.parse_or_stop(file, _parse)
            else:
                self._report_unused(file)

    def guides(self, paths: dict[str, str]) -> list[Guide]:
        """Read the pages, and withhold those that a meta file hides. `paths` maps page ids to file paths."""
        guides = self._reader.guides_with_suffixes(paths, self._inherited)
        if self._values:
            self._withhold_other_files()
        return guides

    def _inherited(self, path: str) -> dict[str, Any]:
        """Return the settings such as `draft` that a file inherits from the meta files in its parent folders.

        If several meta files set a key, the one nearest to the file wins.
        """
        values: dict[str, Any] = {}
        for folder in reversed(enclosing_folders(path)) if self._values else ():
            own = self._values.get(folder, {})
            values = with_inherited({key: own[key] for key in _HIDING_KEYS if key in own}, values)
        return values

    def report_other_keys(self) -> None:
        """Report each key in the meta files that Guidebook ignores, which is any key not in `_HIDING_KEYS`.

        Such a key has no effect, because Material's meta plugin does not process pages that Guidebook reads.
        """
        for file in self._files:
            for key in self._values.get(posixpath.dirname(file), {}):
                if key not in _HIDING_KEYS:
                    self._reader.ignore(f'"{key}"', file, key, "; write it in the front matter of each page")

    def _withhold_other_files(self) -> None:
        """Withhold the remaining files that a meta file marks as drafts.

        These are Markdown files that were not read as pages, such as excluded ones, and other files such as
        images in a draft folder that has no published page.
        """
        withheld, published = self._reader.withheld, set[str]()
        inheriting = [path for path in self._paths if draft_rule(self._inherited(path))]
        # Mark a page as a draft even if it is already excluded. An excluded page can still be included in
        # another page, but a draft cannot.
        for path in filter(is_markdown, inheriting):
            if draft_rule(with_inherited(self._reader.text(path).meta, self._inherited(path))):
                self._reader.withhold(path, DRAFT, withheld[path].page_id if path in withheld else "")
        for path in filter(is_markdown, set(self._paths) - withheld.keys()):
            published.update(enclosing_folders(path))
        hidden = {folder for folder, values in self._values.items() if draft_rule(values)} - published
        for path in inheriting:
            if not is_markdown(path) and hidden.intersection(enclosing_folders(path)):
                self._reader.withhold(path, DRAFT)

    def _report_unused(self, file: str) -> None:
        try:
            values = _parse(self._reader.tree.text(file))
        except TextError:
            return
        is_unsearched = mapping(values.get("search")).get("exclude")
        if draft_rule(values) or is_switched_on(values.get("unlisted")) or is_unsearched:
            message = "this file hides nothing, as Material's meta plugin is not on"
            self._reader.report(
                "setting-ignored", message, file, hint="; list `meta` under `plugins`", subject="meta"
            )


def _parse(text: str) -> dict[str, Any]:
    values = load_yaml(text)
    if values is not None and not isinstance(values, dict):
        raise TextError("expected keys and values, as in front matter")
    return {str(key).lower(): value for key, value in mapping(values).items()}
