"""Work out which of a website's sources a checkout corresponds to, and which version of that source."""

import os
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from guidebook.authoring.first_page import file_on_disk
from guidebook.authoring.upstream import Upstream, address_of, remotes_of
from guidebook.authoring.website import Website
from guidebook.catalog.loading.read_cache import ReadCache
from guidebook.catalog.loading.site_sources import read_sources
from guidebook.catalog.loading.version_series import OF_SOURCE
from guidebook.config.environment import override_name
from guidebook.config.project import Project
from guidebook.errors import GuidebookError
from guidebook.reading.model import SourceVersion
from guidebook.sources.checkout import Checkout, Presence, checkout_of
from guidebook.sources.forge import is_remote
from guidebook.sources.git import ask
from guidebook.sources.releases import short_name
from guidebook.sources.source import local_path
from guidebook.sources.tree import join
from guidebook.stored.lock import DEVELOPMENT, Pin, read_lock
from guidebook.support.text import did_you_mean
from guidebook.support.values import grouped


class Role(Struct, frozen=True):
    """A source that the site should read from the checkout, and the version that the checkout represents."""

    source: str
    # The source's root, in the checkout.
    folder: Path
    version: str
    # The value of GUIDEBOOK_EDITIONS that selects this version, such as "current".
    editions: str
    # The source's folder, relative to the checkout's root, and how much of that folder is checked out.
    path: str
    presence: Presence

    @property
    def is_read(self) -> bool:
        """Whether the site reads this source from the checkout.

        A release is read even if its folder does not exist. That release then has no guides.
        """
        return self.presence != "left out" and (self.presence != "absent" or self.version != DEVELOPMENT)

    @property
    def warning(self) -> str:
        """The warning to show when the site does not read this source from the checkout."""
        checkout = "sparse checkout" if self.presence == "left out" else "checkout"
        effect = f'the source "{self.source}" is read as the website has it'
        return f'This {checkout} has no folder "{self.path}", so {effect}.'


class Match(Struct, frozen=True):
    checkout: Checkout
    roles: list[Role]
    # The source's branch or tag, and the checkout's merge base with it ("" if unknown).
    branch: str
    base: str
    # The commit of `branch` that the website publishes ("" if the lock file has none).
    pinned: str
    # The root folder of each other source in the same repository, by the source's name. The website does not
    # publish these sources from `branch`.
    others: dict[str, Path]

    @property
    def editions(self) -> str:
        return ",".join(dict.fromkeys(each.editions for each in self.roles))

    @property
    def is_behind(self) -> bool:
        """Whether the website publishes commits that the checkout's merge base lacks."""
        if not (self.base and self.pinned):
            return False
        return ask(self.checkout.root, "merge-base", self.base, self.pinned) != self.pinned

    @property
    def variables(self) -> dict[str, str]:
        """The environment variables that make the site read its sources from the checkout."""
        return {
            override_name(role.source, what): value
            for role in self.roles
            if role.is_read
            for what, value in (("REPO", str(role.folder)), ("REF", ""), ("VERSION", role.version))
        }

    def __str__(self) -> str:
        return " and ".join(
            f'the source "{each.source}" in {each.version or "its development version"}'
            for each in self.roles
        )


def is_from_checkout(source: SourceVersion, match: Match) -> bool:
    """Whether a source is read from the checkout. A temporary copy of an earlier commit counts too."""
    return any(role.source == source.name for role in match.roles) and bool(file_on_disk(source, ""))


class _Source(Struct, frozen=True):
    name: str
    upstream: Upstream
    # The source's root, relative to the root of its repository.
    subfolder: str
    ref: str
    pins: list[Pin]


class _Branch(Struct, frozen=True):
    source: _Source
    version: str
    name: str
    pinned: str


def recognise(checkout: Checkout, website: Website, project: Project, name: str | None) -> Match:
    """Match the checkout to the site's sources. `name` is the value of `--source`, if it was given."""
    pins = read_lock(project.lock_file).pins
    sources = [_source(each, checkout, website, project, pins) for each in project.options.sources]
    if name and name not in project.options.sources:
        known = project.options.sources
        hint = did_you_mean(name, known) or f"; it has {', '.join(known)}"
        raise GuidebookError(f'--source: the site has no source "{name}"{hint}')
    chosen = [each for each in sources if each.name == name] or _of_one_repository(sources, checkout)
    siblings = [each for each in sources if each.upstream.address == chosen[0].upstream.address]
    branches = [branch for each in siblings for branch in _branches(each, project)]
    nearest = _nearest([each for each in branches if each.source in chosen], checkout)
    roles: dict[str, Role] = {}
    for each in [nearest, *(each for each in branches if each.name == nearest.name)]:
        source = each.source.name
        has_own_versions = project.options.sources[source].versions
        release = f"{source}{OF_SOURCE}{each.version}" if has_own_versions else each.version
        folder = checkout.root / each.source.subfolder
        path = join(each.source.subfolder, project.options.sources[source].path)
        editions = release if each.version else "current"
        roles.setdefault(source, Role(source, folder, each.version, editions, path, checkout.presence(path)))
    base = nearest.source.upstream.base(nearest.name, nearest.pinned)
    others = {each.name: checkout.root / each.subfolder for each in siblings if each.name not in roles}
    return Match(checkout, list(roles.values()), nearest.name, base, nearest.pinned, others)


def _source(
    name: str, checkout: Checkout, website: Website, project: Project, pins: tuple[Pin, ...]
) -> _Source:
    options = project.options.sources[name]
    place, subfolder = options.repo, ""
    if not is_remote(place):
        place, subfolder = _repository_of(local_path(place, project.config_file.parent), website)
    own = [each for each in pins if each.source == name and each.commit]
    upstream = Upstream(place, checkout, project.cache.clones, options.web_url)
    return _Source(name, upstream, subfolder, options.ref or "", own)


def _repository_of(folder: Path, website: Website) -> tuple[str, str]:
    """Return the repository of a source that is a folder, and the folder's path in it."""
    if website.copy and folder.is_relative_to(website.copy):
        return website.url, os.path.relpath(folder, website.copy)
    if website.copy and not folder.exists() and website.url.startswith("file://"):
        # The relative path points outside the cached copy of the site, so resolve it from the original site.
        folder = (Path(address_of(website.url)) / os.path.relpath(folder, website.copy)).resolve()
    around = checkout_of(folder) if folder.is_dir() else None
    return (str(around.root), os.path.relpath(folder, around.root)) if around else (str(folder), "")


def _of_one_repository(sources: list[_Source], checkout: Checkout) -> list[_Source]:
    """Return the sources that come from the checkout's repository.

    Several tests are tried in order, the most reliable and cheapest first. The result comes from the first
    test that matches at least one source.
    """
    origin = remotes_of(checkout).get("origin", set())
    tests: list[Callable[[_Source], object]] = [
        lambda each: each.upstream.is_the_checkout,
        lambda each: each.upstream.addresses & origin,
        lambda each: each.upstream.remotes,
        lambda each: any(checkout.commit_of(pin.commit) for pin in each.pins),
        lambda each: each.upstream.shares_history(each.ref),
    ]
    found = next(filter(None, (list(filter(test, sources)) for test in tests)), [])
    if len(grouped(found, lambda each: each.upstream.address)) == 1:
        return found
    names = ", ".join(each.name for each in found or sources)
    if found:
        raise GuidebookError(f"this checkout can be any of the sources {names}; say which with --source NAME")
    raise GuidebookError(
        f"this checkout shares no remote or history with a source of the site ({names or 'it has none'}); "
        "if it is one of them, say which with --source NAME"
    )


def _branches(source: _Source, project: Project) -> list[_Branch]:
    """Return the git ref of each version of a source, starting with the development version."""
    pins = source.pins
    if not pins and project.options.sources[source.name].release_ref:
        # Without a lock file, the only way to learn which releases the site publishes is to read its sources.
        read = read_sources(project, (), ReadCache()).pins
        pins = [each for each in read if each.source == source.name and each.commit]
    own = next((each for each in pins if (each.version, each.wanted) == (DEVELOPMENT, source.ref)), None)
    name = short_name(own.ref if own else source.ref) or source.upstream.default_branch()
    return [
        _Branch(source, DEVELOPMENT, name, own.commit if own else ""),
        *(
            _Branch(source, each.version, short_name(each.ref), each.commit)
            for each in pins
            if each.version != DEVELOPMENT
        ),
    ]


def _nearest(branches: list[_Branch], checkout: Checkout) -> _Branch:
    """Return the branch whose merge base is the fewest commits behind the checkout.

    In a tie, prefer the checkout's current branch, its upstream branch or the pull request's base.
    """
    current = ask(checkout.root, "symbolic-ref", "--short", "HEAD")
    followed = short_name(ask(checkout.root, "config", f"branch.{current}.merge"))
    named = {current, followed, os.environ.get("GITHUB_BASE_REF")}

    def distance(branch: _Branch) -> tuple[float, bool, bool]:
        upstream, is_release = branch.source.upstream, branch.version != DEVELOPMENT
        # Do not fetch the history of releases, which would be slow. A checkout that is based on a release
        # already contains that release's commits.
        base = (upstream.known_base if is_release else upstream.base)(branch.name, branch.pinned)
        return upstream.commits_since(base), branch.name not in named, is_release

    return min(branches, key=distance) if branches[1:] else branches[0]
