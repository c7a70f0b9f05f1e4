"""Find and remove the credentials in a URL."""

import re

# Captures the `user:password` part of a URL. A password may contain an unescaped `/` or `@`, so the match
# runs to the last `@`. A URL that starts with a host, such as `https://example.org/@name`, does not match.
_CREDENTIALS = re.compile(
    r"""(?: \s*(?:\w+::)?[\w+.-]+:// (?!git@|/|(?:[\w-]+(?:\.[\w-]+)+|\[[\w:]+\]|localhost)(?::\d+)?/)
        | (?:https?[:/]+)? (?=[^/@\\]{2,}:(?:[^/@]*@|[^/@][^@]*@[\w.-]+[:/])) (?![\w+.-]+://)
        ) (?P<secret>.*)@""",
    re.X | re.S,
)


def without_credentials(url: str) -> str:
    """Remove the user, password and query from a URL, even from a malformed one."""
    if found := _CREDENTIALS.match(url):
        url = url[: found.start("secret")] + url[found.end() :]
    return url.partition("?")[0] if "://" in url else url


def credentials_in(url: str) -> str:
    found = _CREDENTIALS.match(url)
    return found["secret"] if found else ""
