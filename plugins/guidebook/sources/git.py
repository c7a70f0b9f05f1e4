"""Run git as a subprocess, with prompts turned off and with a timeout."""

import os
import re
import signal
import subprocess
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote

from guidebook.config.environment import git_timeout
from guidebook.errors import GuidebookError
from guidebook.support.credentials import credentials_in, without_credentials
from guidebook.support.text import one_line

ANSWER_SECONDS = 30
TRANSFER_SECONDS = 600
# The first version that reads settings from GIT_CONFIG_COUNT.
OLDEST_GIT = (2, 31)

# Variables to remove from git's environment. Inside a git hook, they point at the user's repository.
_REPOSITORY_VARIABLES = "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR"


class GitFailedError(GuidebookError):
    """Git ran and failed, as opposed to being missing or timing out."""


def git(
    folder: Path,
    *arguments: str,
    config: Mapping[str, str] | None = None,
    stdin: str | bytes = b"",
    seconds: float = TRANSFER_SECONDS,
    index: Path | None = None,
) -> bytes:
    """Run git in a folder and return its output. If `index` is given, git uses that file as its index."""
    seconds = git_timeout() or seconds
    try:
        process = subprocess.Popen(
            ["git", "-C", str(folder), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=_environment(config or {}) | ({"GIT_INDEX_FILE": str(index)} if index else {}),
            # Detach from the terminal, so that ssh cannot prompt for input either.
            start_new_session=True,
        )
    except FileNotFoundError:
        raise GuidebookError("git is not installed, or is not on PATH") from None
    with process:
        try:
            output, errors = process.communicate(stdin.encode() if isinstance(stdin, str) else stdin, seconds)
        except subprocess.TimeoutExpired:
            message = f"git timed out after {seconds:g} seconds; GUIDEBOOK_GIT_TIMEOUT allows more"
            raise GuidebookError(message) from None
        finally:
            if process.poll() is None:
                _kill(process)
    if process.returncode:
        raise GitFailedError(
            _reason(errors.decode(errors="replace"), (config or {}).get("remote.origin.url", ""))
        )
    return output


def ask(folder: Path, *arguments: str) -> str:
    """Run git in a folder and return its output, or "" if git fails or is not installed."""
    try:
        return git(folder, *arguments).decode(errors="replace").strip()
    except GuidebookError:
        return ""


def stored_blobs(run: Callable[..., bytes], ids: set[str]) -> dict[str, bytes]:
    """Return the content of each blob in `ids` that is stored locally, keyed by its id.

    `run` is a function that runs git in the repository to read from.
    """
    output = BytesIO(run("cat-file", "--batch", stdin="\n".join(ids) + "\n"))
    found = {}
    while header := output.readline().split():
        if header[1] == b"blob":
            found[header[0].decode()] = output.read(int(header[2]))
            output.read(1)
    return found


def require_recent_git() -> None:
    found = re.search(r"(\d+)\.(\d+)\S*", git(Path(), "--version").decode(errors="replace"))
    if found and (int(found[1]), int(found[2])) < OLDEST_GIT:
        raise GuidebookError(
            f"this is git {found[0]}, and Guidebook needs {OLDEST_GIT[0]}.{OLDEST_GIT[1]} or later"
        )


def _environment(config: Mapping[str, str]) -> dict[str, str]:
    """Return the environment variables for git, including the settings in `config`.

    Passing settings this way keeps access tokens out of config files and process lists.
    """
    left_out = _REPOSITORY_VARIABLES.split()
    environment = {name: value for name, value in os.environ.items() if name not in left_out}
    environment.update(GIT_TERMINAL_PROMPT="0", GCM_INTERACTIVE="never", SSH_ASKPASS_REQUIRE="never")
    first = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for number, (key, value) in enumerate(config.items(), first):
        environment[f"GIT_CONFIG_KEY_{number}"] = key
        environment[f"GIT_CONFIG_VALUE_{number}"] = value
    environment["GIT_CONFIG_COUNT"] = str(first + len(config))
    return environment


def _kill(process: subprocess.Popen[bytes]) -> None:
    if hasattr(os, "killpg"):
        os.killpg(process.pid, signal.SIGKILL)
    else:
        process.kill()


def _reason(errors: str, url: str) -> str:
    lines = [
        line for line in errors.splitlines() if line.strip() and not line.startswith(("hint:", "warning:"))
    ]
    reason = re.sub(
        r"(?<![\w+])[\w+]+://[^\s'\"]+", lambda found: without_credentials(found[0]), " ".join(lines[:2])
    )
    # Also mask the bare token, since a server's error message can quote it outside a URL.
    if len(secret := credentials_in(url).split(":", 1)[-1]) >= 4:
        reason = reason.replace(secret, "***").replace(unquote(secret), "***")
    reason = reason.replace("fatal: ", "")
    return one_line(reason) or "git failed"
