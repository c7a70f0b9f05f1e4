"""The dates that pages show."""

from collections.abc import Mapping
from datetime import date

from guidebook.reading.model import Guide
from guidebook.reading.posts import moment_of
from guidebook.support.cache import Cache
from guidebook.support.text import digest
from guidebook.support.values import mapping


def text_key(guide: Guide) -> str:
    return digest(guide.id, guide.digests.body)[:10]


def last_change(guide: Guide, recorded: Mapping[str, date]) -> date | None:
    """Return the date of a page's last change: from its front matter, or else from the lock file."""
    written = guide.meta.get("lastmod") or mapping(guide.meta.get("last_update")).get("date")
    moment = moment_of(written) if written else None
    return moment.date() if moment else recorded.get(text_key(guide))


def spelled(day: date, language: str, cache: Cache) -> str:
    """Format a date for readers. It is cached, since Babel is slow to load a language."""
    return cache.call(str, _spelled, day, language)


def _spelled(day: date, language: str) -> str:
    from babel import UnknownLocaleError
    from babel.dates import format_date

    try:
        return format_date(day, "long", locale=language.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return day.isoformat()
