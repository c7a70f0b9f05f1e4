"""Read values of unknown type from upstream's settings and front matter, and merge or group values."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from guidebook.support.text import one_line

Item = TypeVar("Item")
Key = TypeVar("Key")


def number(value: object) -> float | None:
    try:
        converted = float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return None
    return converted if math.isfinite(converted) else None


def is_true(value: object) -> bool:
    return str(value).lower() in ("true", "yes")


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def nested(value: object, *keys: str) -> Any:
    """Return `value[keys[0]][keys[1]]...`, or None if any of the keys is missing."""
    for key in keys:
        value = mapping(value).get(key)
    return value


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> defaultdict[Key, list[Item]]:
    """Group the items by key, keeping their order. Looking up a missing key gives an empty list."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def site_url_of(value: object) -> str | None:
    """Return the value as a URL with a trailing slash, or None if it is not an HTTP or HTTPS URL."""
    found = re.fullmatch(r"(https?://[\w.-]+(?::\d{1,5})?(?:/[\w.~%-]+)*)/*", text_of(value) or "")
    return f"{found[1]}/" if found else None


def text_of(value: object) -> str | None:
    return one_line(str(value)).strip() or None if isinstance(value, str | int | float) else None


def listed_names(value: object) -> list[str]:
    """Return the names in a setting such as MkDocs' `plugins`, where each may come with its options."""
    items = value if isinstance(value, list | dict) else ()
    return [str(name) for item in items for name in (item if isinstance(item, dict) else [item])]
