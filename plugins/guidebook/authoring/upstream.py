"""How a checkout relates to a source's repository: by its remotes, and by the commits that they share."""

import math
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

from guidebook.errors import GuidebookError
from guidebook.sources.checkout import Checkout
from guidebook.sources.clone import Clone
from guidebook.sources.forge import is_remote, web_url_of
from guidebook.sources.git import ask
from guidebook.sources.releases import find_ref, short_name
from guidebook.sources.source import local_path
from guidebook.support.credentials import without_credentials


def address_of(repo: str, base: Path = Path()) -> str:
    """Normalise a repository's URL or path, so that its HTTPS and SSH forms, for example, are equal."""
    if repo.startswith("file://") or not is_remote(repo):
        path = local_path(unquote(urlsplit(repo).path) if is_remote(repo) else repo, base)
        return str(path.parent if path.name == ".git" else path)
    url = web_url_of(repo) or without_credentials(repo)
    return url.partition("://")[2].lower().removeprefix("www.") or url


def remotes_of(checkout: Checkout) -> dict[str, set[str]]:
    """Map each remote's name to its normalised URLs, both before and after git applies `insteadOf`."""
    remotes = defaultdict(set)
    for line in ask(checkout.root, "config", "--get-regexp", r"^remote\..*\.url$").splitlines():
        key, _, url = line.partition(" ")
        name = key.removeprefix("remote.").removesuffix(".url")
        for each in filter(None, (url, ask(checkout.root, "remote", "get-url", "--", name))):
            remotes[name].add(address_of(each, checkout.root))
    return remotes


class Upstream:
    """A source's repository, given by a URL or a folder, with methods that compare it with one checkout."""

    def __init__(self, place: str, checkout: Checkout, clones: Path, web_url: str | None) -> None:
        self.address = address_of(place)
        self.addresses = {self.address, address_of(web_url or place)}
        self.is_the_checkout = self.address == str(checkout.root)
        self._checkout = checkout
        self._clone = Clone(place, clones)

    @cached_property
    def remotes(self) -> list[str]:
        """Return the names of the checkout's remotes that point to this repository."""
        return [name for name, addresses in remotes_of(self._checkout).items() if addresses & self.addresses]

    def default_branch(self) -> str:
        """Return the name of the default branch, or "HEAD" if it is unknown."""
        if self.is_the_checkout:
            # The repository is the checkout itself, so its HEAD is only the branch that the author is working
            # on. Use origin's default branch instead, or else `main` or `master`.
            usual = (self._default_of("origin"), "main", "master")
            return next((each for each in usual if each and self.known_base(each, "")), "HEAD")
        if known := next(filter(None, map(self._default_of, self.remotes)), None):
            return known
        with suppress(GuidebookError):
            return short_name(self._clone.refs.get("default", "HEAD"))
        return "HEAD"

    def shares_history(self, branch: str) -> bool:
        return bool(self._fetched_base(branch or "HEAD"))

    def base(self, branch: str, pinned: str) -> str:
        """Return the merge base of the checkout and a branch of this repository, or "" if there is none."""
        if self.is_the_checkout:
            return self.known_base(branch, pinned)
        if tips := self._present([f"refs/remotes/{remote}/{branch}" for remote in self.remotes]):
            return self._merge_base([*tips, *self._present([pinned])])
        # No remote tracks this branch, so the checkout may be a fork, whose own `branch` may contain the
        # author's commits. Prefer the history that is fetched from the source's repository.
        return self._fetched_base(branch) or self.known_base(branch, pinned)

    def known_base(self, branch: str, pinned: str) -> str:
        """Return the merge base with a branch, using only the checkout's own refs and fetching nothing."""
        tracked = ask(self._checkout.root, "for-each-ref", "--format=%(refname)", f"refs/remotes/*/{branch}")
        return self._merge_base([*(tracked.split() or self._present([branch])), *self._present([pinned])])

    def commits_since(self, base: str) -> float:
        if not base:
            return math.inf
        return int(ask(self._checkout.root, "rev-list", "--count", *self._heads, f"^{base}") or 0)

    @cached_property
    def _heads(self) -> list[str]:
        return self._checkout.heads()

    def _default_of(self, remote: str) -> str:
        start = f"refs/remotes/{remote}/"
        return ask(self._checkout.root, "symbolic-ref", f"{start}HEAD").removeprefix(start)

    def _present(self, refs: list[str]) -> list[str]:
        return [commit for each in refs if each and (commit := self._checkout.commit_of(each))]

    def _merge_base(self, tips: list[str]) -> str:
        bases = [ask(self._checkout.root, "merge-base", head, *tips) for head in self._heads if tips]
        # During a merge there are two heads, each with a merge base. Use the more recent base.
        return min(bases, key=self.commits_since) if bases[1:] else "".join(bases)

    def _fetched_base(self, branch: str) -> str:
        """Find the merge base from the repository's own history, which is fetched into the cache."""
        try:
            if not (ref := find_ref(branch, self._clone.refs)):
                return ""
            tip = self._clone.refs[ref]
            if self._present([tip]):
                return self._merge_base([tip])
            self._clone.listing(tip)
            self._clone.deepen(tip)
            theirs = set(self._clone.local("rev-list", tip).decode().split())
        except GuidebookError:
            # Treat this as no shared history, since an author may lack access to some of the site's sources.
            return ""
        ours = ask(self._checkout.root, "rev-list", "--topo-order", *self._heads).split()
        return next((commit for commit in ours if commit in theirs), "")
