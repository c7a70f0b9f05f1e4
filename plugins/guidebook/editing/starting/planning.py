"""The whole plan of `guidebook init`, from its steps."""

import os
from pathlib import Path

import yaml

from guidebook.editing.adding.new_source import NewSource, plan_source
from guidebook.editing.config_edits import written_options
from guidebook.editing.plans import Plan, PlannedSite
from guidebook.editing.starting.existing_files import (
    configured_site_dir,
    free_site_dir,
    git_settings,
    netlify_changes,
)
from guidebook.editing.starting.host_setup import (
    default_branch,
    host_files,
    host_options,
    production_branches,
    site_subfolder,
)
from guidebook.editing.starting.joining import plan_joining
from guidebook.editing.starting.new_site import Start, Step, plan_new_site
from guidebook.editing.starting.places import flags_checked
from guidebook.editing.starting.requirements import plan_requirements
from guidebook.editing.starting.summary import listed
from guidebook.sources.forge import is_remote


def plan_start(site: PlannedSite, start: Start) -> Plan:
    """Plan a new site, or the plugin in a site that exists, and then the files of its host."""
    repo, host, exists = start.repo, start.host, site.config_file.exists()
    site_dir = configured_site_dir(site) if exists or not repo else free_site_dir(site.folder)
    step = Step(site, [], [])
    if repo and exists:
        step = _joined(site, repo, start)
    elif repo:
        with flags_checked():
            step, host = plan_new_site(site, repo, start, site_dir)
    site, lines, tasks = step.site.with_files(git_settings(site.folder, site_dir)), step.lines, step.tasks
    if host:
        step = _with_host(site, host, site_dir, is_configured=bool(repo))
        site, lines, tasks = step.site, [*lines, *step.lines], [*step.tasks, *tasks]
    if repo:
        lines.append(f"Preview it with: mkdocs serve -f {os.path.relpath(site.config_file)}")
    return Plan(site.files, [*lines, *listed("Left to do by hand:", list(dict.fromkeys(tasks)), most=None)])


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
    lines = [
        f"Write {name}." if name in new else f"Keep {name}, which exists." for name in files
    ] + step.lines
    tasks = list(step.tasks)
    if not default_branch(folder):
        tasks.append("check that `branches` in the workflows is the one that publishes: git names no default")
    if not is_configured and host != "github":
        settings = yaml.safe_dump(host_options(host, folder), default_flow_style=True, width=200)
        lines.append(f"Set `{settings.strip()[1:-1]}` under `guidebook` in mkdocs.yml.")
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
        kept = [name for name in files if name.startswith("../") and name not in new]
        tasks += [f"check that the steps of {name} run in {subfolder}" for name in kept]
        if host != "github":
            setting = "base directory" if host == "netlify" else "root directory"
            tasks.append(f"set the {setting} to {subfolder} in {host.capitalize()}'s build settings")
    if "netlify.toml" in files and "netlify.toml" not in new:
        tasks += netlify_changes(folder / "netlify.toml", site_dir)
    return Step(step.site, lines, tasks)
