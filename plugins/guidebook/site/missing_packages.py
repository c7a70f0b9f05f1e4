"""Report all missing themes, plugins and extensions at once, with an install command.

MkDocs itself would stop at the first one, and suggest no fix.
"""

import re
import shlex
from collections.abc import Iterator
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mkdocs.plugins import get_plugins
from mkdocs.utils import get_theme_names

from guidebook.errors import GuidebookError, PasteError
from guidebook.site.opening import written_settings
from guidebook.support.text import decode
from guidebook.support.values import listed_names, mapping


def require_packages(config_file: Path) -> None:
    try:
        missing = dict(_missing(written_settings(config_file)))
    except GuidebookError as error:
        # A `!!python/name:` tag imports its module while the YAML is parsed, so a missing module shows up as
        # a parse error. Take the module's name from that error.
        if not (module := re.search(r"cannot find module '([\w.]+)'", str(error))):
            raise
        missing = {module[1]: "module"}
    if missing:
        names = ", ".join(f'the {kind} "{name}"' for name, kind in missing.items())
        message = f"the site needs what is not installed: {names}. Install it with:"
        raise PasteError(message, _command(config_file, list(missing)))


def _missing(settings: dict[str, Any]) -> Iterator[tuple[str, str]]:
    written = settings.get("theme")
    theme = written if isinstance(written, str) else mapping(written).get("name")
    if theme and theme not in get_theme_names():
        yield str(theme), "theme"
    plugins = get_plugins()
    for name in listed_names(settings.get("plugins")):
        if name.removeprefix("/") not in plugins and f"{theme}/{name}" not in plugins:
            yield name, "plugin"
    extensions = entry_points(group="markdown.extensions").names
    for name in listed_names(settings.get("markdown_extensions")):
        package = re.split("[.:]", name)[0]
        if name not in extensions and not (package and find_spec(package)):
            yield name, "Markdown extension"


def _command(config_file: Path, names: list[str]) -> str:
    """Return a command that installs the missing packages.

    It never guesses a package's name from a plugin's name, since anyone could own that name on PyPI.
    """
    requirements = config_file.with_name("requirements.txt")
    listed = _letters(decode(requirements.read_bytes(), strict=False)) if requirements.is_file() else ""
    if all(_letters(name.partition(".")[0]) in listed for name in names):
        # Run pip in the site's folder, since paths in requirements.txt, such as those of wheels, are relative
        # to it.
        return f"(cd {shlex.quote(str(config_file.parent))} && pip install -r requirements.txt)"
    return f"pip install $(mkdocs get-deps -f {shlex.quote(str(config_file))})"


def _letters(text: str) -> str:
    return re.sub("[-_]", "", text.lower())
