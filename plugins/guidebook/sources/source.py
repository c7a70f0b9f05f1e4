"""One configured source: resolve the commit of each of its versions, and open that commit's files."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from guidebook.config.environment import override
from guidebook.config.options import SourceOptions
from guidebook.config.project import Project
from guidebook.errors import GuidebookError, OptionError
from guidebook.sources import releases
from guidebook.sources.commit import CommitTree
from guidebook.sources.folder import FolderTree, checkout_forge
from guidebook.sources.forge import Forge, is_remote, web_url_of
from guidebook.sources.repository import Repository
from guidebook.sources.tree import Tree
from guidebook.stored.lock import DEVELOPMENT, Pin
from guidebook.support.credentials import credentials_in, without_credentials
from guidebook.support.text import did_you_mean


class Source:
    def __init__(self, name: str, options: SourceOptions, project: Project, locked: tuple[Pin, ...]) -> None:
        self.name = name
        is_overridden = override(name, "REPO") or override(name, "REF")
        # Ignore `trusted: true` if an environment variable overrides the repository or ref. The override may
        # point to unreviewed content, such as a pull request.
        self.options = replace(options, trusted=False) if is_overridden else options
        # The commit that this run read for each version. `guidebook update` writes these to the lock file.
        self.pins: list[Pin] = []
        self._project = project
        self._repo = without_credentials(options.repo)
        pins: dict[str, Pin] = {}
        for pin in locked:
            is_own = (pin.source, pin.repo, pin.wanted) == (name, self._repo, self._wanted(pin.version))
            has_two = is_own and pins.setdefault(pin.version, pin).commit != pin.commit
            if has_two and not project.task.moving.moves(name, pin.version):
                raise GuidebookError(
                    f'{project.lock_file.name}: the source "{name}" has two pins for one version; '
                    "run `guidebook update`, or delete the older line"
                )
        self._recorded = pins
        self._locked = {version: pin for version, pin in pins.items() if not self._moves(version)}
        # If `repo` names a missing folder and an environment variable overrides it, read all versions from
        # the override. The folder is missing when the site was cloned without the sibling folders it refers
        # to.
        is_absent = (
            override(name, "REPO") and not is_remote(options.repo) and not self._path(options.repo).exists()
        )
        self._place = self._overriding_repo() if is_absent else options.repo
        self._repository = self._open(self._place, [pin.ref for pin in pins.values()])

    def development_tree(self) -> Tree:
        if self._is_overridden(DEVELOPMENT):
            return self._overriding_tree(DEVELOPMENT)
        return self._tree_of(self._place, self._repository, self.options.ref, self._locked.get(DEVELOPMENT))

    def _is_overridden(self, version: str) -> bool:
        is_meant = releases.version_key(
            override(self.name, "VERSION") or DEVELOPMENT
        ) == releases.version_key(version)
        return is_meant and bool(override(self.name, "REPO") or override(self.name, "REF"))

    def _overriding_repo(self) -> str:
        repo = override(self.name, "REPO") or self.options.repo
        is_from_here = override(self.name, "REPO") and not is_remote(repo) and not repo.startswith("~")
        return str(Path.cwd() / repo) if is_from_here else repo

    def _overriding_tree(self, version: str) -> Tree:
        repo, ref = self._overriding_repo(), override(self.name, "REF")
        tree = self._tree_of(repo, self._open(repo), ref, None)
        if tree.forge:
            # The override is usually a pull request. Treat URLs that name the configured branch as links to
            # this tree's files, which is what they will be after the merge.
            pin = self._locked.get(version)
            usual = releases.short_name(pin.ref) if pin else self.options.ref
            if pin and usual and version != DEVELOPMENT and tree.forge.ref in tree.forge.other_refs:
                # A detached checkout has no branch of its own. Link to the release, not the default branch.
                tree.forge = replace(tree.forge, ref=usual, is_branch=releases.is_branch(pin.ref))
            others = (*tree.forge.other_refs, *([usual] if usual else ["main", "master"]))
            tree.forge = replace(tree.forge, other_refs=others)
        return tree

    @property
    def refs(self) -> dict[str, str]:
        return self._repository.refs

    def release_names(self) -> list[str]:
        if isinstance(self.options.release_ref, dict):
            return releases.newest_first(self.options.release_ref)
        is_recorded = bool(self._recorded.keys() - {DEVELOPMENT})
        names = [version for version, pin in self._locked.items() if version != DEVELOPMENT and pin.commit]
        if not is_recorded or self._project.task.moving.may_move(self.name):
            found = releases.versions_in(self.options.release_ref or "", self._repository.refs)
            new = [version for version in found if not is_recorded or self._moves(version)]
            names = [*new, *(version for version in names if version not in new)]
        names = releases.newest_first(names)
        if not names:
            # Record that there are no releases, so that a pinned build does not look again.
            self.pins.append(self._pin("*", "", ""))
        return names

    def release_tree(self, version: str) -> Tree | None:
        pin = self._locked.get(version)
        if not self._wanted(version):
            return None
        if self._is_overridden(version):
            return self._overriding_tree(version)
        if not pin:
            refs = self._repository.refs
            ref = releases.release_ref(self._wanted(version), version, refs)
            if not ref and isinstance(self.options.release_ref, dict):
                hint = did_you_mean(self._wanted(version), map(releases.short_name, refs))
                message = f'{self._repository.name} has no branch or tag "{self._wanted(version)}"{hint}'
                raise OptionError(("sources", self.name, "release_ref"), message)
            pin = self._pin(version, ref or "", refs[ref] if ref else "")
        self.pins.append(pin)
        return self._commit_tree(self._repository, pin) if pin.commit else None

    def _moves(self, version: str) -> bool:
        return self._project.task.moving.moves(self.name, version, is_new=version not in self._recorded)

    def _tree_of(self, repo: str, repository: Repository, wanted: str | None, pin: Pin | None) -> Tree:
        folder = self._local(repo)
        if folder and not wanted and folder.is_dir() and not _is_bare(folder):
            project = self._project
            skipped = (project.site_dir, project.cache.clones.parent)
            forge = checkout_forge(folder, self._web_url())
            return FolderTree(
                self.name,
                self._project.copy_of(folder),
                forge and replace(forge, kind=self.options.forge),
                skipped if project.own.is_source else (*skipped, project.docs_dir),
                project.planned,
            )
        pin = pin or self._pin(DEVELOPMENT, *self._resolve(repository, wanted))
        self.pins.append(pin)
        return self._commit_tree(repository, pin)

    def _resolve(self, repository: Repository, wanted: str | None) -> tuple[str, str]:
        if wanted and re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", wanted):
            return wanted, wanted
        refs = repository.own_refs
        if wanted and not releases.find_ref(wanted, refs):
            refs = repository.refs
        ref = releases.find_ref(wanted, refs) if wanted else _default_branch(refs)
        if not ref and wanted and re.fullmatch("[0-9a-fA-F]{4,64}", wanted):
            # `ref` is an abbreviated commit id. Reuse the full id from the lock file if there is one, since a
            # newer commit could have made the abbreviation ambiguous.
            pin = self._recorded.get(DEVELOPMENT)
            is_known = pin and pin.commit.startswith(wanted.lower())
            if commit := pin.commit if pin and is_known else repository.full_id(wanted.lower()):
                return commit, commit
        if not ref:
            hint = did_you_mean(wanted or "", map(releases.short_name, refs))
            what = f'no branch or tag "{wanted}"{hint}' if wanted else "no default branch; set `ref`"
            raise OptionError(("sources", self.name, "ref"), f"{repository.name} has {what}")
        return ref, refs[ref]

    def _commit_tree(self, repository: Repository, pin: Pin) -> Tree:
        forge = None
        if url := self._web_url() or self._checkout_url():
            name = releases.short_name(pin.ref)
            others = ("HEAD",) if (pin.version, pin.wanted) == (DEVELOPMENT, "") else ()
            ref = pin.commit if name.startswith("refs/") else name
            forge = Forge(url, ref, releases.is_branch(pin.ref), others, kind=self.options.forge)
        tree = CommitTree(self.name, repository.clone_with(pin.commit), pin.commit, forge)
        tree.branch = releases.short_name(pin.ref) if releases.is_branch(pin.ref) else ""
        return tree

    def _pin(self, version: str, ref: str, commit: str) -> Pin:
        return Pin(self.name, version, self._repo, self._wanted(version), ref, commit)

    def _wanted(self, version: str) -> str:
        wanted = self.options.ref if version == DEVELOPMENT else self.options.release_ref
        if isinstance(wanted, dict):
            return {releases.version_key(name): ref for name, ref in wanted.items()}.get(
                releases.version_key(version), ""
            )
        return wanted or ""

    def _web_url(self) -> str | None:
        return web_url_of(self.options.web_url or self.options.repo)

    def _checkout_url(self) -> str | None:
        folder = self._local(self._place)
        forge = checkout_forge(folder, None) if folder and folder.is_dir() else None
        return forge.web_url if forge else None

    def _path(self, repo: str) -> Path:
        return local_path(repo, self._project.task.sources_base or self._project.config_file.parent)

    def _local(self, repo: str) -> Path | None:
        if is_remote(repo):
            return None
        path = self._path(repo)
        if not path.exists():
            fault = f"{without_credentials(repo)} is no URL or folder" if credentials_in(repo) else ""
            raise OptionError(("sources", self.name, "repo"), fault or f"{path} does not exist")
        return path

    def _open(self, repo: str, pinned_refs: Collection[str] = ()) -> Repository:
        return Repository(self._local(repo) or repo, self._project.cache.clones, pinned_refs)


def local_path(repo: str, base: Path) -> Path:
    """Return the real path of a local repository. A relative `repo` is resolved against `base`."""
    # Use `os.path.expanduser`, since `Path.expanduser` raises an error for `~name` if there is no such user.
    return Path(os.path.realpath(base / os.path.expanduser(repo)))  # noqa: PTH111


def _is_bare(folder: Path) -> bool:
    return (folder / "HEAD").is_file() and (folder / "objects").is_dir()


def _default_branch(refs: dict[str, str]) -> str | None:
    if refs.get("default") in refs:
        return refs["default"]
    # A git bundle does not record its default branch, and may have no HEAD, so guess the branch.
    branches = [ref for ref in refs if ref.startswith("refs/heads/")]
    at_head = [ref for ref in branches if refs[ref] == refs.get("HEAD", refs[ref])]
    usual = [ref for ref in ("refs/heads/main", "refs/heads/master") if ref in at_head]
    return next(iter(usual or at_head), "HEAD" if "HEAD" in refs else None)
