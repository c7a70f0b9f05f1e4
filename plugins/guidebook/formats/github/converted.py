"""Formats whose files an extension converts to GitHub's Markdown, one page for each file."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from guidebook import limits
from guidebook.errors import TextError
from guidebook.formats.github import FORMAT
from guidebook.reading.extension_faults import described
from guidebook.reading.format import Format
from guidebook.reading.front_matter import PageText, split_page
from guidebook.reading.model import Request, SourceVersion
from guidebook.reading.reader import Reader
from guidebook.sources.tree import below, join
from guidebook.stored.lock import DEVELOPMENT
from guidebook.support.text import composed, decode


def converted_format(name: str, suffix: str, convert: Callable[[str], str]) -> Format:
    """Return a format that publishes each file with this suffix, converted to Markdown by `convert`.

    If `convert` raises an exception, it is reported as a finding for that file.
    """
    if not isinstance(suffix, str) or not re.fullmatch(r"(\.[\w+-]+)+", suffix):
        raise ValueError(f'the suffix of the format "{name}" must be one text such as ".csv", not {suffix!r}')
    return Format(name=name, read=partial(_read, suffix, convert), syntax=FORMAT.syntax)


class _ConvertingReader(Reader):
    def __init__(self, request: Request, convert: Callable[[str], str]) -> None:
        super().__init__(request)
        self._convert = convert

    def text(self, path: str) -> PageText:
        content = self.tree.read(path, limits.PAGE_BYTES + 1)
        try:
            if len(content) > limits.PAGE_BYTES:
                return split_page(content)
            if not isinstance(markdown := self._convert(decode(content)), str):
                raise TypeError(f"its format's `convert` returned {type(markdown).__name__}, and no text")
            return split_page(markdown.encode())
        except TextError as error:
            return replace(split_page(b""), error=(error.message, error.line))
        except (Exception, SystemExit) as error:
            return replace(
                split_page(b""), error=(f"its conversion fails: {described(error, self._convert)}", 1)
            )


def _read(suffix: str, convert: Callable[[str], str], request: Request, version: str) -> SourceVersion:
    reader, folder = _ConvertingReader(request, convert), join(request.options.path)
    paths = {}
    files = tuple(each for each in request.tree.files(folder) if each.lower().endswith(suffix.lower()))
    if not files and version == DEVELOPMENT:
        message = f"this source publishes nothing, as no file ends in {suffix}"
        reader.report("setting-ignored", message, folder or ".", hint="; check its `path`", subject="format")
    for path in files:
        name = below(path, folder)
        if why := reader.page_rule(name, path):
            reader.withhold(path, why)
        else:
            paths[composed(name[: -len(suffix)])] = path
    request.tree.prefetch(paths.values())
    guides = [replace(each, is_whole_file=False) for each in reader.guides_with_suffixes(paths)]
    return reader.source(guides=guides, folders=(folder,), converted_files=files)
