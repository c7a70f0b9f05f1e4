"""Look up a source's refs and commits. If a local checkout lacks some, ask its `origin` remote."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from guidebook.errors import GuidebookError
from guidebook.sources.clone import Clone
from guidebook.sources.forge import is_remote
from guidebook.sources.git import ask
from guidebook.sources.releases import short_name


class Repository:
    def __init__(self, place: str | Path, clones: Path, pinned_refs: Collection[str] = ()) -> None:
        self._clone = Clone(str(place), clones)
        self.name = self._clone.name
        self._checkout = place if isinstance(place, Path) and (place / ".git").exists() else None
        self._clones = clones
        self._pinned_refs = pinned_refs

    @property
    def own_refs(self) -> dict[str, str]:
        return self._clone.refs

    @cached_property
    def refs(self) -> dict[str, str]:
        """Return all of the repository's refs.

        If the checkout is incomplete, add the refs of `origin`, so that an unfetched branch does not look
        deleted.
        """
        names = set(map(short_name, self.own_refs))
        lacks_some = any(short_name(ref) not in names for ref in self._pinned_refs if ref.startswith("refs/"))
        if not self._is_partial and not (lacks_some and self._origin):
            return self.own_refs
        if not self._origin:
            raise self._incomplete("it has no `origin`")
        try:
            theirs = self._origin.refs
        except GuidebookError as error:
            raise self._incomplete(str(error)) from None
        # Name the remote's branches `refs/remotes/origin/*`, as a full checkout would.
        fetched = {
            ref.replace("refs/heads/", "refs/remotes/origin/", 1): each for ref, each in theirs.items()
        }
        return fetched | self.own_refs

    def full_id(self, short: str) -> str | None:
        """Return the id of the commit that starts with these digits, or None if there is none."""
        if self._checkout and (commit := ask(self._checkout, "rev-parse", "--verify", f"{short}^{{commit}}")):
            return commit
        commits = (self._origin or self._clone).commits_starting_with(short)
        if len(commits) > 1:
            raise GuidebookError(f'several commits of {self.name} start with "{short}"; give more digits')
        return commits[0] if commits else None

    def clone_with(self, commit: str) -> Clone:
        if not self._checkout or self._clone.has_fetched(commit):
            return self._clone
        if ask(self._checkout, "cat-file", "-t", commit):
            return self._clone
        if self._origin:
            try:
                self._origin.listing(commit)
            except GuidebookError as error:
                raise self._incomplete(str(error)) from None
        elif self._is_partial:
            raise self._incomplete("it has no `origin`")
        return self._origin or self._clone

    @cached_property
    def _is_partial(self) -> bool:
        if not self._checkout:
            return False
        branches = ask(self._checkout, "config", "--get-all", "remote.origin.fetch") or "*"
        return (
            "*" not in branches
            or ask(self._checkout, "rev-parse", "--is-shallow-repository") == "true"
            or ask(self._checkout, "config", "remote.origin.tagOpt") == "--no-tags"
        )

    @cached_property
    def _origin(self) -> Clone | None:
        if not self._checkout or not (url := ask(self._checkout, "config", "remote.origin.url")):
            return None
        return Clone(url if is_remote(url) else str(self._checkout / url), self._clones)

    def _incomplete(self, cause: str) -> GuidebookError:
        return GuidebookError(
            f"the checkout {self.name} may lack branches, tags or commits, and {cause}; "
            "fetch them all, as `fetch-depth: 0` does in GitHub Actions"
        )
