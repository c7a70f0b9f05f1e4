"""Decide which files on the deployed branch were written by a build of this site.

Each deployment commits a record of its files. For files older than the first record, the owner is inferred
from git history.
"""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal
from urllib.parse import unquote

import msgspec

from guidebook.errors import GuidebookError
from guidebook.publish.deployment.branch import Branch, Commit
from guidebook.sources.tree import enclosing_folders
from guidebook.stored.manifest import MANIFEST
from guidebook.support.text import digest

Owner = Literal["site", "others", "unknown"]

RECORD = ".guidebook-deployed"
_HEADER = "format-version 1"
_VERSIONS = "versions.json"
# Files that MkDocs builds write. A folder that contains any of them is the root of a MkDocs site.
_MKDOCS_FILES = (MANIFEST, "sitemap.xml.gz", "search/search_index.json")
# Files that every site generator writes. A subfolder that contains both is a separate site.
_SITE_FILES = ("sitemap.xml", "404.html")
_ROOT_FILES = (*_MKDOCS_FILES, "sitemap.xml")
_THEME_FILES = re.compile(
    r"assets/(javascripts|stylesheets)/|assets/images/favicon\.png$|search/|sitemap\.xml$"
)
_CHART_FILES = re.compile(r"(^|/)index\.yaml$|\.tgz(\.prov)?$")
_GENERATOR = re.compile(
    rb'<meta name="?generator"? content="?(mkdocs|properdocs)|<!--\s*MkDocs version', re.I
)
_CANONICAL = re.compile(rb'<link rel="canonical" href="([^"]++)"')
_BY_MKDOCS = re.compile(r"Deployed \w* with (MkDocs|ProperDocs) version: \S+")
_BY_MIKE = re.compile(r"\b(with|and) mike \d")


class _MikeVersion(msgspec.Struct):
    version: str
    aliases: list[str] = []


def record_of(blobs: Mapping[str, str]) -> bytes:
    """Return the content of the `RECORD` file, which lists the files that a build wrote.

    The record is public, so it contains a digest of each path instead of the path itself.
    """
    lines = sorted(f"{_key(path)} {blob[:16]}" for path, blob in blobs.items())
    return "\n".join([_HEADER, *lines, ""]).encode()


def owners(branch: Branch) -> dict[str, Owner]:
    """Return the owner of each file on the branch."""
    recorded = _read_record(branch)
    found: dict[str, Owner] = {
        path: "site"
        for path, entry in branch.files.items()
        if path in (RECORD, ".nojekyll") or recorded.get(_key(path)) == entry.blob[:16]
    }
    writers = branch.writers(since_change_of=RECORD)
    commits = {commit.id: commit for some in writers.values() for commit in some}
    whole = {name for name, commit in commits.items() if _replaced_all(commit)}
    # Some CI jobs copy a chart repository (`index.yaml` and `.tgz` files) into the built site before they
    # deploy it, so never assume that a build wrote those files.
    has_charts = any(posixpath.basename(path) == "index.yaml" for path in branch.files)
    for path, some in writers.items():
        if some and some[0].id in whole and not (has_charts and _CHART_FILES.search(path)):
            found[path] = "site"

    rest = [path for path in branch.files if path not in found]
    pages = branch.read(path for path in rest if path.endswith(".html"))
    built_pages = {path for path, html in pages.items() if _GENERATOR.search(html)}
    # Do not count a page as built if its canonical URL differs from its path, since somebody copied it there.
    # Skip this test if Guidebook built the site, because Guidebook gives some pages another page's canonical
    # URL.
    if MANIFEST not in branch.files:
        built_pages = {path for path in built_pages if not _was_copied(path, pages[path])}
    versions = _mike_folders(branch)
    builds = whole | {name for name, commit in commits.items() if _has_output(commit)}
    # A build at the root also writes the root's indexes. Without them, a commit only added a copy of a site.
    at_root = whole | {name for name, commit in commits.items() if commit.changes.keys() & _ROOT_FILES}
    for path in rest:
        own = {each.id for each in writers.get(path, ())}
        is_recorded = _key(path) in recorded
        if not is_recorded and builds.isdisjoint(own):
            found[path] = "others"
        elif _is_mikes(path, versions) or (
            (is_recorded or own & at_root) and _is_mkdocs_output(path, branch, built_pages)
        ):
            found[path] = "site"
        else:
            found[path] = "unknown"
    return found


def _key(path: str) -> str:
    return digest("deployed", path.encode(errors="replace").decode())[:16]


def _read_record(branch: Branch) -> dict[str, str]:
    if RECORD not in branch.files:
        return {}
    text = branch.read([RECORD]).get(RECORD, b"").decode(errors="replace")
    if text.partition("\n")[0].strip() != _HEADER:
        raise GuidebookError(
            f"{RECORD} on {branch.name} is damaged, or from a newer release; "
            "restore it from the branch's history, or upgrade mkdocs-guidebook"
        )
    return dict(re.findall(r"(?m)^(\w{16}) (\w{16})\b", text))


def _replaced_all(commit: Commit) -> bool:
    """Whether plain `mkdocs gh-deploy` made the commit, so that all its files come from a build."""
    is_mkdocs = _BY_MKDOCS.fullmatch(commit.message) or commit.changes.keys() & _MKDOCS_FILES
    return commit.is_imported and bool(is_mkdocs) and RECORD not in commit.changes


def _has_output(commit: Commit) -> bool:
    """Whether the commit looks like a build's: mike made it, or it wrote a file such as the sitemap."""
    names = (MANIFEST, _VERSIONS, "sitemap.xml", "sitemap.xml.gz", "search_index.json")
    written = (path for path, change in commit.changes.items() if change != "D")
    return bool(_BY_MIKE.search(commit.message)) or any(posixpath.basename(path) in names for path in written)


def _mike_folders(branch: Branch) -> set[str]:
    """Return the names of the versions and aliases that mike has deployed."""
    with suppress(msgspec.DecodeError):
        versions = msgspec.json.decode(branch.read([_VERSIONS]).get(_VERSIONS, b""), type=list[_MikeVersion])
        return {name for each in versions for name in (each.version, *each.aliases) if name}
    return set()


def _is_mikes(path: str, folders: set[str]) -> bool:
    is_in_folder = not folders.isdisjoint(enclosing_folders(path))
    return is_in_folder or (bool(folders) and path in (_VERSIONS, "index.html"))


def _was_copied(path: str, html: bytes) -> bool:
    """Whether a page's canonical URL differs from its path, as when somebody archived a copy by hand."""
    canonical = _CANONICAL.search(html)
    url = unquote(canonical[1].decode(errors="replace")) if canonical else ""
    return bool(url) and not url.removesuffix("index.html").endswith(f"/{path}".removesuffix("index.html"))


def _is_mkdocs_output(path: str, branch: Branch, built_pages: set[str]) -> bool:
    """Whether the path is a page or theme file of the site at the root, and not of a site in a subfolder."""
    for folder in enclosing_folders(path)[1:-1]:
        if all(f"{folder}/{name}" in branch.files for name in _SITE_FILES):
            return False
    has_site = any(name in branch.files for name in _MKDOCS_FILES)
    return has_site and (path in built_pages or path in _MKDOCS_FILES or bool(_THEME_FILES.match(path)))
