"""The files that `guidebook init --host` writes."""

import json
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import yaml

from guidebook.sources.forge import without_credentials
from guidebook.sources.git import ask
from guidebook_templates import FOLDER

HOSTS = ("netlify", "cloudflare", "github")
_WORKFLOWS = ("check", "update", "publish")


def host_options(host: str | None, folder: Path) -> dict[str, Any]:
    if host == "cloudflare":
        return {"host": host, "preview": {"production_branches": production_branches(folder)}}
    return {"host": host} if host == "netlify" else {}


def production_branches(folder: Path) -> list[str]:
    """The default branch of the checkout that the site is in, or else the likely ones."""
    folder = next(each for each in (folder.absolute(), *folder.absolute().parents) if each.is_dir())
    if default := ask(folder, "symbolic-ref", "--short", "refs/remotes/origin/HEAD"):
        return [default.removeprefix("origin/")]
    return list(
        dict.fromkeys(filter(None, [ask(folder, "symbolic-ref", "--short", "HEAD"), "main", "master"]))
    )


def host_files(host: str, folder: Path, site_dir: str) -> dict[str, str]:
    templates = {
        "netlify": {"netlify.toml": "netlify.toml"},
        "cloudflare": {"wrangler.toml": "wrangler.toml", ".python-version": "python-version"},
        "github": {f".github/workflows/docs-{name}.yml": f"docs-{name}.yml" for name in _WORKFLOWS},
    }[host]
    branches = yaml.safe_dump(production_branches(folder), default_flow_style=True).strip()
    files = {
        path: (FOLDER / "hosts" / f"{name}.j2")
        .read_text(encoding="utf-8")
        .replace("[main, master]", branches)
        .replace('= "site"', f'= "{site_dir}"')
        for path, name in templates.items()
    }
    return files | {"requirements.txt": f"{_requirement()}\n"}


def _requirement() -> str:
    """The host should install the very Guidebook that is running."""
    installed = distribution("mkdocs-guidebook")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if "vcs_info" in origin:
        return (
            f"mkdocs-guidebook @ git+{without_credentials(origin['url'])}@{origin['vcs_info']['commit_id']}"
        )
    return f"mkdocs-guidebook=={installed.version}"
