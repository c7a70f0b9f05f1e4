"""The files that `guidebook init --host` writes, and the workflow for a source's repository."""

import json
import os
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import jinja2
import yaml

from guidebook.config.project import Project
from guidebook.errors import GuidebookError
from guidebook.sources.folder import checkout_forge
from guidebook.sources.git import ask
from guidebook.support.templating import render_template
from guidebook.support.text import did_you_mean
from guidebook_templates import FOLDER

HOSTS = ("netlify", "cloudflare", "github")


def host_options(host: str | None, folder: Path) -> dict[str, Any]:
    if host == "cloudflare":
        return {"host": host, "preview": {"production_branches": production_branches(folder)}}
    return {"host": host} if host == "netlify" else {}


def default_branch(folder: Path) -> str:
    """Return the default branch of the checkout's `origin`, or its only branch, or else ""."""
    folder = _nearest_existing(folder)
    if ask(folder, "remote"):
        return ask(folder, "symbolic-ref", "--short", "refs/remotes/origin/HEAD").removeprefix("origin/")
    branches = ask(folder, "branch", "--format=%(refname:short)").split("\n")
    return "" if branches[1:] else branches[0]


def repository_root(folder: Path) -> Path:
    """Return the root of the checkout that tracks the folder or will do so, or else the folder itself."""
    folder = folder.resolve()
    root = ask(_nearest_existing(folder), "rev-parse", "--show-toplevel")
    if not root or ask(Path(root), "check-ignore", f"{folder}/"):
        return folder
    return Path(root).resolve()


def site_subfolder(folder: Path) -> str:
    """Return the site's path from the root of its repository, which is "." for the root."""
    return Path(os.path.relpath(folder.resolve(), repository_root(folder))).as_posix()


def _nearest_existing(folder: Path) -> Path:
    return next(each for each in (folder.absolute(), *folder.absolute().parents) if each.is_dir())


def production_branches(folder: Path) -> list[str]:
    """Return the branches that deploy to production: the default branch, or else `main` and `master`.

    The checked-out branch is not used as a fallback, since it may be only an experiment.
    """
    return [default] if (default := default_branch(folder)) else ["main", "master"]


def host_files(host: str, folder: Path, site_dir: str) -> dict[str, str]:
    """Return the host's own files, and the workflows that check and update the site.

    The keys are paths relative to the site's folder. Workflow paths may start with `../`, since GitHub reads
    workflows only at the root of the repository.
    """
    plugin = {
        f"netlify/guidebook-cache/{name}": f"netlify-{name}"
        for name in ("index.js", "manifest.yml", "package.json")
    }
    templates = {
        "netlify": {"netlify.toml": "netlify.toml", **plugin},
        "cloudflare": {"wrangler.toml": "wrangler.toml", ".python-version": "python-version"},
        "github": {},
    }[host]
    quoted = json.dumps(site_dir, ensure_ascii=False)
    files = {path: render_template(f"hosts/{name}.j2", site_dir=quoted) for path, name in templates.items()}
    branches = yaml.safe_dump(production_branches(folder), default_flow_style=True).strip()
    site = site_subfolder(folder)
    workflows = Path(os.path.relpath(".github/workflows", site)).as_posix()
    for name in ("check", "update", "publish") if host == "github" else ("check", "update"):
        files[f"{workflows}/docs-{name}.yml"] = workflow_text(name, site=site, branches=branches)
    return {path: f"{text.rstrip()}\n" for path, text in files.items()}


def upstream_workflow(project: Project, source: str) -> str:
    """Return a workflow that checks the pull requests of a source's repository against this site."""
    sources, folder = project.options.sources, project.config_file.parent
    if source not in sources:
        raise GuidebookError(f'there is no source "{source}"{did_you_mean(source, sources)}')
    if not (forge := checkout_forge(folder, None)):
        raise GuidebookError("the workflow has to check this site out: commit it, and give it an `origin`")
    return workflow_text(
        "upstream",
        repository=json.dumps(urlsplit(forge.web_url).path.strip("/")),
        site=Path(os.path.normpath(f"website/{forge.subfolder}")).as_posix(),
    )


def upstream_workflow_warnings(project: Project) -> list[str]:
    """Return a warning if git does not track the site's requirements.txt, which the workflow installs."""
    file = project.config_file.with_name("requirements.txt")
    if ask(file.parent, "ls-files", "--", file.name):
        return []
    remedy = "Commit it." if file.is_file() else "`guidebook init --host HOST` writes one; commit it."
    return [f"The workflow installs from requirements.txt, which this site's repository lacks. {remedy}"]


def workflow_text(name: str, **values: object) -> str:
    """Render a workflow. Its template uses `<< >>` for values, since `{{ }}` is GitHub's own syntax."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "workflows"),
        variable_start_string="<<",
        variable_end_string=">>",
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["quoted"] = partial(json.dumps, ensure_ascii=False)
    return environment.get_template(f"{name}.yml.j2").render(values)
