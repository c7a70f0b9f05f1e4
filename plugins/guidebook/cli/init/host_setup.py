"""The files that `guidebook init --host` writes."""

import json
from pathlib import Path
from typing import Any

import yaml

from guidebook.sources.git import ask
from guidebook_templates import FOLDER

HOSTS = ("netlify", "cloudflare", "github")
_WORKFLOWS = ("check", "update", "publish")


def host_options(host: str | None, folder: Path) -> dict[str, Any]:
    if host == "cloudflare":
        return {"host": host, "preview": {"production_branches": production_branches(folder)}}
    return {"host": host} if host == "netlify" else {}


def default_branch(folder: Path) -> str:
    """Return the default branch of the checkout's `origin`, or its only branch, or else ""."""
    folder = next(each for each in (folder.absolute(), *folder.absolute().parents) if each.is_dir())
    if ask(folder, "remote"):
        return ask(folder, "symbolic-ref", "--short", "refs/remotes/origin/HEAD").removeprefix("origin/")
    branches = ask(folder, "branch", "--format=%(refname:short)").split("\n")
    return "" if branches[1:] else branches[0]


def production_branches(folder: Path) -> list[str]:
    """Return the default branch, or else the usual names. The branch that is checked out may be a trial."""
    return [default] if (default := default_branch(folder)) else ["main", "master"]


def host_files(host: str, folder: Path, site_dir: str) -> dict[str, str]:
    templates = {
        "netlify": {"netlify.toml": "netlify.toml"},
        "cloudflare": {"wrangler.toml": "wrangler.toml", ".python-version": "python-version"},
        "github": {f".github/workflows/docs-{name}.yml": f"docs-{name}.yml" for name in _WORKFLOWS},
    }[host]
    branches = yaml.safe_dump(production_branches(folder), default_flow_style=True).strip()
    return {
        path: (FOLDER / "hosts" / f"{name}.j2")
        .read_text(encoding="utf-8")
        .replace("[main, master]", branches)
        .replace('= "site"', f"= {json.dumps(site_dir, ensure_ascii=False)}")
        for path, name in templates.items()
    }
