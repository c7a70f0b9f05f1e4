"""Find the installed packages that a site is built with, besides Guidebook and its dependencies."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import (
    Distribution,
    distribution,
    distributions,
    entry_points,
    packages_distributions,
    requires,
)
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet

from guidebook.support.values import listed_names, mapping, sequence

OWN_NAME = "mkdocs-guidebook"
# Maps a plugin's name to the modules that it loads at run time without declaring them as dependencies.
_COMPANIONS = {"mkdocstrings": ["mkdocstrings_handlers"], "social": ["cairosvg", "PIL"], "optimize": ["PIL"]}


def site_packages(config_file: Path, settings: dict[str, Any]) -> dict[str, Distribution]:
    """Return the installed packages that the site needs, by name.

    They provide its theme, plugins and extensions, and the modules that its hooks import.
    """
    theme = settings.get("theme")
    theme = theme if isinstance(theme, str) else mapping(theme).get("name")
    plugins, extensions = (listed_names(settings.get(key)) for key in ("plugins", "markdown_extensions"))
    used: dict[str, list[Any]] = {
        "mkdocs.themes": [theme],
        "mkdocs.plugins": [each.removeprefix("/") for each in plugins],
        "markdown.extensions": extensions,
    }
    points = [
        each for group, names in used.items() for each in entry_points(group=group) if each.name in names
    ]
    found = [each.dist for each in (*points, *entry_points(group="guidebook.extensions")) if each.dist]
    modules = [
        *(each for each in extensions if each not in {point.name for point in points}),
        *(module for each in plugins for module in _COMPANIONS.get(each, ())),
        *re.findall(r"(?m)^[^#\n]*!!python/[\w/]+:([\w.]+)", _text(config_file)),
        *(
            name
            for hook in sequence(settings.get("hooks"))
            for name in _imports(config_file.parent / str(hook))
        ),
    ]
    owners = packages_distributions() if modules else {}
    found += [distribution(name) for each in modules for name in owners.get(re.split("[.:]", each)[0], ())]
    # Leave out MaterialX, which is installed as a dependency of the empty `mkdocs-material` wheel.
    brought = {OWN_NAME, "mkdocs-materialx"}
    brought |= {package_name(each) for each in requires(OWN_NAME) or () if "extra ==" not in each}
    named = {package_name(each.name): each for each in found}
    return {name: named[name] for name in sorted(named.keys() - brought)}


def installed_extras() -> list[str]:
    """Return the names of Guidebook's extras whose packages are all installed. Leave out the `dev` extra."""
    offered, lacking = set(), {"dev"}
    for requirement in requires(OWN_NAME) or ():
        if extra := re.search(r"""extra == ["']([\w-]+)""", requirement):
            offered.add(extra[1])
            if not any(distributions(name=package_name(requirement))):
                lacking.add(extra[1])
    return sorted(offered - lacking)


def conflicting_pins(requirements: str) -> list[tuple[str, str]]:
    """Return (line, Guidebook's requirement) for each requirement that conflicts with one of Guidebook's."""
    needed = (Requirement(each) for each in requires(OWN_NAME) or () if "extra ==" not in each)
    own, found = {package_name(each.name): each for each in needed}, []
    for line in (each.partition(" #")[0].strip(" \\") for each in requirements.splitlines()):
        with suppress(InvalidRequirement):
            ours = own.get(package_name(line))
            if ours and _allows_nothing(Requirement(line).specifier & ours.specifier):
                found.append((line, f"{ours.name}{ours.specifier}"))
    return found


def _allows_nothing(versions: SpecifierSet) -> bool:
    """Whether no version satisfies all the specifiers.

    Only a few versions are tried: "0", each version that a specifier names, and a version just above each of
    those. If the specifiers allow any version, they allow one of these.
    """
    ends = [each.version.removesuffix(".*") for each in versions]
    above = [f"{each}.0.1" for each in ends if each.replace(".", "").isdigit()]
    return not any(map(versions.contains, ["0", *ends, *above]))


def package_name(requirement: str) -> str:
    """Return the normalised name that a requirement starts with, or "" if it starts with none."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


def _imports(hook: Path) -> Iterator[str]:
    try:
        nodes = ast.walk(ast.parse(hook.read_bytes()))
    except (OSError, SyntaxError, ValueError):
        # Skip a hook that cannot be read or parsed. The build reports it.
        return
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def _text(file: Path) -> str:
    return file.read_text("utf-8", errors="replace") if file.exists() else ""
