"""Compare what Guidebook reads from charts with the README that helm-docs or Bitnami's generator made.

Usage: python benchmarks/charts.py CHART_FOLDER [CHART_FOLDER ...]

Each row of a README's table of values must agree in its key, its default and its description.
"""

import html
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from guidebook.extensions.kubernetes.helm.values import values_in
from guidebook.extensions.kubernetes.reference.model import Field


def rows_of(readme: str) -> Iterator[tuple[str, str, str]]:
    """Yield each value's key, default and description."""
    header: list[str] = []
    for line in readme.split("\n"):
        cells = [each.strip() for each in line.strip().strip("|").split(" | ")]
        if not line.startswith("|"):
            header = []
        elif not header:
            header = [each.lower() for each in cells]
        elif set(line) <= set("|-: "):
            continue
        elif header == ["key", "type", "default", "description"]:
            yield cells[0], cells[2], " | ".join(cells[3:])
        elif header == ["name", "description", "value"]:
            yield cells[0].strip("`"), cells[-1], " | ".join(cells[1:-1])


def plain(text: str) -> Any:
    """Return a default as data, or else as text without its markup."""
    text = html.unescape(text).strip().strip("`")
    with suppress(ValueError):
        return json.loads({"nil": "null"}.get(text, text))
    return text


def value_at(fields: dict[str, Field], path: str) -> Any:
    """Return a default as the page shows it: whole, through a map's entries, or inside a list's default."""
    if path in fields and fields[path].default:
        return plain(fields[path].default)
    if path in fields:
        below = [each for each in fields if each.startswith(f"{path}.") and "[" not in each]
        own = [each for each in below if not any(each.startswith(f"{other}.") for other in below)]
        return {each[len(path) + 1 :]: value_at(fields, each) for each in own}
    above, _, inner = path.partition("[")
    value = plain(fields[above].default)
    for index, name in re.findall(r"(\d+)\]|\.([^.\[]+)", inner):
        value = value[int(index) if index else name]
    return value


def words(text: str) -> str:
    return " ".join(each for each in text.split() if each.strip("#"))


def differences(folder: Path) -> Iterator[str]:
    """Yield what differs in each row, or "" for one that agrees."""
    text = (folder / "values.yaml").read_text()
    fields = {each.path.replace("\\.", "."): each for each in values_in(text).fields}
    # Older releases of helm-docs leave out the lines that start with `##`. Newer ones keep a stray `#`.
    optional = {each.strip() for each in re.findall(r"(?m)^\s*##+(.*)", text)}
    for key, default, description in rows_of((folder / "README.md").read_text()):
        path = key.replace('"', "")
        try:
            value = value_at(fields, path)
        except (LookupError, TypeError):
            yield f"{key}: missing"
            continue
        lines = fields[path].description.split("\n") if path in fields else []
        ours, shorter = (
            words(" ".join(lines)),
            words(" ".join(each for each in lines if each.strip() not in optional)),
        )
        # Bitnami's generator writes an empty value as `""`, and any other text without quotes.
        if plain(default) != value and default.strip("`") != str(value or ""):
            yield f"{key}: the default is {value!r}, not {default}"
        # Guidebook also shows plain comments, which those tools leave out.
        elif description and words(description) not in (ours, shorter):
            yield f"{key}: the description is {ours!r}, not {description!r}"
        else:
            yield ""


if __name__ == "__main__":
    for name in sys.argv[1:]:
        found = list(differences(Path(name)))
        print(f"{name}: {found.count('')} of {len(found)} rows agree", *filter(None, found), sep="\n  ")
