"""An HTTP client that honours `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`."""

from urllib.request import getproxies, proxy_bypass

import httpx

from guidebook.errors import GuidebookError
from guidebook.support.credentials import without_credentials

_SECONDS = 15
_HEADERS = (
    ("User-Agent", "Mozilla/5.0 (compatible; mkdocs-guidebook)"),
    # Some sites answer 404 unless they are asked for HTML.
    ("Accept", "text/html,application/xhtml+xml,*/*;q=0.8"),
)


def http_client(seconds: float) -> httpx.Client:
    return httpx.Client(timeout=seconds, headers=_HEADERS, transport=_ProxyChoice())


def request(method: str, url: str, *, follows_redirects: bool) -> httpx.Response:
    """Send one HTTP request to a deployed site. Raise `GuidebookError` if no response arrives."""
    try:
        with http_client(_SECONDS) as client:
            return client.request(method, url, follow_redirects=follows_redirects)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = type(error).__name__
        raise GuidebookError(f"{without_credentials(url)} could not be reached ({cause})") from None


def proxy_for(url: httpx.URL) -> str | None:
    """Return which proxy variable applies to a URL ("http", "https" or "all"), or None for no proxy."""
    proxies = getproxies()
    schemes = (each for each in (url.scheme, "all") if each in proxies)
    return None if proxy_bypass(url.netloc.decode()) else next(schemes, None)


class _ProxyChoice(httpx.BaseTransport):
    """Chooses the proxy for each request. httpx's built-in logic fails on an IP range in NO_PROXY."""

    def __init__(self) -> None:
        self._transports: dict[str | None, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        scheme = proxy_for(request.url)
        if scheme not in self._transports:
            self._transports.setdefault(scheme, _transport(scheme))
        return self._transports[scheme].handle_request(request)

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()


def _transport(scheme: str | None) -> httpx.HTTPTransport:
    proxy = scheme and getproxies()[scheme]
    try:
        return httpx.HTTPTransport(proxy=proxy and (proxy if "://" in proxy else f"http://{proxy}"))
    except (ValueError, ImportError, httpx.InvalidURL):
        # The message leaves out the value, which can hold a password.
        raise GuidebookError(
            f"{str(scheme).upper()}_PROXY must be the URL of an HTTP or HTTPS proxy"
        ) from None
    except OSError as error:
        raise GuidebookError(f"the certificates that SSL_CERT_FILE or SSL_CERT_DIR names: {error}") from None
