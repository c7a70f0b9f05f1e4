"""Turn a repository's location into source options, and open the repository before a site uses it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from guidebook.config.options import parse_options
from guidebook.config.project import Project
from guidebook.editing.starting.existing_files import is_own_checkout
from guidebook.errors import GuidebookError, OptionError
from guidebook.sources.forge import is_remote
from guidebook.sources.source import Source
from guidebook.support.cache import Cache, cache_folder
from guidebook.support.credentials import without_credentials


@contextmanager
def flags_checked() -> Iterator[None]:
    """Report an invalid option as an error in the command-line flag that set it."""
    try:
        yield
    except OptionError as error:
        raise GuidebookError(f"{str(error.where[-1]).replace('_', '-')}: {error.message}") from None


def place_of(repo: str, folder: Path, given: dict[str, str | None]) -> dict[str, Any]:
    place: dict[str, Any] = {"repo": repo if is_remote(repo) else _from_folder(repo, folder)}
    place |= {key: value for key, value in given.items() if value}
    return place | ({"trusted": True} if not is_remote(repo) and is_own_checkout(Path(repo)) else {})


def _from_folder(repo: str, folder: Path) -> str:
    path = Path(os.path.expanduser(repo))  # noqa: PTH111
    if not path.exists():
        raise GuidebookError(f"{without_credentials(repo)} does not exist")
    stays_absolute = path.is_absolute() and not folder.resolve().is_relative_to(path.resolve())
    return str(path) if stays_absolute else Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()


def open_source(place: dict[str, Any], path: str | None, folder: Path) -> Source:
    """Open a repository that is not yet a source of any site."""
    options = parse_options({"sources": {"guides": place | {"path": path or ""}}})
    project = Project(
        options=options,
        name="",
        config_file=folder / "mkdocs.yml",
        cache=Cache(cache_folder(folder)),
        languages=("en",),
        # Use the cache folder as a placeholder for both. A source skips the files in these two folders, and
        # the defaults, `docs` and `site`, may be where the repository keeps its guides.
        docs_dir=cache_folder(folder),
        site_dir=cache_folder(folder),
    )
    return Source("guides", options.sources["guides"], project, ())
