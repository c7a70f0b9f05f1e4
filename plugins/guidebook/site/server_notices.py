"""Show errors and findings that belong to no page at the top of every page, under `mkdocs serve`."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from guidebook.support.templating import render_template


class Notices(NamedTuple):
    errors: list[str]
    warnings: list[str]


def with_notices(application: WSGIApplication, notices: Callable[[], Notices]) -> WSGIApplication:
    def respond(environment: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        started: list[Any] = []
        body = application(environment, lambda *arguments: started.extend(arguments))  # type: ignore[arg-type]
        status, headers = started[0], dict(started[1])
        if any(texts := notices()) and headers.get("Content-Type", "").startswith("text/html"):
            banner = render_template("guidebook/server-notices.html", notices=texts).encode()
            page = re.sub(rb"<body[^>]*>|\Z", lambda tag: tag[0] + banner, b"".join(body), count=1)
            body, headers["Content-Length"] = [page], str(len(page))
        start(status, list(headers.items()))
        return body

    return respond
