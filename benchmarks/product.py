"""Guidebook's side of the benchmark."""

import compileall
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from measuring import QUIET, remove, run, seconds

import guidebook

BUILD = (sys.executable, "-m", "mkdocs", "build")
CHECK = (sys.executable, "-m", "guidebook", "check")


def new_site(documents: Path) -> Path:
    site = documents.with_name(f"{documents.name}-guidebook")
    remove(site)
    # As pip leaves it. A checkout has no bytecode where PYTHONDONTWRITEBYTECODE is set.
    compileall.compile_dir(Path(guidebook.__file__).parent, quiet=1)
    run([sys.executable, "-m", "guidebook", "init", documents, "-o", site], documents)
    config = site / "mkdocs.yml"
    config.write_text(config.read_text().replace("# site_url", "site_url"))
    return site


def documentation_alone(site: Path) -> Path:
    """Without what `init` adds for a whole website, and untrusted, so that its HTML is cleaned."""
    config = site / "mkdocs.yml"
    config.write_text(
        re.sub(r"(?m)^ +(static|llms|last_changed|open_graph|trusted): true\n", "", config.read_text())
    )
    for file in [*site.glob("content/*.md"), site / "guidebook.lock"]:
        file.unlink()
    run([sys.executable, "-m", "guidebook", "update"], site)
    run([*CHECK, "--accept"], site)
    return site


def with_hook(site: Path, name: str, *, is_cacheable: bool) -> Path:
    """A copy of the site, built once, with a hook that reads every page and changes none."""
    copy = site.with_name(f"{site.name}-{name}")
    remove(copy)
    shutil.copytree(site, copy, ignore=shutil.ignore_patterns("site", ".cache"))
    (copy / "hook.py").write_text("def on_page_markdown(markdown, **_):\n    return markdown\n")
    with (copy / "mkdocs.yml").open("a") as config:
        config.write("      cacheable_plugins: [hook.py]\n" * is_cacheable + "hooks: [hook.py]\n")
    run(BUILD, copy)
    return copy


def make_cold(site: Path) -> Path:
    remove(site / ".cache", site / "site")
    return site


def edit(page: Path) -> None:
    with page.open("a") as file:
        file.write(f"\nEdited at {time.time()}.\n")


def after_edit(site: Path, page: Path) -> float:
    edit(page)
    return seconds(BUILD, site)


def served_rebuilds(site: Path, pages: list[Path]) -> Iterator[float]:
    """From noticing each edit to the end of the rebuild, so without MkDocs' polling."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
    command = [sys.executable, "-m", "mkdocs", "serve", "--dev-addr", address]
    with subprocess.Popen(
        command, cwd=site, env=os.environ | QUIET, stderr=subprocess.PIPE, text=True
    ) as server:

        def time_of(words: str) -> float:
            assert server.stderr
            next(line for line in server.stderr if words in line)
            return time.perf_counter()

        try:
            time_of("Serving on")
            for page in pages:
                time.sleep(1)
                edit(page)
                start = time_of("Building documentation...")
                # Not "Documentation built in ...", which MkDocs leaves out when the time repeats.
                yield time_of("Reloading browsers") - start
        finally:
            server.terminate()
