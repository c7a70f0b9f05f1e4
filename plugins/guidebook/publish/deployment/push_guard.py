"""Make a forced push fail if the branch has moved since it was fetched, as `--force-with-lease` would.

MkDocs runs the push itself, so the check is a `pre-push` hook that only this process's git sees.
"""

import os
from pathlib import Path
from shlex import quote

from guidebook.publish.deployment.branch import Branch
from guidebook.sources.git import git

# Each line of the hook's input ends with the commit that the remote has, or with zeros if it has none.
_HOOK = """\
#!/bin/sh
refs=$(cat)
case "${{refs##* }}" in
    "" | {expected}) ;;
    *) echo {message} >&2; exit 1 ;;
esac
export GIT_CONFIG_COUNT={count}
if [ -x {own_hook} ]; then printf '%s\\n' "$refs" | {own_hook} "$@"; fi
"""


def guard_push(branch: Branch, folder: Path) -> dict[str, str]:
    """Write the hook into a new folder, and return the environment that makes git run it."""
    count = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    own_hook = git(branch.checkout, "rev-parse", "--path-format=absolute", "--git-path", "hooks/pre-push")
    message = f"guidebook: nothing is deployed: somebody pushed to {branch.name} just now; deploy again"
    script = _HOOK.format(
        expected=branch.remote_tip or "0" * 40 + "*",
        message=quote(message),
        count=count,
        own_hook=quote(os.fsdecode(own_hook).strip()),
    )
    folder.mkdir(parents=True)
    (folder / "pre-push").write_bytes(os.fsencode(script))
    (folder / "pre-push").chmod(0o755)
    return {
        "GIT_CONFIG_COUNT": str(count + 1),
        f"GIT_CONFIG_KEY_{count}": "core.hooksPath",
        f"GIT_CONFIG_VALUE_{count}": str(folder),
    }
