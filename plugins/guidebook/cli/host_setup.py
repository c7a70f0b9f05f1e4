"""The files that `guidebook init --host` writes."""

import json
from importlib.metadata import distribution

from guidebook.sources.forge import without_credentials
from guidebook_templates import FOLDER

HOSTS = ("netlify", "cloudflare", "github")
_WORKFLOWS = ("check", "update", "publish")


def host_files(host: str) -> dict[str, str]:
    templates = {
        "netlify": {"netlify.toml": "netlify.toml"},
        "cloudflare": {"wrangler.toml": "wrangler.toml", ".python-version": "python-version"},
        "github": {f".github/workflows/docs-{name}.yml": f"docs-{name}.yml" for name in _WORKFLOWS},
    }[host]
    files = {
        path: (FOLDER / "hosts" / f"{name}.j2").read_text(encoding="utf-8")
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
