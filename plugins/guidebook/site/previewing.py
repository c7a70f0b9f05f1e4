"""Run MkDocs' own server for `guidebook preview`, and open a page once it answers."""

import logging
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

import mkdocs
from mkdocs.config.base import ValidationError
from mkdocs.config.config_options import IpAddress

from guidebook.errors import GuidebookError


def require_free(dev_addr: str) -> None:
    """Raise an error if the host and port cannot be bound. MkDocs would notice only after its first build."""
    try:
        host, port = IpAddress().run_validation(dev_addr)
        if not 0 < port < 65536:
            raise ValidationError("the port must be between 1 and 65535")
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (ValidationError, OSError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise GuidebookError(f"cannot serve at {dev_addr}: {cause}; give --dev-addr HOST:PORT") from None


def serve_site(config_file: Path, dev_addr: str, when_ready: Callable[[], None]) -> None:
    """Serve until the user interrupts. `when_ready` is called once the server listens."""
    # Imported late, as no other command needs the server.
    from mkdocs import livereload
    from mkdocs.commands.serve import serve

    def notice_start(record: logging.LogRecord) -> bool:
        # Detect the start from the log. MkDocs has no event for it, and its own `--open` opens only the home
        # page.
        if is_start := "Serving on http" in record.getMessage():
            when_ready()
        return not is_start

    logging.getLogger(mkdocs.__name__).setLevel(logging.INFO)
    logging.getLogger(livereload.__name__).addFilter(notice_start)
    # Turn `strict` off, so that findings are shown on the page and do not fail the build.
    serve(str(config_file), dev_addr=dev_addr, strict=False)


def open_in_browser(url: str) -> None:
    # Without a display, Python would start a text browser in the server's own terminal.
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        # Use a thread, since with some browsers the call blocks until the browser is closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
