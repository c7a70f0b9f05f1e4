"""The files that one page's components read."""

import re
from collections.abc import Iterable

from guidebook import limits
from guidebook.errors import LimitError, TextError
from guidebook.reading.component_tokens import Part
from guidebook.reading.model import Guide
from guidebook.reading.paths import through_mounts
from guidebook.reading.withholding import Withholding
from guidebook.render.components.traced_text import Traced
from guidebook.sources.tree import below
from guidebook.support.text import decode


class MissingFileError(TextError):
    def __init__(self, written: str, cause: str = "is no file of this source") -> None:
        super().__init__(f'"{written}" {cause}')
        self.written = written


class Files:
    def __init__(self, guide: Guide, withholding: Withholding) -> None:
        self._withholding = withholding
        self._source = guide.source
        self._uses = 0
        self._room = limits.PAGE_BYTES

    def find(self, written: str | list[str], folders: Iterable[str]) -> str:
        """Return the path of a file. If `written` has several paths, the first that exists is used."""
        names = [str(each) for each in written] if isinstance(written, list) else [str(written)]
        paths = [
            path
            for name in names
            for folder in folders
            for path in through_mounts(self._source.links, folder, name)
        ]
        if (found := self._source.tree.first_file(paths)) is None:
            if any(self._source.tree.matches_gitignore(each) for each in paths if not each.startswith("..")):
                raise MissingFileError(names[0], "is no file of this source: git ignores it")
            raise MissingFileError(names[0])
        if reason := self._withholding.reason(self._source.tree, found, "include"):
            raise MissingFileError(names[0], f"is not published: {reason}")
        return found

    def names_below(self, folder: str) -> list[str]:
        tree = self._source.tree
        paths = (path for path in tree.files(folder) if not self._withholding.reason(tree, path, "include"))
        return sorted(below(path, folder) for path in paths)

    def read(self, path: str, part: Part) -> Traced:
        content = self._source.tree.read(path, limits.PAGE_BYTES + 1)
        self._uses, self._room = self._uses + 1, self._room - len(content)
        if self._uses > limits.PAGE_INCLUDES or self._room < 0:
            raise LimitError(
                f"the files that it includes pass {limits.PAGE_INCLUDES} uses or one page's size"
            )
        try:
            lines = decode(content).removesuffix("\n").split("\n")
        except TextError as error:
            raise MissingFileError(path, f"cannot be read: {error.message}") from None
        if (numbers := _chosen(lines, part)) is None:
            raise MissingFileError(path, f'has no part "{part.name}"')
        text = "\n".join(lines[number - 1] for number in numbers)
        return Traced(text, [(f"/{path}", number) for number in numbers or [1]])


def _chosen(lines: list[str], part: Part) -> list[int] | None:
    numbers = list(range(1, len(lines) + 1))
    if part.start:
        start = next((each for each in numbers if re.search(part.start, lines[each - 1])), None)
        if start is None:
            return None
        end = next((each for each in numbers[start:] if re.search(part.end, lines[each - 1])), len(lines) + 1)
        numbers = numbers[start : end - 1]
    elif part.lines:
        numbers = [each for first, last in part.lines[:100] for each in numbers[max(first - 1, 0) : last]]
    return [each for each in numbers if not (part.dropped and re.search(part.dropped, lines[each - 1]))]
