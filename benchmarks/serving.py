"""Time `mkdocs serve`: until the first page, and from saving a page until it is served.

    python benchmarks/serving.py SITE docs/intro.md /docs/next/intro/ --python OLD/.venv/bin/python

Each `--python` is timed in turn with the one that runs this script, on the same site.
"""

import argparse
import os
import socket
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from measuring import QUIET

# Long enough for the whole site to be built between two edits.
_PAUSE_SECONDS = 3.0


def served_times(python: str, site: Path, page: Path, address: str, edits: int) -> tuple[float, list[float]]:
    """Return the seconds until the first page with an empty cache, and those until each edit is served."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host = f"127.0.0.1:{listener.getsockname()[1]}"
    original, command = page.read_bytes(), [python, "-m", "mkdocs", "serve", "--dev-addr", host]
    with TemporaryDirectory() as cache:
        environment, start = os.environ | QUIET | {"GUIDEBOOK_CACHE_DIR": cache}, time.perf_counter()
        with subprocess.Popen(command, cwd=site, env=environment, stderr=subprocess.DEVNULL) as server:
            try:
                first, later = _time_until(f"http://{host}{address}", b"<article", start), []
                _time_until(f"http://{host}/guidebook-manifest.json", b"pages", start)
                for number in range(edits):
                    # MkDocs polls twice a second, so the edits are spread over that period.
                    time.sleep(_PAUSE_SECONDS + 0.5 * number / edits)
                    words = f"Edit number {number}.".encode()
                    page.write_bytes(original + b"\n" + words + b"\n")
                    later.append(_time_until(f"http://{host}{address}", words, time.perf_counter()))
                return first, later
            finally:
                server.terminate()
                page.write_bytes(original)


def _time_until(url: str, words: bytes, start: float) -> float:
    while time.perf_counter() < start + 120:
        with suppress(OSError), urlopen(url) as answer:
            if words in answer.read():
                return time.perf_counter() - start
        time.sleep(0.02)
    raise SystemExit(f"{url} never had {words!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("site", type=Path)
    parser.add_argument("page", help="the file to edit, from the site's folder")
    parser.add_argument("address", help="where that page is served")
    parser.add_argument("--python", action="append", default=[], help="another installation to compare with")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--edits", type=int, default=5)
    given = parser.parse_args()
    firsts: dict[str, list[float]] = defaultdict(list)
    edits: dict[str, list[float]] = defaultdict(list)
    for python in [sys.executable, *given.python] * given.runs:
        first, later = served_times(python, given.site, given.site / given.page, given.address, given.edits)
        firsts[python].append(first)
        edits[python] += later
    for python in firsts:
        first, edit = statistics.median(firsts[python]), statistics.median(edits[python])
        print(f"{python}: first page {first:.2f} s, saved page {edit:.2f} s")


if __name__ == "__main__":
    main()
