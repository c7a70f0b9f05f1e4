"""Check links to other sites. A link that cannot be checked is never reported as broken."""

import ipaddress
import re
import socket
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from email.utils import parsedate_to_datetime
from fnmatch import fnmatchcase
from itertools import chain, zip_longest

import httpx

from guidebook.config.options import ExternalOptions
from guidebook.support.cache import Cache, key_of
from guidebook.support.web import http_client, proxy_for

_THREADS = 32
_REDIRECTS = 10
_RETRIES = 2
_LONGEST_WAIT = 30
_RESERVED = re.compile(
    r"(^|\.)(example\.(com|org|net)|example|test|invalid|localhost|local|internal|svc)$|^[^.:]*$"
)

# A finding's code and the end of its message.
Fault = tuple[str, str]


def check_urls(urls: Iterable[str], options: ExternalOptions, cache: Cache) -> dict[str, Fault]:
    """Check the URLs, and return the fault of each one that fails.

    Only successful checks are cached, so that a repaired link passes on the next run.
    """
    by_host: dict[str, list[str]] = defaultdict(list)
    for url in sorted(set(urls)):
        checked_at = cache.get(key_of("external", url), float) or 0
        if time.time() - checked_at >= options.cache_hours * 3600:
            by_host[url.split("/")[2]].append(url)
    # Interleave the hosts, so that the threads do not all wait for the same one.
    due = [url for url in chain.from_iterable(zip_longest(*by_host.values())) if url]
    with (
        http_client(options.timeout) as client,
        ThreadPoolExecutor(_THREADS) as pool,
    ):
        faults = pool.map(_Checker(client, options, cache).check, due)
        return {url: fault for url, fault in zip(due, faults, strict=True) if fault}


class _Checker:
    def __init__(self, client: httpx.Client, options: ExternalOptions, cache: Cache) -> None:
        self._client = client
        self._options = options
        self._cache = cache
        self._slots: dict[str, threading.Semaphore] = {}

    def check(self, url: str) -> Fault | None:
        try:
            # Never send credentials that are part of a URL.
            status = self._follow(httpx.URL(url).copy_with(userinfo=b""))
        except httpx.TimeoutException:
            return "external-unknown", "timed out"
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
            return "external-unknown", f"could not be reached ({type(error).__name__})"
        if status is None:
            return None
        if status < 300:
            self._cache.put(key_of("external", url), time.time())
            return None
        return "external-link" if status in (404, 410) else "external-unknown", f"answered {status}"

    def _follow(self, url: httpx.URL) -> int | None:
        """Request a URL and return the final status code, or None if the URL is skipped.

        Redirects are followed one by one, so that `_is_skipped` can reject each target, such as a private
        address.
        """
        for _ in range(_REDIRECTS):
            if self._is_skipped(url):
                return None
            response = self._head(url) or self._request("GET", url)
            if not response.has_redirect_location:
                break
            url = url.join(response.headers["location"])
        return response.status_code

    def _head(self, url: httpx.URL) -> httpx.Response | None:
        """Return the answer to HEAD, or None if the server refuses, ignores or drops that method."""
        try:
            response = self._request("HEAD", url)
        except (httpx.ReadTimeout, httpx.ReadError, httpx.RemoteProtocolError):
            return None
        return response if response.status_code < 400 or response.status_code == 429 else None

    def _request(self, method: str, url: httpx.URL) -> httpx.Response:
        with self._slots.setdefault(url.netloc.decode(), threading.Semaphore(self._options.per_host)):
            for retries_left in range(_RETRIES, -1, -1):
                # Streamed and closed at once: only the status matters.
                with self._client.stream(method, url) as response:
                    wait = _retry_after(response)
                if wait is None or wait > _LONGEST_WAIT or not retries_left:
                    break
                time.sleep(wait)
        return response

    def _is_skipped(self, url: httpx.URL) -> bool:
        ignored = any(
            fnmatchcase(str(url), each) or str(url).startswith(each) for each in self._options.ignore
        )
        if ignored or url.scheme not in ("http", "https"):
            return True
        if url.host in self._options.allow_hosts:
            return False
        if _RESERVED.search(url.host.rstrip(".")):
            return True
        try:
            addresses = [str(found[4][0]).partition("%")[0] for found in socket.getaddrinfo(url.host, None)]
        except socket.gaierror:
            # The DNS lookup failed. If a proxy is configured, request the URL anyway, since often only the
            # proxy can resolve host names.
            if proxy_for(url):
                return False
            raise
        return not all(ipaddress.ip_address(address).is_global for address in addresses)


def _retry_after(response: httpx.Response) -> float | None:
    value = response.headers.get("retry-after")
    if response.status_code not in (429, 503) or not value:
        return None
    try:
        if value.isdecimal():
            return int(value)
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except ValueError:
        return None
