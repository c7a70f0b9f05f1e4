"""Read and check Guidebook's environment variables."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from guidebook.errors import GuidebookError
from guidebook.support.text import did_you_mean
from guidebook.support.workers import configured_jobs, configured_start_method

LONGEST_TIMEOUT = 1_000_000
# The variable in which `guidebook preview` passes `CommandTask.unmerged_pages` to the plugin, one on a line.
UNMERGED_PAGES = "GUIDEBOOK_UNMERGED_PAGES"


def check_environment(sources: Iterable[str]) -> None:
    """Check Guidebook's environment variables at startup, including those that this run will not use."""
    known = [override_name(source, what) for source in sources for what in ("REPO", "REF", "VERSION")]
    for name in overrides():
        if name not in known:
            raise GuidebookError(f"{name} names no source's REPO or REF{did_you_mean(name, known)}")
        if os.environ[name].startswith("-"):
            raise GuidebookError(f'{name} must not start with "-"')
    for read in (git_timeout, configured_jobs, configured_start_method):
        read()


def overrides() -> list[str]:
    """Return the names of the variables that override a source's repository or ref."""
    return sorted(
        name for name, value in os.environ.items() if value and name.startswith("GUIDEBOOK_SOURCE_")
    )


def override(source: str, what: str) -> str | None:
    return os.environ.get(override_name(source, what)) or None


@contextmanager
def variables_set(values: Mapping[str, str]) -> Iterator[None]:
    """Set environment variables for the duration of a `with` block.

    This is how values reach the plugin and its workers when one of MkDocs' own commands runs the build.
    """
    earlier = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(earlier)


def git_timeout() -> float | None:
    if not (written := os.environ.get("GUIDEBOOK_GIT_TIMEOUT")):
        return None
    try:
        if 0 < (seconds := float(written)) <= LONGEST_TIMEOUT:
            return seconds
    except ValueError:
        pass
    raise GuidebookError(f"GUIDEBOOK_GIT_TIMEOUT must be a number of seconds, up to {LONGEST_TIMEOUT:,}")


def override_name(source: str, what: str) -> str:
    return f"GUIDEBOOK_SOURCE_{re.sub('[^A-Z0-9]', '_', source.upper())}_{what}"
