"""A page's dates, as Hugo takes them from its front matter and its file name."""

import posixpath
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from guidebook.reading.posts import moment_of
from guidebook.support.values import mapping, sequence

_DATED_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(?:-(\d\d)-(\d\d)-(\d\d))?[-_ ]*+(.*)")
_HAS_ZONE = re.compile(r"(?i)\d\d:\d\d.{0,60}(z|[+-]\d\d:?\d\d|[a-z]{3})$")
# Each of a page's dates, with the front matter keys that Hugo reads it from by default, in order.
_DEFAULT_KEYS = (
    ("date", "date publishdate pubdate published lastmod modified"),
    ("publishdate", "publishdate pubdate published date"),
    ("expirydate", "expirydate unpublishdate"),
)


def resolved_dates(name: str, meta: dict[str, Any], config: dict[str, Any]) -> dict[str, Any]:
    """Return the keys that the site's `frontmatter` and `timeZone` settings add to a page's front matter."""
    settings, resolved = mapping(config.get("frontmatter")), dict[str, Any]()
    if not settings and not config.get("timezone"):
        return resolved
    named = _DATED_NAME.fullmatch(posixpath.basename(name.removesuffix("/index")))
    values = meta | {
        ":filename": named and f"{named[1]}T{':'.join(each or '00' for each in named.groups()[1:4])}"
    }
    for field, defaults in _DEFAULT_KEYS:
        written = " ".join(map(str, sequence(settings.get(field)) or [":default"])).lower()
        for key in written.replace(":default", defaults).split():
            if moment := _in_zone(values.get(key), config):
                resolved[field] = moment.isoformat()
                if key == ":filename" and named and named[5] and not meta.get("slug"):
                    resolved["slug"] = named[5]
                break
    return resolved


def _in_zone(written: object, config: dict[str, Any]) -> datetime | None:
    moment = moment_of(written) if written else None
    if not moment or _HAS_ZONE.search(str(written)):
        return moment
    with suppress(KeyError, ValueError, OSError):
        return moment.replace(tzinfo=ZoneInfo(str(config.get("timezone") or "UTC")))
    return moment.replace(tzinfo=UTC)
