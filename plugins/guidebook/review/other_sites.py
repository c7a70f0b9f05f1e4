"""Compare with a site that another generator built, to find which of its addresses would stop working."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from msgspec import Struct

from guidebook.catalog.model import address_key, file_of
from guidebook.compose.urls import encoded
from guidebook.errors import GuidebookError
from guidebook.stored.manifest import Manifest, read_from_site
from guidebook.support.credentials import without_credentials
from guidebook.support.disk import files_below
from guidebook.support.text import decode

_CODE = re.compile(
    r"(?i)\.(m?js|css|xsl|map|wasm|woff2?|[ot]tf|eot|LICENSE\.txt)$|/search-index[\w-]*\.json$"
)
_NO_ADDRESSES = ("_redirects", "_headers", ".gitkeep", ".DS_Store")
_HOPS, _SITEMAPS, _AT_ONCE = 5, 200, 4


class Losses(Struct, frozen=True):
    compared: int
    pages: list[str]
    files: list[str]
    # Scripts, styles, fonts and search indexes, which only the old pages need.
    code: list[str]


def losses(old: str, new: str, manifest: Manifest) -> Losses:
    addresses = sorted(set(_addresses(old, manifest)))
    pages = (each.address for each in manifest.pages)
    known = set(map(address_key, [*pages, *manifest.redirects, *manifest.temporary_redirects]))
    others = [each for each in addresses if address_key(each) not in known]
    answers = (
        partial(_is_served, new) if _is_url(new) else _folder_server(Path(new), known, manifest.base_path)
    )
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        lost = [
            each for each, is_there in zip(others, pool.map(answers, others), strict=True) if not is_there
        ]
    code = [each for each in lost if _CODE.search(each)]
    files = [
        each for each in lost if re.search(r"\.(?!html$)[A-Za-z]\w{1,11}$", each) and not _CODE.search(each)
    ]
    return Losses(len(addresses), sorted({*lost} - {*code, *files}), files, code)


def _addresses(old: str, manifest: Manifest) -> Iterator[str]:
    """Yield the old site's addresses.

    For a folder of HTML, these are its files and its redirects without wildcards. Otherwise they come from
    the site's sitemaps.
    """
    names = (
        [] if _is_url(old) else [name for name, _ in files_below(Path(old)) if not name.startswith(".git/")]
    )
    if any(name.endswith(".html") for name in names):
        yield from (
            f"/{name}".removesuffix("index.html") for name in names if not name.endswith(_NO_ADDRESSES)
        )
        sources = (source for source, _ in _rules(Path(old), manifest.base_path))
        yield from (source for source in sources if not re.search(r"\*|/:", source))
        return
    root, _, first = old.rpartition("/") if old.endswith(".xml") else (old, "", "sitemap.xml")
    base = urlsplit(root).path.rstrip("/") if _is_url(old) else manifest.base_path
    yield from _in_sitemaps(root or ".", [first], base)
    # Also try each language's sitemap, which some generators write without listing it.
    for language in dict.fromkeys(each.language for each in manifest.pages) if root == old else ():
        with suppress(GuidebookError):
            yield from _in_sitemaps(root, [f"{language}/sitemap.xml"], base)


def _in_sitemaps(site: str, names: list[str], base: str) -> Iterator[str]:
    """Yield the addresses that the sitemap files in `names` list.

    If a sitemap index points to further sitemaps, read those from `site` too, whatever host their URLs name.
    """
    for name in names:
        where = f"{without_credentials(site).rstrip('/')}/{name}"
        if not _is_url(site) and not Path(site, name).is_file():
            raise GuidebookError(
                f"{without_credentials(site)} has no page and no {name}; is it a built site?"
            )
        try:
            tree = ElementTree.fromstring(read_from_site(site, name).lstrip())
        except ElementTree.ParseError as error:
            raise GuidebookError(f"{where}:{error.position[0]}: this is no sitemap") from None
        urls = (
            re.sub(r"^\w+://[^/]*|[?#].*", "", (each.text or "").strip())
            for each in tree.iterfind("*/{*}loc")
        )
        paths = [unquote(each).removeprefix(base) or "/" for each in urls]
        if not tree.tag.endswith("sitemapindex"):
            yield from paths
        elif len(names) + len(paths) > _SITEMAPS:
            raise GuidebookError(f"{where} lists more than {_SITEMAPS} sitemaps; give the site's folder")
        else:
            names += (each[1:] for each in paths if each[1:] not in names)


def _folder_server(folder: Path, known: set[str], base: str) -> Callable[[str], bool]:
    """Return a test for whether a host would serve an address from this folder and its `_redirects`."""
    rules = [
        (_pattern(source), target) for source, target in _rules(folder, base) if re.search(r"\*|/:", source)
    ]
    files = {name for name, _ in files_below(folder)}

    def answers(address: str, hops: int = _HOPS) -> bool:
        if "://" in address or address_key(address) in known or {address[1:], file_of(address)} & files:
            return True
        for pattern, target in rules if hops else ():
            if found := pattern.fullmatch(f"/{address.strip('/')}") or pattern.fullmatch(
                f"/{address_key(address)}"
            ):
                return answers(_filled(target, found.groupdict("")), hops - 1)
        return False

    return answers


def _filled(target: str, values: dict[str, str]) -> str:
    return re.sub(r":([A-Za-z]\w*)", lambda name: values.get(name[1], name[0]), target)


def _rules(folder: Path, base: str) -> Iterator[tuple[str, str]]:
    """Yield (source, target) for each `_redirects` rule. Skip conditional rules such as `Country=de`."""
    file = folder / "_redirects"
    for line in decode(file.read_bytes(), strict=False).splitlines() if file.is_file() else ():
        if rule := re.fullmatch(r"\s*(/\S*)\s+((?:/|https?://)[^\s?#]*+)\S*+(?:\s+[23]\d\d!?)?\s*", line):
            yield unquote(rule[1]).removeprefix(base), unquote(rule[2]).removeprefix(base)


def _pattern(source: str) -> re.Pattern[str]:
    start, star, _ = source.partition("*")
    steps = start.rstrip("/").split("/")
    named = (
        f"(?P<{step[1:]}>[^/]+)"
        if re.fullmatch(r":(?!splat$)[A-Za-z]\w*", step, re.A) and steps.count(step) == 1
        else re.escape(step)
        for step in steps
    )
    splat = "(?:/|$)(?P<splat>.*)" if start.endswith("/") else "(?P<splat>.*)"
    return re.compile("/".join(named) + star.replace("*", splat))


def _is_served(site: str, address: str) -> bool:
    from guidebook.support.web import request

    url = site.rstrip("/") + encoded(address)
    status = request("HEAD", url, follows_redirects=False).status_code
    if status >= 400 and status not in (404, 410):
        raise GuidebookError(f"{without_credentials(url)} answered {status}")
    return status < 400


def _is_url(site: str) -> bool:
    return site.startswith(("https://", "http://"))
