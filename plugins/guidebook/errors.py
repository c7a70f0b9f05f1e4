"""The exceptions that abort a command. Problems in content are reported as findings instead."""

from collections.abc import Iterator
from contextlib import contextmanager


class GuidebookError(Exception):
    """Bad usage, bad configuration or an unreadable source. The command prints it and exits with status 2."""


class OptionError(GuidebookError):
    """An invalid option in mkdocs.yml.

    `where` lists the keys that lead to it under `guidebook:`, such as `("sources", "docs", "format")`. The
    caller uses them to find the line number.
    """

    def __init__(self, where: tuple[str | int, ...], message: str) -> None:
        super().__init__(where, message)
        self.where = where
        self.message = message

    def __str__(self) -> str:
        return f"{'.'.join(map(str, self.where)) or 'guidebook'}: {self.message}"


class PasteError(GuidebookError):
    """A command cannot edit a file safely. `lines` is the text that the user should paste in by hand."""

    def __init__(self, message: str, lines: str) -> None:
        super().__init__(message)
        self.lines = lines


class TextError(Exception):
    """A problem at a line of some text. The caller adds the file name, and reports a finding or an error."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message, line)
        self.message = message
        self.line = line


class LimitError(TextError):
    """Input that exceeds a size or nesting limit, such as those in `limits.py`."""


class TimeLimitError(LimitError):
    """Work that ran out of time. It may succeed on a less busy machine."""


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turn a `TextError` into a fatal error that names the file."""
    try:
        yield
    except TextError as error:
        raise GuidebookError(f"{name}:{error.line}: {error.message}") from None


def describe_os_error(error: OSError) -> str:
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause
