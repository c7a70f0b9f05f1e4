"""The WSGI application for `mkdocs serve`. It serves files, adds notices to pages and triggers reloads.

It replaces MkDocs' application, which blocks all requests during a build and so cannot show a page early.
"""

import mimetypes
import posixpath
import re
import time
from collections.abc import Iterable
from http import HTTPStatus
from typing import NamedTuple, Protocol
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIEnvironment

from guidebook.support.templating import render_template
from guidebook.support.text import digest

# The URL that a page polls to learn whether to reload. It contains the page's timestamp and its path.
_RELOAD = re.compile(r"/livereload/(\d{1,16})(/.*)", re.S)
# How long the server waits for a change before it answers a reload poll. This is short because Material's
# instant loading can switch pages while a poll for the previous page is still open.
_RELOAD_SECONDS = 2
_POLL_SECONDS = 0.03


class Notices(NamedTuple):
    errors: list[str]
    warnings: list[str]


class LiveSite(Protocol):
    # The number of builds that have changed a stylesheet, script or image.
    asset_changes: int

    def read(self, name: str, *, waits: bool) -> bytes | None:
        """Return a file's content, or None if there is no such file.

        If `waits` is set and the file is missing, first wait until the running build writes it or finishes.
        """

    def notices(self) -> Notices: ...


class _Answer(NamedTuple):
    status: HTTPStatus
    content: bytes = b""
    headers: tuple[tuple[str, str], ...] = (("Content-Type", "text/html"),)


class App:
    def __init__(self, site: LiveSite, mount_path: str) -> None:
        self._site = site
        self._mount_path = mount_path
        # For each requested path: a digest of its page, and the time when that digest last changed.
        self._seen: dict[str, tuple[str, int]] = {}

    def __call__(self, environment: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        # WSGI gives the path's bytes as Latin-1.
        status, content, headers = self._answer(
            environment["PATH_INFO"].encode("latin-1").decode(errors="replace")
        )
        usual = [("Content-Length", str(len(content))), ("Cache-Control", "no-cache")]
        start(f"{status.value} {status.phrase}", [*headers, *usual])
        return [content]

    def _answer(self, path: str) -> _Answer:
        if asked := _RELOAD.fullmatch(path):
            has_changed = self._changes(asked[2], int(asked[1]))
            return _Answer(
                HTTPStatus.OK, b"reload" if has_changed else b"", (("Content-Type", "text/plain"),)
            )
        if path in ("/", self._mount_path[:-1]) and path != self._mount_path:
            return _redirect(self._mount_path)
        name = self._name_of(path)
        if (
            name
            and not name.endswith(".html")
            and self._site.read(f"{name}/index.html", waits=False) is not None
        ):
            return _redirect(f"{self._mount_path}{name}/")
        content = self._site.read(name, waits=True)
        if content is not None and not name.endswith(".html"):
            return _Answer(HTTPStatus.OK, content, (("Content-Type", _type_of(name)),))
        page = self._page(content)
        script = render_template("guidebook/reload.html", since=self._changed_at(path, page))
        before, end, after = page.rpartition(b"</body>") if b"</body>" in page else (page, b"", b"")
        status = HTTPStatus.NOT_FOUND if content is None else HTTPStatus.OK
        return _Answer(status, before + script.strip().encode() + end + after)

    def _name_of(self, path: str) -> str:
        """Return the site's file for a URL path. The result never points outside the site."""
        if not path.startswith(self._mount_path) or "\\" in path:
            return ""
        below = path.removeprefix(self._mount_path) + ("index.html" if path.endswith("/") else "")
        return posixpath.normpath(f"/{below}").lstrip("/")

    def _page(self, content: bytes | None) -> bytes:
        """Return a page, or else the 404 page, with the notices above it."""
        if content is None:
            content = self._site.read("404.html", waits=False) or b'<meta charset="utf-8"><body>404 Not Found'
        if not any(notices := self._site.notices()):
            return content
        banner = render_template("guidebook/server-notices.html", notices=notices).encode()
        return re.sub(rb"<body[^>]*>|\Z", lambda tag: tag[0] + banner, content, count=1)

    def _changed_at(self, path: str, page: bytes) -> int:
        """Return the time, in milliseconds, when the content at `path` last changed.

        `page` is the current content. A change to a stylesheet, script or image counts as a change too.
        """
        state, (known, since) = digest(page, str(self._site.asset_changes)), self._seen.get(path, ("", 0))
        if state != known:
            self._seen[path] = state, since = state, max(time.time_ns() // 1_000_000, since + 1)
        return since

    def _changes(self, path: str, since: int) -> bool:
        """Wait up to `_RELOAD_SECONDS`, and return whether the page changed after the time `since`."""
        deadline = time.monotonic() + _RELOAD_SECONDS
        while time.monotonic() < deadline:
            page = self._page(self._site.read(self._name_of(path), waits=False))
            if self._changed_at(path, page) > since:
                return True
            time.sleep(_POLL_SECONDS)
        return False


def _redirect(path: str) -> _Answer:
    return _Answer(HTTPStatus.FOUND, headers=(("Location", quote(path)),))


def _type_of(name: str) -> str:
    # The system's MIME table can be wrong for `.js`, and browsers refuse a module with the wrong type.
    if name.lower().endswith((".js", ".mjs")):
        return "application/javascript"
    kind, encoding = mimetypes.guess_type(name)
    return f"application/{encoding}" if encoding else kind or "application/octet-stream"
