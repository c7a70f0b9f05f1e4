"""Find commands in a release's pages that download from the development branch, not the release."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from urllib.parse import parse_qs, quote

from msgspec.structs import replace

from guidebook.catalog.model import Catalog, GuidePage
from guidebook.findings import Finding, Mend, Origin, Problem
from guidebook.reading.markdown.model import Link
from guidebook.reading.model import Guide, SourceVersion
from guidebook.render.articles import Articles, finding_of, origin_of
from guidebook.sources.forge import RAW_HOST, Forge, repository_key

CODE = "unversioned-url"
# Words by which a page shows that it may mean the development branch on purpose.
_DEVELOPMENT = (
    r"\bdev(?:elopment)? (?:version|build|branch)|nightly|unreleased|unstable|bleeding.edge"
    r"|latest commit|upgrade[^.]{0,40} (?:newest|latest)|\bdo(?: not|n't) (?:run|use|install)\b"
    r"|entwicklungsversion|de desarrollo|de développement|开发版|開発版|開發版|主分支|主干"
)
# A file such as `stable.txt` names the newest release, so it is meant to move.
_POINTER = re.compile(r"(?i)(?:^|/)\.?(?:stable|latest|version)(?:[_-](?:version|release))?(?:\.txt)?$")
# Matches a command up to a URL that it fetches: a downloader, a flag for a file, or a YAML list's dash.
_FETCHES = re.compile(
    r"(?i)^(?!.*\s(?:-d|--data\S*)\s)"
    r".*\b(?:curl|wget|iwr|irm|invoke-\w+|download\w*|kustomize|pip3? install)\b"
    r"""|\s(?:-[fk]|--filename|--values)[\s=\\]+["']?(?:\S+,)?$|^\s*- ["']?$"""
)
# Matches the end of a command: a pipe, a separator, a comment, or the edge of a code span.
_COMMAND_END = re.compile(r"[|;`]|&&|\s#\s")
_RAW = re.compile(r"/raw/|//raw\.|[?&]raw=true")


def unversioned_urls(catalog: Catalog, pages: Iterable[GuidePage], articles: Articles) -> Iterator[Finding]:
    for page in pages:
        mentions = [each for each in articles[page.guide].mentions if CODE not in each.exempt]
        for moving, released in _moving_and_released(catalog, page) if mentions else ():
            for link in mentions:
                if problem := _problem(link, page, moving, released):
                    yield finding_of(problem, page.guide, str(page.edition))


def _moving_and_released(catalog: Catalog, page: GuidePage) -> list[tuple[Forge, SourceVersion]]:
    """Return (development branch, release) for each source that has a git ref for the page's release."""
    if not page.versioned and not page.series:
        return []
    published = {each.name: each.tree.forge for each in catalog.all_sources if each.is_development}
    pairs = {}
    for each in catalog.sources[page.edition.version]:
        is_in_series = (each.name if each.options.versions else "") == page.series
        if (
            (forge := each.tree.forge)
            and is_in_series
            and each.options.release_ref
            and not each.is_development
        ):
            # If the site publishes only releases, the name of the default branch is not known.
            refs = [each.options.ref] if each.options.ref else ["main", "master"]
            moving = published.get(each.name) or replace(forge, ref=refs[0], other_refs=tuple(refs[1:]))
            pairs[each.tree.identity] = replace(moving, other_refs=(*moving.other_refs, "HEAD")), each
    return list(pairs.values())


def _problem(link: Link, page: GuidePage, old: Forge, released: SourceVersion) -> Problem | None:
    is_file = bool(_RAW.search(link.url))
    url = re.split("[?#]", link.url)[0] if is_file else link.url
    path_of = Forge.path_of if is_file else _folder_of
    new = released.tree.forge
    if not new or repository_key(url).removesuffix(".git") != repository_key(old.web_url):
        return None
    if is_file and new.path_of(url) is not None:
        return None
    origin = origin_of(page.guide, link.line, link.include)
    path, place = path_of(old, url), "a branch that moves"
    if not path and url not in page.guide.source.tree.original(origin.path):
        # The URL is not in upstream's file, so one of the site's patches added it. The URL may be pinned to a
        # tag such as v1.1.0, while the release has moved on to v1.1.1.
        other = _other_patch_release(url, new)
        path, place = path_of(other, url) if other else None, "another patch release"
    if not path or not (released.tree.is_file if is_file else released.tree.is_folder)(path):
        return None
    lines = page.guide.source.tree.text(origin.path).split("\n")[: origin.line]
    command = _last_command(lines)
    # To curl, `-k` means "insecure", and not "kustomize".
    if _POINTER.search(path) or (not is_file and re.search(r"\bcurl\b", command)):
        return None
    if url in command and not _FETCHES.search(_COMMAND_END.split(command.partition(url)[0])[-1]):
        return None
    pinned = _pinned(url, path, new) if is_file else _with_ref(url, new.ref)
    # Find where the URL occurs in the line, skipping links and matches that only start a longer URL.
    places = re.finditer(rf"(\]\()?{re.escape(url)}([\w./-]*[\w/-])?", lines[-1])
    occurrences = tuple(number for number, each in enumerate(places) if not any(each.groups()))
    # A new `?` or `&` would need quotes in a shell.
    is_plain = is_file or re.search("[?&]ref=", url)
    is_sure = occurrences and is_plain and not _may_be_meant(page.guide, origin, url, path, old.ref)
    mend = Mend(url, pinned, occurrences, is_for_one_version=True) if is_sure else Mend("", pinned)
    message = f"a release's page fetches {path} from {place}"
    hint = f"; in {released.version}, use {pinned}"
    if page.guide.source.is_own:
        hint = f"{hint}; this file serves every version, so move the page upstream or exempt the command"
        return Problem(CODE, message, link.line, hint, link.include, url)
    return Problem(CODE, message, link.line, hint, link.include, url, mend=mend)


def _last_command(lines: list[str]) -> str:
    """Return the last of the lines, joined to those that it continues."""
    earlier = takewhile(lambda line: line.rstrip().endswith(("\\", "^")), reversed(lines[:-1]))
    return " ".join([*reversed(list(earlier)), *lines[-1:]])


def _may_be_meant(guide: Guide, origin: Origin, url: str, path: str, branch: str) -> bool:
    """Whether the author may want the URL at `origin`, which fetches `path`, to name the branch."""
    tree = guide.source.tree
    lines = tree.text(origin.path).split("\n")
    nearby = lines[: origin.line][-5:]
    text = "\n".join([guide.title or "", guide.body, *lines])
    # A script that gets the branch's name as an argument probably downloads more from that branch.
    names_branch = re.search(rf"[\s=]{re.escape(branch)}(?![\w/.-])", nearby[-1].replace(url, ""))
    is_in_diff = re.match(r"[+-][^-\s]|\+ ", nearby[-1]) or any("```diff" in each for each in nearby)
    # Another URL for a file of this name is an alternative from a release, or the file's checksum.
    namesake = rf"https://\S{{1,200}}/{re.escape(posixpath.basename(path))}(?:\.\w+)?(?![\w/-])"
    has_namesake = "?" not in url and set(re.findall(namesake, text)) - {url}
    # A symlink may lead to the development version's file.
    is_symlink = tree.locate(origin.path) != origin.path
    # A checksum that the page gives, or a comparison, is about the file on the branch.
    is_compared = re.search(r"\bsha\d*sum\b|\| *diff\b", text)
    signs = (names_branch, is_in_diff, has_namesake, is_symlink, is_compared)
    return any(signs) or _speaks_of_development(text, branch)


def _pinned(url: str, path: str, forge: Forge) -> str:
    return forge.raw_host_link(path) if RAW_HOST in url else forge.link("raw", path)


def _with_ref(url: str, ref: str) -> str:
    folder, _, query = url.partition("?")
    others = [each for each in query.split("&") if each and not each.startswith(("ref=", "version="))]
    return f"{folder}?{'&'.join([f'ref={quote(ref)}', *others])}"


def _folder_of(forge: Forge, url: str) -> str | None:
    """Return the path in a URL such as `REPOSITORY/config/default?ref=main`, unless it names another ref."""
    start = rf"(?i:{re.escape(forge.web_url)})(?:\.git)?//?{re.escape(forge.subfolder)}"
    found = re.fullmatch(rf"{start}([^?#]*[^?#/])/?(?:\?([^#]*))?", url)
    query = parse_qs(found[2]) if found else {}
    ref = (query.get("ref") or query.get("version") or [forge.ref])[0]
    return found[1] if found and ref in (forge.ref, *forge.other_refs) else None


def _speaks_of_development(text: str, branch: str) -> bool:
    """Whether a page speaks of the development version or its branch, for which a command may be meant."""
    prose = " ".join(re.sub(r"\]\([^)]*\)|\w+://\S*|[*_\[>]", "", text).split())
    named = rf"`?(?:{re.escape(branch)}|HEAD)\b"
    phrases = rf"\b{named}\W{{0,2}}(?:branch|分支)|\bfrom (?:the )?{named}|`{re.escape(branch)}`"
    return bool(re.search(rf"(?i){_DEVELOPMENT}|{phrases}", prose))


def _other_patch_release(url: str, forge: Forge) -> Forge | None:
    """Return the forge at the patch release that a URL names, if that is not the forge's own ref.

    For example, if `forge.ref` is v1.1.1, the URL may point to v1.1.0.
    """
    minor = forge.ref.rpartition(".")[0]
    ref = re.search(rf"[/=]({re.escape(minor)}\.\d+)(/|$)", url) if "." in minor else None
    return replace(forge, ref=ref[1]) if ref and ref[1] != forge.ref else None
