"""Keep the custom domain that is stored only on the `gh-pages` branch."""

from pathlib import Path

from guidebook.errors import GuidebookError
from guidebook.sources.git import ANSWER_SECONDS, ask, git


def deployed_cname(checkout: Path, remote: str, branch: str) -> dict[str, bytes]:
    """Return the CNAME file of the deployed branch, which `mkdocs gh-deploy --force` would drop."""
    ref = f"refs/heads/{branch}"
    try:
        listed = git(checkout, "ls-remote", "--", remote, ref, seconds=ANSWER_SECONDS).split()
        commit = listed[0].decode() if listed else ref
        if listed and not ask(checkout, "cat-file", "-t", commit):
            git(checkout, "fetch", "--quiet", "--no-tags", "--", remote, ref)
    except GuidebookError as error:
        raise GuidebookError(
            f"cannot tell whether {remote}'s {branch} has a custom domain: {error}"
        ) from None
    domain = ask(checkout, "cat-file", "blob", f"{commit}:CNAME")
    return {"CNAME": f"{domain}\n".encode()} if domain else {}
