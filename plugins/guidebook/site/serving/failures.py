"""Describe a failed build in a few lines, which the server shows at the top of each page."""

import logging
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path

from mkdocs.exceptions import MkDocsException

from guidebook.site.logs import copied_logs

log = logging.getLogger("mkdocs.plugins.guidebook")


def failure_of(build: Callable[[], None], hook_files: Iterable[Path]) -> list[str]:
    """Run a build. If it fails, log why and return the lines to show."""
    with copied_logs() as logs:
        try:
            build()
        except MkDocsException as error:
            # MkDocs logs the causes, and then raises only "Aborted".
            causes = [text for name, level, text in logs if level >= logging.ERROR and name != log.name]
            log.error(error.message)
            return [*causes, error.message]
        except (Exception, SystemExit) as error:
            log.exception("guidebook: the build has failed")
            return _raised(error, set(map(str, hook_files)))
    return []


def _raised(error: BaseException, hook_files: set[str]) -> list[str]:
    frames = traceback.extract_tb(error.__traceback__)
    in_hooks = [frame for frame in frames if frame.filename in hook_files]
    frame = (in_hooks or frames)[-1]
    lines = [f"{frame.filename}:{frame.lineno}: {type(error).__name__}: {error}"]
    if in_hooks:
        lines.append("MkDocs loads a hook only once, so start the server again if you change it.")
    return lines
