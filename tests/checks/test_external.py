import threading
import time
from collections import Counter

import pytest

from tests.support.servers import QuietHandler, free_port, serving


@pytest.fixture
def web():
    class Handler(QuietHandler):
        running = most = 0
        lock = threading.Lock()

        def do_GET(self):
            name = self.path.strip("/").partition("?")[0]
            with self.lock:
                self.requests[self.command, name] += 1
                Handler.running += 1
                Handler.most = max(Handler.most, Handler.running)
            time.sleep({"slow": 1.5, "busy": 0.05}.get(name, 0))
            with self.lock:
                Handler.running -= 1
            port = self.server.server_port
            status, headers = {
                "no-head": (405 if self.command == "HEAD" else 200, {}),
                "later": (429, {"Retry-After": "0"}) if self.requests["HEAD", name] == 1 else (200, {}),
                "moved": (301, {"Location": "/404"}),
                "inward": (302, {"Location": f"http://localhost:{port}/private"}),
            }.get(name, (int(name) if name.isdecimal() else 200, {}))
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()

        do_HEAD = do_GET

    Handler.requests = Counter()
    with serving(Handler) as Handler.url:
        yield Handler


def linking(site, web, names, **options):
    return site.make(
        {"a.md": "\n".join(f"<{web.url}/{name}>" for name in names)},
        external={"allow_hosts": ["127.0.0.1"], **options},
    )


def test_only_404_and_410_are_broken(site, web):
    names = [
        "200",
        "404",
        "410",
        "403",
        "429",
        "500",
        "no-head",
        "later",
        "moved",
        "slow",
        "inward",
        "ignored/404",
    ]
    found = {
        names[each["line"] - 1]: each["code"]
        for each in linking(site, web, names, timeout=1, ignore=["*/ignored/*"]).findings("--external")
    }
    assert found == dict.fromkeys(["404", "410", "moved"], "external-link") | dict.fromkeys(
        ["403", "429", "500", "slow"], "external-unknown"
    )
    assert not [name for _, name in web.requests if name in ("private", "ignored/404")]


def test_each_url_is_asked_for_once_and_remembered(site, web):
    linking(site, web, ["200#a", "200#b", "200"]).findings("--external")
    site.findings("--external")
    assert web.requests == {("HEAD", "200"): 1}
    linking(site, web, ["200"], cache_hours=0).findings("--external")
    assert web.requests == {("HEAD", "200"): 2}


def test_a_host_gets_only_so_many_requests_at_once(site, web):
    linking(site, web, [f"busy?{number}" for number in range(12)], per_host=2).findings("--external")
    assert (web.requests["HEAD", "busy"], web.most <= 2) == (12, True)


def test_nothing_is_asked_unless_asked_for_and_loopback_is_skipped(site, web):
    assert linking(site, web, ["404"]).findings() == []
    assert linking(site, web, ["404"], allow_hosts=[]).findings("--external") == []
    assert not web.requests


def test_being_offline_fails_no_build_unless_configured_to(site):
    site.make(
        {"a.md": f"<http://127.0.0.1:{free_port()}/>"},
        external={"enabled": True, "allow_hosts": ["127.0.0.1"]},
    )
    result = site.try_build(strict=True)
    assert (result.status, "warning external-unknown" in result.output) == (0, True)
    assert site.configure(checks={"external-unknown": "error"}).try_build().status == 1


@pytest.mark.parametrize(
    "variables", [{}, {"NO_PROXY": "127.0.0.1,fd00::/8", "HTTP_PROXY": "http://127.0.0.1:1"}]
)
def test_a_host_that_drops_head_and_serves_only_html_passes(site, monkeypatch, variables):
    class Picky(QuietHandler):
        def do_HEAD(self):
            self.close_connection = True

        def do_GET(self):
            self.send_response(200 if "text/html" in self.headers["Accept"] else 404)
            self.end_headers()

    for name, value in variables.items():
        monkeypatch.setenv(name, value)
        monkeypatch.setenv(name.lower(), value)
    with serving(Picky) as origin:
        site.make({"a.md": f"[x]({origin}/picky)"}, external={"allow_hosts": ["127.0.0.1"]})
        assert site.findings("--external") == []


def test_a_proxy_that_cannot_be_used_gives_one_message(site, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", "gopher://user:secret@127.0.0.1:1")
    site.make({"a.md": "[x](http://127.0.0.1:1/a)"}, external={"allow_hosts": ["127.0.0.1"]})
    result = site.command("check", "--external")
    assert (result.status, result.output) == (
        2,
        "guidebook: HTTP_PROXY must be the URL of an HTTP or HTTPS proxy\n",
    )
