"""Add Guidebook to an existing MkDocs site, without changing anything else about the site."""

import os
from pathlib import Path
from typing import Any

from guidebook.catalog.formats import OWN_FORMAT
from guidebook.editing.config_edits import has_plugin, with_options
from guidebook.editing.plans import PlannedSite
from guidebook.editing.starting.new_site import Step
from guidebook.editing.starting.summary import account
from guidebook.errors import GuidebookError, TextError
from guidebook.sources.checkout import checkout_of
from guidebook.sources.git import ask
from guidebook.sources.releases import release_ref, usual_pattern
from guidebook.support.data import load_json
from guidebook.support.values import listed_names, mapping, nested, sequence, text_of

_KEPT_RELEASES = 5


def plan_joining(site: PlannedSite, for_host: dict[str, Any]) -> Step:
    """Plan the plugin's entry in the configuration, the lock file and the baseline."""
    file = site.config_file
    settings = site.read_settings(file)
    if has_plugin(file):
        raise GuidebookError(
            f"{file} lists Guidebook, and init overwrites nothing; `guidebook add` adds a source"
        )
    versions, tasks = _mike_options(file, settings)
    if "mkdocstrings" in listed_names(settings.get("plugins")):
        tasks.append("make CI install the package that mkdocstrings reads")
        if versions:
            tasks.append("note that mkdocstrings shows the installed package's API in every version")
    options = {"plain_docs_dir": True} | versions | for_host
    site = site.with_files({file: with_options(file, site.content(file), options)})
    book = site.book()
    site = site.with_lock_of(book).accepting_all(book)
    summary = f"Add the plugin to {file.name}, and write guidebook.lock and guidebook.baseline."
    return Step(site, [summary, f"Found {book.extent}.", *account(book, {})], tasks)


def _mike_options(config_file: Path, settings: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Return the options that replace mike, the MkDocs versioning tool, and any tasks left to the user.

    The options build the versions that mike has deployed from the repository's tags or branches.
    """
    checkout = checkout_of(config_file.parent)
    version = mapping(mapping(settings.get("extra")).get("version"))
    if version.get("provider") != "mike":
        return {}, []
    refs = ask(config_file.parent, "for-each-ref", "--format=%(refname)").split()
    deployed = _deployed_versions(config_file.parent, str(settings.get("remote_branch") or "gh-pages"))
    if checkout and not deployed and not _runs_mike(checkout.root):
        return {}, [
            "if mike publishes this site, fetch its branch and set `versions`: nothing here runs mike"
        ]
    if not checkout or not (pattern := usual_pattern(refs, deployed)):
        return {}, ["fetch the tags or branches of mike's versions and set `versions`: none was found"]
    docs_dir = (config_file.parent / str(settings.get("docs_dir") or "docs")).resolve()
    if sum(bool(release_ref("{version}", name, refs)) for name in deployed) * 2 > len(deployed):
        pattern = "{version}"
    source = {
        "repo": Path(os.path.relpath(checkout.root, config_file.parent.resolve())).as_posix(),
        "format": OWN_FORMAT.name,
        "path": Path(os.path.relpath(docs_dir, checkout.root)).as_posix(),
        "release_ref": pattern,
        "trusted": True,
    }
    options = {
        "sources": {"docs": source},
        "url": "{version}/{language}/{page}",
        "prefix_default_version": True,
    }
    tasks = ["publish with `mkdocs gh-deploy` in the place of `mike deploy`: one build has all versions"]
    if not deployed:
        versions = {"from": "docs", "keep": _KEPT_RELEASES, "current": "dev", "default": "newest"}
        tasks.append("check `versions` against mike's names: its branch with versions.json was not found")
        return options | {"versions": versions | {"aliases": {"latest": "newest"}}}, tasks
    releases = [name for name in deployed if name[:1].isdigit() or name[1:2].isdigit()]
    current = next((name for name in deployed if name not in releases), None)
    tagged = [name for name in releases if release_ref(pattern, name, refs)]
    names = [name for name in deployed if name == current or name in tagged]
    left_out = (name for name in deployed if name not in names)
    tasks += [f"mike's version {name} has no branch or tag, and is left out" for name in left_out]
    aliases = {alias: name for name in names for alias in map(str, sequence(deployed[name].get("aliases")))}
    wanted = next(iter(sequence(version.get("default"))), "latest")
    hidden = [name for name in names if nested(deployed[name], "properties", "hidden")]
    titles = {
        name: title for name in names if (title := text_of(deployed[name].get("title")) or name) != name
    }
    candidates = (wanted, *sorted(releases, key=hidden.__contains__))
    default = aliases.get(wanted) or next((name for name in candidates if name in names), None)
    versions = {"names": names, "current": current or "dev", "default": default, "aliases": aliases}
    versions |= {"titles": titles, "hidden": hidden}
    tasks.append("add each new release to `versions.names`, and move its `aliases`")
    return options | {"versions": {key: value for key, value in versions.items() if value}}, tasks


def _runs_mike(root: Path) -> bool:
    """Whether any file in the repository installs or runs mike.

    `provider: mike` in mkdocs.yml does not prove that, since the setting is often copied from another site.
    """
    pattern = (
        r"""mike (deploy|set-default)|install.* mike|^[-\t "']*mike([^a-z ]| *[=<>~]|$)|["']mike[^a-z ]"""
    )
    return bool(ask(root, "grep", "-lIE", pattern, "--", ":!*.md"))


def _deployed_versions(folder: Path, branch: str) -> dict[str, dict[str, Any]]:
    """Return the entry of each version that mike has deployed, by its name."""
    texts = (ask(folder, "show", f"{ref}:versions.json") for ref in (f"origin/{branch}", branch))
    try:
        listed = map(mapping, sequence(load_json(next(filter(None, texts), "[]"))))
    except TextError as error:
        raise GuidebookError(f"{branch}:versions.json:{error.line}: {error.message}") from None
    return {str(each.get("version")): each for each in listed}
