"""Finding an option's line in mkdocs.yml, which MkDocs does not keep."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from guidebook.data import compose_yaml, node_at
from guidebook.errors import GuidebookError, OptionError, TextError
from guidebook.findings import SITE, Origin
from guidebook.text import decode


def option_origin(config_file: Path, where: tuple[str | int, ...]) -> Origin:
    return Origin(SITE, config_file.name, _line(config_file, ("guidebook", *where)))


@contextmanager
def options_in(config_file: Path) -> Iterator[None]:
    """Give an `OptionError` its file and line."""
    try:
        yield
    except OptionError as error:
        origin = option_origin(config_file, error.where)
        raise GuidebookError(f"{origin.path}:{origin.line}: {error}") from None


def _line(config_file: Path, where: tuple[str | int, ...]) -> int:
    try:
        root = compose_yaml(decode(config_file.read_bytes()))[0]
    except (OSError, TextError, IndexError):
        return 1
    for key, plugins in root.value:
        for holder in (
            (plugins.value if isinstance(plugins, yaml.SequenceNode) else [plugins])
            if key.value == "plugins"
            else ()
        ):
            if (found := node_at(holder, where)) is not holder:
                return int(found.start_mark.line) + 1
    return 1
