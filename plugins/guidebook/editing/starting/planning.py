"""Combine the steps of `guidebook init` into one plan."""

import os
import re
import shlex
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path

import yaml

from guidebook.editing.adding.new_source import NewSource, plan_source
from guidebook.editing.config_edits import has_plugin, with_options, written_options
from guidebook.editing.plans import Plan, PlannedSite
from guidebook.editing.starting.existing_files import (
    configured_site_dir,
    free_site_dir,
)
from guidebook.editing.starting.git_settings import with_git_settings
from guidebook.editing.starting.host_setup import (
    default_branch,
    host_files,
    host_options,
    production_branches,
    repository_root,
    site_subfolder,
)
from guidebook.editing.starting.joining import plan_joining
from guidebook.editing.starting.netlify_settings import switched
from guidebook.editing.starting.new_site import Start, Step, plan_new_site
from guidebook.editing.starting.places import flags_checked
from guidebook.editing.starting.requirements import plan_requirements
from guidebook.editing.starting.summary import listed
from guidebook.errors import PasteError, TextError
from guidebook.sources.forge import is_remote
from guidebook.support.text import decode
from guidebook.support.values import mapping


def plan_start(site: PlannedSite, start: Start) -> Plan:
    """Plan a new site, or add the plugin to an existing site. Then plan the files that its host needs."""
    repo, host, exists = start.repo, start.host, site.config_file.exists()
    site_dir = configured_site_dir(site) if exists or not repo else free_site_dir(site.folder)
    step = Step(site, [], [])
    if repo and exists:
        step = _joined(site, repo, start)
    elif repo:
        with flags_checked():
            step, host = plan_new_site(site, repo, start, site_dir)
    site, lines, tasks = step.site, step.lines, step.tasks
    if host:
        step = _with_host(site, host, site_dir, is_configured=bool(repo))
        site, lines, tasks = step.site, [*lines, *step.lines], [*step.tasks, *tasks]
    if host == "netlify" and (site.folder / "netlify.toml").exists():
        step = _with_netlify_switched(site, site_dir, is_asked=bool(start.host))
        site, lines, tasks = step.site, [*lines, *step.lines], [*tasks, *step.tasks]
    lines = [*lines, *listed("Left to do by hand:", list(dict.fromkeys(tasks)), most=None)]
    if repo:
        config = os.path.relpath(site.config_file)
        flag = "" if config == "mkdocs.yml" else f" -f {shlex.quote(config)}"
        lines.append(f"Next, look at the site: mkdocs serve{flag}")
    return Plan(with_git_settings(site, site_dir).files, lines)


def _with_netlify_switched(site: PlannedSite, site_dir: str, *, is_asked: bool) -> Step:
    """Plan the edit of `netlify.toml`.

    `is_asked` says whether the user passed `--host`. If not, the edit is only suggested, because it changes
    what Netlify deploys.
    """
    file = site.folder / "netlify.toml"
    before = file.read_bytes()
    try:
        after = switched(before, site_dir, site_subfolder(site.folder))
    except TextError as error:
        task = f"correct netlify.toml:{error.line}, and run `guidebook init --host netlify`: {error.message}"
        return Step(site, [], [task])
    if after == before:
        return Step(site, [], [])
    if not is_asked:
        return Step(site, [], ["to make netlify.toml build this site, run `guidebook init --host netlify`"])
    diff = list(unified_diff(decode(before).splitlines(), decode(after).splitlines(), n=1, lineterm=""))
    others = set(re.findall(r"""pip3? install\b.*?-r +([^\s"';&]+)""", decode(after))) - {"requirements.txt"}
    tasks = [
        f"netlify.toml also installs {each}: check that its pins suit Guidebook" for each in sorted(others)
    ]
    return Step(
        site.with_files({file: after}), ["Change netlify.toml:", *(f"  {x}" for x in diff[2:])], tasks
    )


def _joined(site: PlannedSite, repo: str, start: Start) -> Step:
    """Plan adding the plugin, and adding the repository as a source unless it is the site itself."""
    step = plan_joining(site, host_options(start.host, site.folder))
    is_itself = not is_remote(repo) and site.config_file.resolve().is_relative_to(Path(repo).resolve())
    if is_itself and not start.path:
        return step
    added = plan_source(step.site, NewSource(repo, start.path, ref=start.ref, web_url=start.web_url))
    return Step(site.with_files(added.files), [*step.lines, *added.lines], step.tasks)


def _with_host(site: PlannedSite, host: str, site_dir: str, *, is_configured: bool) -> Step:
    """Plan the host's files. `is_configured` says whether the plan has the host's options already."""
    folder = site.folder.resolve()
    files = host_files(host, folder, site_dir)
    paths = {name: Path(os.path.normpath(folder / name)) for name in files}
    new = {name: text for name, text in files.items() if not paths[name].exists()}
    step = plan_requirements(site.with_files({paths[name]: text.encode() for name, text in new.items()}))
    kept = [name for name in files if name not in new and name != "netlify.toml"]
    lines = [f"Write {name}." for name in new] + [f"Keep {name}, which exists." for name in kept] + step.lines
    tasks = list(step.tasks)
    python = decode(paths[".python-version"].read_bytes()) if ".python-version" in kept else ""
    if re.match(r"2\.|3\.(\d|10)\b", python):
        tasks.append("raise the version in .python-version to 3.11 or later, which Guidebook needs")
    if "wrangler.toml" in new and (other := next(folder.glob("wrangler.json*"), None)):
        tasks.append(f"merge wrangler.toml into {other.name}, since Wrangler reads only one of them")
    if not default_branch(folder):
        tasks.append("check that `branches` in the workflows is the one that publishes: git names no default")
    if not is_configured and host != "github":
        step = _with_host_options(step.site, host)
        lines, tasks = lines + step.lines, tasks + step.tasks
    elif host == "cloudflare":
        branches = ", ".join(production_branches(folder))
        lines.append(f"Cloudflare's production branch must be in `preview.production_branches`: {branches}.")
    elif host == "github" and site.config_file.exists():
        former = written_options(site.config_file).get("host", "static")
        if former != "static":
            tasks.append(
                f"set `host: static` under `guidebook` in {site.config_file.name}: "
                f"GitHub Pages does not serve the redirects that are written for {former}"
            )
    if (subfolder := site_subfolder(folder)) != ".":
        tasks += [f"check that the steps of {name} run in {subfolder}" for name in kept if name[:3] == "../"]
        if host != "github":
            setting = "base directory" if host == "netlify" else "root directory"
            tasks.append(f"set the {setting} to {subfolder} in {host.capitalize()}'s build settings")
        # Do not edit the netlify.toml at the repository's root, since it may belong to another site. Add a
        # manual task instead.
        if host == "netlify" and (repository_root(folder) / "netlify.toml").exists():
            tasks.append(
                "if the netlify.toml at the repository's root is for this site, move its redirects and "
                f"headers to {subfolder}/netlify.toml, and delete it"
            )
    return Step(step.site, lines, tasks)


def _with_host_options(site: PlannedSite, host: str) -> Step:
    """Add the host's options to an existing mkdocs.yml, or return a manual task if it cannot be edited."""
    file, options = site.config_file, host_options(host, site.folder)
    written = written_options(file) if file.exists() else {}
    if written.get("host") == host:
        return Step(site, [], [])
    if "production_branches" in mapping(written.get("preview")):
        options.pop("preview", None)
    settings = yaml.safe_dump(options, default_flow_style=True, width=200).strip()[1:-1]
    where = f"`{settings}` under `guidebook` in {file.name}"
    if file.exists() and has_plugin(file):
        with suppress(PasteError):
            edited = with_options(file, site.content(file), options)
            return Step(site.with_files({file: edited}), [f"Set {where}."], [])
    return Step(site, [], [f"set {where}"])
