"""Guidebook's side of the benchmark."""

import compileall
import re
import shutil
import sys
import time
from pathlib import Path

from measuring import remove, run, seconds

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


def with_cacheable_hook(site: Path) -> Path:
    """A copy of the site, built once, with a hook that reads every page and changes none."""
    copy = site.with_name(f"{site.name}-hooked")
    remove(copy)
    shutil.copytree(site, copy, ignore=shutil.ignore_patterns("site", ".cache"))
    (copy / "hook.py").write_text("def on_page_markdown(markdown, **_):\n    return markdown\n")
    with (copy / "mkdocs.yml").open("a") as config:
        config.write("      cacheable_plugins: [hook.py]\nhooks: [hook.py]\n")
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
