"""Where a repository is browsed, and its addresses without credentials."""

import re
from urllib.parse import quote, unquote

from msgspec import Struct
from msgspec.structs import replace

_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git|git\+ssh)://(?:[^/]*@)?(?P<host>[^/:]+)(?P<port>:\d+)?/"
    r"|(?:[^/@:]+@)?(?P<scp_host>[^/:@\\]{2,}):(?!//))"
    r"/?(?P<path>[^?#]+?)(?:\.git)?/*(?:[?#].*)?"
)


# A password may contain an unescaped `/` or `@`, so match up to the last `@`, unless a host comes first.
_CREDENTIALS = re.compile(
    r"""(?: \s*(?:\w+::)?[\w+.-]+:// (?!git@|/|(?:[\w-]+(?:\.[\w-]+)+|\[[\w:]+\]|localhost)(?::\d+)?/)
        | (?:https?[:/]+)? (?=[^/@\\]{2,}:(?:[^/@]*@|[^/@][^@]*@[\w.-]+[:/])) (?![\w+.-]+://)
        ) (?P<secret>.*)@""",
    re.X | re.S,
)


_GITEA_HOSTS = ("gitea", "codeberg", "forgejo")


class Forge(Struct, frozen=True):
    web_url: str
    ref: str
    is_branch: bool = True
    # Other names by which links refer to these same files.
    other_refs: tuple[str, ...] = ()
    # Where the source's root is in the repository, with a slash at its end.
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
            return (
                f"{self.web_url}/{'raw' if view == 'raw' else 'src'}/{rest}{'?mode=edit' * (view == 'edit')}"
            )
        return f"{self.web_url}{'/-' * (kind == 'gitlab')}/{view}/{rest}"

    def line_link(self, path: str, line: int, commit: str) -> str:
        """Return the URL of a line, at the commit if it is known, since branches move."""
        file = (replace(self, ref=commit, is_branch=False) if commit else self).link("blob", path)
        view = {"gitea": "?display=source#L", "bitbucket": "#lines-"}.get(self._kind, "?plain=1#L")
        return f"{file}{view}{line}"

    @property
    def _kind(self) -> str:
        return kind_of(self.web_url) if self.kind == "auto" else self.kind

    def path_of(self, url: str) -> str | None:
        """Return the path that a blob, tree or raw URL without query or fragment names at this ref."""
        repository = self.web_url.partition("://")[2].lower()
        raw = repository.replace("github.com/", "raw.githubusercontent.com/", 1)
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


def kind_of(web_url: str) -> str:
    """Guess the kind of forge from its host name."""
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


def without_credentials(url: str) -> str:
    """Remove the user, password and query from a URL, even from a malformed one."""
    if found := _CREDENTIALS.match(url):
        url = url[: found.start("secret")] + url[found.end() :]
    return url.partition("?")[0] if "://" in url else url


def credentials_in(url: str) -> str:
    found = _CREDENTIALS.match(url)
    return found["secret"] if found else ""
