"""What a page inherits through `cascade`, and whether Hugo publishes it."""

import posixpath
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from guidebook.errors import GuidebookError
from guidebook.formats.hugo.config import Site, lowered
from guidebook.formats.hugo.content import ContentFile
from guidebook.reading.globs import glob_matcher
from guidebook.reading.model import Withheld
from guidebook.reading.posts import moment_of
from guidebook.reading.reader import Reader
from guidebook.reading.withholding import draft_rule, is_switched_on
from guidebook.sources.tree import below, enclosing_folders, is_below, join
from guidebook.support.values import is_true, mapping, merged, sequence

_PUBLISH_DATES = ("publishdate", "pubdate", "published", "date")
_EXPIRY_DATES = ("expirydate", "unpublishdate")


class Cascades:
    def __init__(self, reader: Reader, site: Site) -> None:
        self._reader = reader
        self._site = site
        self._known: dict[tuple[str, str], list[Any]] = {}

    def inherited(self, file: ContentFile) -> dict[str, Any]:
        """Return the front matter that a page inherits from the configuration and its sections."""
        folders = reversed(enclosing_folders(posixpath.dirname(file.name)))
        rules = [
            *sequence(self._site.settings[file.code].get("cascade")),
            *(rule for folder in folders for rule in self._of_section(folder, file.code)),
        ]
        values: dict[str, Any] = {}
        for rule in map(mapping, rules):
            if self._aims_at(mapping(rule.get("target") or rule.get("_target")), file):
                values = merged(values, {key: rule[key] for key in rule if key not in ("target", "_target")})
        return values

    def _of_section(self, folder: str, code: str) -> list[Any]:
        if (folder, code) not in self._known:
            path = self._reader.tree.first_file(self._index_files(folder, code))
            page = self._reader.text(path) if path else None
            if page and page.error and b"cascade" in self._reader.tree.read(path or "").lower():
                raise GuidebookError(
                    f"{self._reader.tree.source}:{path}:{page.error[1]}: {page.error[0]}. "
                    "Its `cascade` can withhold pages, so nothing is published until it is fixed"
                )
            meta = lowered(page.meta) if page else {}
            # In Hugo, the first of a section's rules to set a value wins. Reverse them, since `inherited`
            # lets later rules overwrite earlier ones.
            self._known[folder, code] = sequence(meta.get("cascade"))[::-1]
        return self._known[folder, code]

    def _index_files(self, folder: str, code: str) -> Iterator[str]:
        for mount in self._site.content_mounts(code):
            if is_below(folder, target := below(mount.target, "content")):
                for name in (f"_index.{code}.md", "_index.md", "_index.markdown", "_index.html"):
                    yield join(mount.folder, below(folder, target), name)

    def _aims_at(self, target: dict[str, Any], file: ContentFile) -> bool:
        folder, name = posixpath.split(file.name.lower())
        facts = {
            "path": folder if name in ("index", "_index") else file.name.lower(),
            "kind": "page" if name != "_index" else "section" if folder else "home",
            "lang": file.code,
            "environment": "production",
        }
        where = f"{self._reader.tree.source}:{file.path}"
        # Hugo's path patterns start with a slash, even inside braces, but the paths in `facts` do not. So
        # turn `{/a,/b}` into `{a,b}`.
        patterns = {
            key: str(target[key]).lower().replace("{/", "{").replace(",/", ",")
            for key in facts
            if key in target
        }
        return all(glob_matcher([pattern], where)(facts[key] or ".") for key, pattern in patterns.items())


def withholding_rule(meta: dict[str, Any], config: dict[str, Any]) -> Withheld | None:
    """Return why Hugo would not publish a page, or None if it would. `meta` must have lower-case keys."""
    now, since, until = datetime.now(UTC), date_of(meta, _PUBLISH_DATES), date_of(meta, _EXPIRY_DATES)
    if not is_true(config.get("builddrafts")) and (draft := draft_rule(meta)):
        return draft
    if since and since > now and not is_true(config.get("buildfuture")):
        return Withheld("its date is in the future", is_draft=True)
    if until and until < now and not is_true(config.get("buildexpired")):
        return Withheld("it has expired", is_draft=True)
    if unreadable := unreadable_dates(meta):
        return Withheld(f"its {unreadable[0]} is no ISO date", is_draft=True)
    if is_switched_on(meta.get("headless")):
        return Withheld("it is headless")
    if build_option(meta, "render") in ("never", "link", "false"):
        return Withheld("its build options say not to render it")
    return None


def is_listed(meta: dict[str, Any]) -> bool:
    return build_option(meta, "list") not in ("never", "false")


def unreadable_dates(meta: dict[str, Any]) -> list[str]:
    return [key for key in ("publishdate", *_EXPIRY_DATES) if meta.get(key) and not date_of(meta, (key,))]


def date_of(
    meta: dict[str, Any], keys: tuple[str, ...] = ("date", *_PUBLISH_DATES, "lastmod")
) -> datetime | None:
    return next(filter(None, (moment_of(meta[key]) for key in keys if meta.get(key))), None)


def build_option(meta: dict[str, Any], name: str) -> str:
    return str(mapping(meta.get("build") or meta.get("_build")).get(name)).lower()
