"""Edit an existing `netlify.toml` to build this site, keeping its comments, headers and redirects."""

import posixpath
import re
from codecs import BOM_UTF8
from copy import deepcopy
from typing import Any

from guidebook.errors import TextError
from guidebook.support.data import load_toml
from guidebook.support.text import decode
from guidebook.support.values import mapping, sequence

_PLUGIN = "/netlify/guidebook-cache"
_PYTHON = "3.13"
# Captures the output folder of a custom build command, as in `mkdocs build -d public`.
_OUTPUT = re.compile(r"""docs build\b[^&;|\n]*?\s(?:-d|--site-dir)[ =]["']?([^\s"';&|]+)""")
_OLD_PYTHON = re.compile(r"(2|3\.(\d|10))(\..*)?")


def switched(content: bytes, site_dir: str, subfolder: str) -> bytes:
    """Return `netlify.toml` with this site's build command, output folder, Python version and cache plugin.

    `subfolder` is the site's path within its repository.
    """
    # Imported late, as only this edit needs it.
    import tomlkit

    text = decode(content)
    before = load_toml(text)
    wanted = deepcopy(before)
    try:
        _switch(wanted, site_dir, subfolder)
        if wanted == before:
            return content
        document = tomlkit.parse(text.rstrip("\n") + "\n")
        _switch(document, site_dir, subfolder)
        written = tomlkit.dumps(document).rstrip("\n") + "\n"
    except (AttributeError, TypeError, ValueError):
        raise TextError("its `build`, `context` or `plugins` is not as Netlify expects") from None
    if load_toml(written) != wanted:
        raise TextError("it cannot be edited without changing its other settings")
    bom = BOM_UTF8 if content.startswith(BOM_UTF8) else b""
    return bom + written.replace("\n", "\r\n" if b"\r\n" in content else "\n").encode()


def _switch(settings: dict[str, Any], site_dir: str, subfolder: str) -> None:
    # Add missing keys only to `build`. Deploy contexts inherit from it, so only
    # their existing keys are updated.
    for name in ("command", "publish"):
        settings.setdefault("build", {}).setdefault(name, "")
    settings["build"].setdefault("environment", {}).setdefault("PYTHON_VERSION", _PYTHON)
    for table in (settings["build"], *settings.get("context", {}).values()):
        if "command" in table and not re.search(r"(mk|proper)docs build", str(table["command"])):
            table["command"] = "mkdocs build"
        own_output = _OUTPUT.search(str(table.get("command", settings["build"]["command"])))
        for name, folder in (("publish", own_output[1] if own_output else site_dir), ("base", subfolder)):
            if name in table and posixpath.normpath(str(table[name]).strip("/")) != posixpath.normpath(
                folder
            ):
                table[name] = folder
        if _OLD_PYTHON.fullmatch(str(table.get("environment", {}).get("PYTHON_VERSION"))):
            table["environment"]["PYTHON_VERSION"] = _PYTHON
    if not any(_PLUGIN in str(mapping(each).get("package")) for each in sequence(settings.get("plugins"))):
        if "plugins" in settings:
            settings["plugins"].append({"package": _PLUGIN})
        else:
            settings["plugins"] = [{"package": _PLUGIN}]
