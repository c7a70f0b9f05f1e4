"""Build and parse the URLs of a repository's web interface, such as GitHub's or GitLab's."""

import re
from hashlib import sha256
from urllib.parse import quote, unquote

from msgspec import Struct
from msgspec.structs import replace

from guidebook.support.credentials import without_credentials

_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git|git\+ssh)://(?:[^/]*@)?(?P<host>[^/:]+)(?P<port>:\d+)?/"
    r"|(?:[^/@:]+@)?(?P<scp_host>[^/:@\\]{2,}):(?!//))"
    r"/?(?P<path>[^?#]+?)(?:\.git)?/*(?:[?#].*)?"
)


RAW_HOST = "raw.githubusercontent.com"
_GITEA_HOSTS = ("gitea", "codeberg", "forgejo")


class Forge(Struct, frozen=True):
    web_url: str
    ref: str
    is_branch: bool = True
    # Other refs that links may use for the same files.
    other_refs: tuple[str, ...] = ()
    # The path from the repository's root to the source's root, with a trailing slash, such as `website/`.
    subfolder: str = ""
    kind: str = "auto"

    def link(self, view: str, path: str) -> str:
        """Return the forge's URL for a path. `view` is blob, tree, raw or edit."""
        if view == "edit" and not self.is_branch:
            view = "blob"
        kind = self._kind
        rest = f"{quote(self.ref)}/{quote(self.subfolder + path)}".rstrip("/")
        if kind == "gitea":
            ref_kind = (
                "branch" if self.is_branch else "commit" if re.fullmatch("[0-9a-f]{40,}", self.ref) else "tag"
            )
            section = "_edit" if view == "edit" else f"{'raw' if view == 'raw' else 'src'}/{ref_kind}"
            return f"{self.web_url}/{section}/{rest}"
        if kind == "bitbucket":
            query = "?mode=edit" if view == "edit" else ""
            return f"{self.web_url}/{'raw' if view == 'raw' else 'src'}/{rest}{query}"
        return f"{self.web_url}{'/-' if kind == 'gitlab' else ''}/{view}/{rest}"

    def raw_host_link(self, path: str) -> str:
        """Return a file's URL on the host from which GitHub serves raw files."""
        repository = self.web_url.partition("github.com/")[2]
        return f"https://{RAW_HOST}/{repository}/{quote(self.ref)}/{quote(self.subfolder + path)}"

    def line_link(self, path: str, line: int, commit: str) -> str:
        """Return the URL of a line in a file. Use `commit` if given, since a branch's lines can shift."""
        file = (replace(self, ref=commit, is_branch=False) if commit else self).link("blob", path)
        view = {"gitea": "?display=source#L", "bitbucket": "#lines-"}.get(self._kind, "?plain=1#L")
        return f"{file}{view}{line}"

    def commit_link(self, commit: str) -> str:
        section = {"gitlab": "-/commit", "bitbucket": "commits"}.get(self._kind, "commit")
        return f"{self.web_url}/{section}/{commit}"

    def compare_link(self, old: str, new: str, path: str = "") -> str:
        """Return the URL of the diff between two commits. On GitHub it opens at `path`."""
        if self._kind == "bitbucket":
            return f"{self.web_url}/branches/compare/{new}%0D{old}"
        anchor = f"#diff-{sha256(path.encode()).hexdigest()}" if path and self._kind == "github" else ""
        return (
            f"{self.web_url}{'/-' if self._kind == 'gitlab' else ''}/compare/{old[:12]}...{new[:12]}{anchor}"
        )

    @property
    def _kind(self) -> str:
        return kind_of(self.web_url) if self.kind == "auto" else self.kind

    def path_of(self, url: str) -> str | None:
        """Return the file path in a blob, tree or raw URL of this repository and ref, or else None.

        The URL must have no query or fragment.
        """
        repository = self.web_url.partition("://")[2].lower()
        raw = repository.replace("github.com/", f"{RAW_HOST}/", 1)
        rest = url.partition("://")[2].removeprefix("www.")
        if raw != repository and rest.lower().startswith(f"{raw}/"):
            rest = rest[len(raw) + 1 :]
        elif rest.lower().startswith(repository) and (
            view := re.match(r"(/-)?/(blob|tree|raw|src)/((branch|tag|commit)/)?", rest[len(repository) :])
        ):
            rest = rest[len(repository) + view.end() :]
        else:
            return None
        rest = re.sub(r"^refs/(heads|tags)/", "", unquote(rest))
        for ref in (self.ref, *self.other_refs):
            if f"{rest}/".startswith(start := f"{ref}/{self.subfolder}"):
                return rest[len(start) :].rstrip("/")
        return None


def repository_key(url: str) -> str:
    """Return a key that all URLs of one repository share, such as `github.com/owner/name`."""
    address = url.partition("://")[2].lower().removeprefix("www.")
    address = address.replace(RAW_HOST, "github.com", 1)
    return "/".join(re.split(r"/(?:-|blob|tree|raw|src)/", f"{address}/")[0].strip("/").split("/")[:3])


def kind_of(web_url: str) -> str:
    host = web_url.split("/")[2]
    names = (("gitlab", "gitlab"), ("bitbucket", "bitbucket"), *((name, "gitea") for name in _GITEA_HOSTS))
    return next((kind for name, kind in names if name in host), "github")


def is_remote(repo: str) -> bool:
    return "://" in repo or "::" in repo or bool(_REMOTE.fullmatch(repo))


def web_url_of(repo: str) -> str | None:
    match = _REMOTE.fullmatch(without_credentials(repo))
    if not match:
        return None
    path = quote(match["path"], safe="/%~")
    if match["scheme"] in ("http", "https"):
        return f"{match['scheme']}://{match['host']}{match['port'] or ''}/{path}"
    return f"https://{match['host'] or match['scp_host']}/{path}"
