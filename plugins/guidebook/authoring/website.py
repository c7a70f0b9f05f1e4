"""Find the website that a checkout's guides belong to, and keep a copy of it in the user's cache."""

import os
import re
from pathlib import Path

from msgspec import Struct

from guidebook.config.config_file import CONFIG_NAMES, existing_config
from guidebook.errors import GuidebookError
from guidebook.sources.checkout import Checkout, checkout_of
from guidebook.sources.clone import Clone
from guidebook.sources.forge import is_remote
from guidebook.sources.git import ask, git
from guidebook.sources.source import local_path
from guidebook.support.credentials import without_credentials
from guidebook.support.text import digest, first_of

_FETCHED = "refs/guidebook/site"
_LISTS_PLUGIN = re.compile(rb"""(?m)^[^#\n]*(?<![\w/.-])guidebook["']?\s*(?:[:,\]]|$)""")


class Website(Struct, frozen=True):
    config_file: Path
    # If the site was fetched into the cache: the URL that it came from, and the root of the cached copy.
    url: str = ""
    copy: Path | None = None
    warnings: tuple[str, ...] = ()


def user_cache() -> Path:
    # Imported late, as only two commands need it.
    from platformdirs import user_cache_path

    if own := os.environ.get("GUIDEBOOK_CACHE_DIR"):
        return Path(own).absolute()
    # Older releases of platformdirs read this variable on Linux only.
    shared = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return shared / "guidebook" if shared.is_absolute() else user_cache_path("guidebook", appauthor=False)


def configured_site(folder: Path, *, unless_it_is_one: bool = False) -> str | None:
    """Return the value of `git config guidebook.site`. If the value is a path, make it absolute.

    If `unless_it_is_one` is set and `folder` itself contains a site, ignore a value from git's global or
    system configuration.
    """
    answer = ask(folder, "config", "--null", "--show-scope", "--show-origin", "--get", "guidebook.site")
    scope, origin, site = (*answer.split("\0"), "", "")[:3]
    if not site:
        return None
    checkout = checkout_of(folder)
    root = checkout.root if checkout else folder.resolve()
    if scope in ("global", "system"):
        if unless_it_is_one and _site_in(folder):
            return None
    elif origin.startswith("file:"):
        _refuse_tracked((root / origin.removeprefix("file:")).resolve(), root)
    return site if is_remote(site) else str(local_path(site, root))


def _refuse_tracked(file: Path, root: Path) -> None:
    """Raise an error if `file`, the git config file that sets `guidebook.site`, is tracked by git.

    Git can read a tracked file through `include.path`. Anyone's commit could then choose the site, and that
    site's hooks would run on this machine.
    """
    around = (each for each in (root, *root.parents) if (each / ".git").exists() and each in file.parents)
    if any(Checkout(each).is_tracked(file) for each in around):
        raise GuidebookError(
            f"guidebook.site is set in {file}, which git tracks, and a site's hooks are code; "
            "if you trust that site, set it yourself with `git config guidebook.site SITE`"
        )


def find_website(site: str, cache: Path) -> Website:
    """Return the website that `site` names: a local path, or a git URL that is fetched into the cache.

    A URL may end in `#folder`, to select a folder of the repository.
    """
    if not is_remote(site):
        path = local_path(site, Path.cwd())
        if not path.exists():
            raise GuidebookError(f"the site {without_credentials(site)} is no git URL or folder")
        return Website(path if path.is_file() else _config_below(path, site))
    # Split `URL#folder`. Do not split at a `#` that comes before an `@`, since it is part of a password.
    url, folder = found.groups() if (found := re.fullmatch(r"(.*)#([^@]*)", site)) else (site, "")
    clone = Clone(url, cache / "git")
    copy, warnings = cache / "sites" / digest(clone.name), []
    try:
        _refresh(copy, url, clone)
    except GuidebookError as error:
        if not (copy / ".git").is_dir() or not Checkout(copy).commit_of("HEAD"):
            raise
        warnings.append(f"This is the website as it was last fetched: {error}")
    if not (copy / folder).resolve().is_relative_to(copy.resolve()) or not (copy / folder).is_dir():
        raise GuidebookError(f'{clone.name} has no folder "{folder}"')
    return Website(_config_below((copy / folder).resolve(), clone.name), url, copy.resolve(), tuple(warnings))


def _refresh(copy: Path, url: str, clone: Clone) -> None:
    """Check out the repository's default branch in the folder `copy`.

    The URL's credentials are passed to git only through its environment, and are never stored.
    """
    if "HEAD" not in clone.refs:
        raise GuidebookError(f"{clone.name} has no default branch")
    copy.mkdir(parents=True, exist_ok=True)
    with clone.locked():
        git(copy, "init", "--quiet", "--template=")
        for stale in (copy / ".git").glob("*.lock"):
            stale.unlink()
        if Checkout(copy).commit_of("HEAD") != clone.refs["HEAD"]:
            # Remove the URL that an earlier run stored without credentials. Otherwise git would fetch from
            # that URL, and not from the one with credentials that is passed below.
            ask(copy, "config", "--unset-all", "remote.origin.url")
            config = {"remote.origin.url": url, "core.hooksPath": str(copy / ".git/none"), "gc.auto": "0"}
            flags = ["--quiet", "--depth=1", "--no-tags", "--no-write-fetch-head"]
            try:
                git(copy, "fetch", *flags, "origin", f"+HEAD:{_FETCHED}", config=config)
                git(copy, "checkout", "--quiet", "--force", "--detach", _FETCHED, config=config)
            except GuidebookError as error:
                raise GuidebookError(f"cannot read {clone.name}: {error}") from None
        git(copy, "config", "remote.origin.url", clone.name)
        if (copy / ".gitmodules").exists():
            git(copy, "submodule", "--quiet", "update", "--init", "--recursive")


def _config_below(folder: Path, name: str) -> Path:
    """Return the mkdocs.yml of the site in `folder`, or else of the only site in its subfolders."""
    if own := _site_in(folder):
        return own
    names = ask(folder, "ls-files", "-z", "--", *(f"*/{each}" for each in CONFIG_NAMES)).split("\0")
    inner = sorted({file for each in names if each and (file := _site_in((folder / each).parent))})
    if len(inner) > 1:
        folders = first_of([each.parent.relative_to(folder).as_posix() for each in inner], 6)
        raise GuidebookError(f"{name} has several sites ({folders}); name the folder, in a URL after a #")
    # If no mkdocs.yml names the plugin, use the one in `folder` anyway. It may get the plugin from another
    # file through `INHERIT`.
    if not (found := next(iter(inner), existing_config(folder))):
        raise GuidebookError(f"{name} has no mkdocs.yml")
    return found


def _site_in(folder: Path) -> Path | None:
    file = existing_config(folder)
    is_ours = file and ((folder / "guidebook.lock").exists() or _LISTS_PLUGIN.search(file.read_bytes()))
    return file if is_ours else None
