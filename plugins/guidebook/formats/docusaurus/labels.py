"""Translated labels, from the JSON files in `i18n/`."""

import re
from collections.abc import Mapping

from guidebook.reading.model import Localized
from guidebook.reading.reader import Reader
from guidebook.support.data import load_json
from guidebook.support.values import mapping, text_of


class Labels:
    def __init__(self, reader: Reader, files: Mapping[str, str]) -> None:
        """Read the labels. `files` maps each language to a JSON file, which need not exist."""
        self._messages: dict[str, Localized] = {}
        for language, path in files.items():
            file = reader.load(path, load_json) if reader.tree.is_file(path) else None
            for key, entry in mapping(file).items():
                if message := text_of(mapping(entry).get("message")):
                    self._messages.setdefault(key, {})[language] = message
                    self._messages.setdefault(_loosely(key), {}).setdefault(language, message)

    def of(self, key: str, original: str | None) -> Localized:
        translated = self._messages.get(_loosely(key), {}) | self._messages.get(key, {})
        return ({"": original} if original else {}) | translated


def _loosely(key: str) -> str:
    """Return a fallback key for a label, which ignores the sidebar's name, letter case and spacing.

    A translation is then still found after the sidebar is renamed.
    """
    return "~" + re.sub(r"^sidebar\.[^.]*|[\s_-]", "", key.lower())
