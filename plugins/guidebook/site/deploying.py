"""The step between the build and the push of `mkdocs gh-deploy`."""

import atexit
import logging
import os
import shutil
from pathlib import Path
from tempfile import mkdtemp

from mkdocs.config.defaults import MkDocsConfig

from guidebook.config.options import parse_options
from guidebook.errors import GuidebookError
from guidebook.publish.deployment.branch import fetch_branch
from guidebook.publish.deployment.push_guard import guard_push
from guidebook.publish.deployment.staging import stage
from guidebook.sources.git import ask
from guidebook.support.text import counted, first_of, one_line

log = logging.getLogger("mkdocs.plugins.guidebook")


def prepare_deployment(config: MkDocsConfig) -> None:
    """Point `site_dir` at a folder that contains the built site plus the branch's files that must be kept.

    MkDocs replaces the whole branch with that folder.
    """
    if not (git_folder := ask(Path.cwd(), "rev-parse", "--absolute-git-dir")):
        raise GuidebookError("`mkdocs gh-deploy` has to run in a git checkout")
    branch = fetch_branch(Path.cwd(), config.remote_name, config.remote_branch)
    # Use the git folder, since the system's temporary folder may forbid executing the pre-push hook.
    folder = Path(mkdtemp(prefix="guidebook-deploy-", dir=git_folder))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    keep = parse_options(config.plugins["guidebook"].config).keep_deployed
    if kept := stage(Path(config.site_dir), branch, keep, folder / "site"):
        names = one_line(first_of(kept, 5))
        log.info(f"guidebook: keeping {counted(len(kept), 'file')} that others put on {branch.name}: {names}")
    os.environ.update(guard_push(branch, folder / "hooks"))
    config.site_dir = str(folder / "site")
