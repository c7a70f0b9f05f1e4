import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()


def serving_folder(folder, base="/"):
    class Handler(QuietHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=str(folder))

        def translate_path(self, path):
            return super().translate_path(
                f"/{path.removeprefix(base)}" if path.startswith(base) else "/outside"
            )

    return serving(Handler)


@contextmanager
def mkdocs_serve(site, log, *flags):
    """Gives the address, once the page `a` is there with the title First."""
    environment = {name: value for name, value in os.environ.items() if name != "GUIDEBOOK_CACHE_DIR"}
    address = f"127.0.0.1:{free_port()}"
    environment["TMPDIR"] = str(log.parent)
    command = [sys.executable, "-m", "mkdocs", "serve", "-a", address, *flags]
    with (
        log.open("w") as file,
        subprocess.Popen(command, cwd=site.path, env=environment, stderr=file) as server,
    ):
        try:
            eventually(lambda: "First" in text_at(f"http://{address}", "/a/"))
            yield f"http://{address}"
        finally:
            server.terminate()


def text_at(origin, path):
    with suppress(httpx.HTTPError):
        return httpx.get(origin + path, timeout=30).text
    return ""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.05)
    return result
