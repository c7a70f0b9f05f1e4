"""Redirects and headers in the form that the host understands, and the host's limits."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.addresses import addresses_of
from guidebook.catalog.imported_rules import PLACEHOLDER
from guidebook.catalog.model import address_key, file_of
from guidebook.compose.urls import encoded, relative
from guidebook.config.config_file import option_origin
from guidebook.config.options import Host
from guidebook.findings import Finding
from guidebook.links.media import MEDIA_FOLDER
from guidebook.links.redirects.host_rules import CLOUDFLARE_RULE_LENGTH
from guidebook.links.redirects.table import Redirect, split_target
from guidebook.reading.model import ImportedRule
from guidebook.support.languages import words_for
from guidebook.support.templating import render_template

_CLOUDFLARE_EXACT_RULES = 2000
_CLOUDFLARE_FILES = 20_000
_CLOUDFLARE_FILE_BYTES = 25 * 1024 * 1024
_NETLIFY_RULES = 10_000
_GITHUB_PAGES_BYTES = 1_000_000_000
_HASHED = re.compile(r"assets/.*\.[0-9a-f]{8}(\.min)?\.(js|css)")
_FOR_A_YEAR = "Cache-Control: public, max-age=31536000, immutable"


def redirect_files(book: Book, host: Host) -> tuple[dict[str, bytes], list[Finding]]:
    """Return `_redirects` and the redirect pages, and findings if there are too many rules."""
    excess: list[str] = []
    base = book.project.base_path
    # Order the redirects: Guidebook's own first, and then those from sources' `_redirects` files, in the
    # order in which they are written there.
    positions = {rule.origin: number for number, (_, rule) in enumerate(book.catalog.rules, 1)}

    def position(rule: Redirect | ImportedRule) -> int:
        return positions.get(rule.origin, 0) if rule.origin and rule.status else 0

    redirects = sorted(_in_this_run(book), key=lambda each: (position(each), not each.permanent, each.source))
    # The root always gets a redirect page, so that the site opens on any server.
    stubs = [each for each in redirects if host == "static" or each.source == "/"]
    ruled = [each for each in redirects if each.source != "/"]
    rules: list[str] = []
    if host == "netlify":
        lines = [(position(each), line) for each in ruled for line in _netlify_rules(each, base, book)]
        lines += [(position(rule), _imported_rule(rule, base)) for rule in book.redirects.patterns]
        rules = [line for _, line in sorted(lines, key=lambda each: each[0])]
        rules += _not_found_rules(book, base)
        if len(rules) > _NETLIFY_RULES:
            excess.append(
                f"there are {len(rules):,} redirect rules, and Netlify advises {_NETLIFY_RULES:,} at most"
            )
    elif host == "cloudflare":
        # Cloudflare limits the number of rules, and redirects beyond the limit become HTML redirect pages.
        # Sort Guidebook's temporary redirects last, so that they are the first to become pages. An example is
        # the redirect from an address that names the default version.
        ruled.sort(key=lambda each: not each.permanent and not each.status)
        rules, left_over = _cloudflare_rules(ruled, book.redirects.patterns, base, excess)
        stubs += left_over
    words = words_for(book.catalog.default.language, book.project.options.words)
    files = {}
    for stub in stubs:
        if href := _href(stub):
            files[file_of(stub.source)] = render_template(
                "guidebook/redirect.html", href=href, words=words
            ).encode()
    if host != "static":
        files["_redirects"] = "".join(f"{rule}\n" for rule in rules).encode()
    return files, [_limit(book, message, "rules") for message in excess]


def _limit(book: Book, message: str, subject: str) -> Finding:
    return Finding("host-limit", message, option_origin(book.project.config_file, ("host",)), subject=subject)


def limit_findings(
    book: Book, host: Host, count: int, size: int, files: dict[str, bytes]
) -> Iterator[Finding]:
    if host == "cloudflare":
        if count > _CLOUDFLARE_FILES:
            message = f"the site has {count:,} files, and Cloudflare Pages takes {_CLOUDFLARE_FILES:,}"
            yield _limit(book, message, "files")
        for name in (name for name, content in files.items() if len(content) > _CLOUDFLARE_FILE_BYTES):
            yield _limit(
                book, f"{name} is larger than the 25 MiB that Cloudflare Pages takes for one file", name
            )
    elif host == "static" and size > _GITHUB_PAGES_BYTES:
        message = f"the site is {size / 1e9:.1f} GB, and GitHub Pages takes 1 GB; lower `versions.keep`"
        yield _limit(book, message, "size")


def _in_this_run(book: Book) -> Iterator[Redirect]:
    """Yield the redirects, except those to pages that this run does not build.

    If no built page is at `/`, also yield a redirect from `/` to a built home page.
    """
    catalog, built = book.catalog, set(book.pages)
    for redirect in book.redirects.exact:
        page = catalog.page_at(redirect.target)
        if redirect.source != "/" and (not page or page in built):
            yield redirect
    if catalog.page_at("/") not in built:
        front = catalog.default if catalog.default in book.editions else book.editions[0]
        chosen = book.redirects.by_key.get("") if front == catalog.default else None
        yield chosen or Redirect("/", f"/{catalog.editions[front].home.address}", permanent=False)


def _href(redirect: Redirect) -> str | None:
    """Return the target's URL, or None for an unsafe scheme such as `javascript://`."""
    if "://" in redirect.target:
        return (
            redirect.target + redirect.suffix if redirect.target.startswith(("https://", "http://")) else None
        )
    return relative(file_of(redirect.source), redirect.target.lstrip("/")) + _url_safe(redirect.suffix)


def _rule(source: str, redirect: Redirect, base: str) -> str:
    target = _url_safe(redirect.target) if "://" in redirect.target else base + encoded(redirect.target)
    status = redirect.status or (301 if redirect.permanent else 302)
    return f"{base}{source} {target}{_url_safe(redirect.suffix)} {status}"


def _url_safe(text: str) -> str:
    return quote(text, safe="/:?#&=%+*@,;~!")


def _netlify_rules(redirect: Redirect, base: str, book: Book) -> Iterator[str]:
    """Yield Netlify's rule for a redirect, and a second rule for the old address in lower case.

    The second is needed because Netlify may lower-case an address. It omits the `!` that forces a redirect,
    so it does not apply if a file exists at that address.
    """
    lowered = redirect.source.lower()
    key = address_key(lowered)
    yield _rule(encoded(redirect.source), redirect, base)
    is_taken = key in book.redirects.by_key or book.catalog.page_at(key)
    if not is_taken and lowered != redirect.source and key != address_key(redirect.target.lower()):
        yield _rule(encoded(lowered), redirect, base).removesuffix("!")


def _imported_rule(rule: ImportedRule, base: str) -> str:
    base = "" if rule.is_from_domain_root else base
    source, target = (
        (base if path.startswith("/") else "") + _url_safe(path) for path in (rule.source, rule.target)
    )
    return " ".join(filter(None, (source, rule.query, target, rule.status, rule.conditions)))


def _not_found_rules(book: Book, base: str) -> list[str]:
    addresses = addresses_of(book.project, book.catalog)
    roots = dict.fromkeys(addresses.language_root(edition.language) for edition in book.editions)
    return [f"{base}/{root}* {base}/{root}404.html 404" for root in roots if root]


def _cloudflare_rules(
    redirects: list[Redirect], patterns: list[ImportedRule], base: str, excess: list[str]
) -> tuple[list[str], list[Redirect]]:
    """Return Cloudflare's rules, and the redirects that must become pages instead."""
    rules: dict[str, str] = {}
    as_pages, overflow = [], []
    for redirect in redirects:
        served = replace(
            redirect, target=_as_cloudflare_serves(redirect.target), status=redirect.status.removesuffix("!")
        )
        lines = {source: _rule(source, served, base) for source in _cloudflare_sources(served)}
        is_writable = "://" not in redirect.target or redirect.target.startswith("https://")
        is_too_long = any(len(line) > CLOUDFLARE_RULE_LENGTH for line in lines.values())
        # Use a redirect page where a rule cannot work. For example, Cloudflare would read `:` or `*` in the
        # old address as a wildcard.
        if not is_writable or is_too_long or PLACEHOLDER.search(redirect.source):
            as_pages.append(redirect)
        elif len(rules) + len(lines) > _CLOUDFLARE_EXACT_RULES:
            overflow.append(redirect)
        else:
            rules |= lines
    if any(redirect.permanent for redirect in overflow):
        excess.append(
            f"Cloudflare Pages takes {_CLOUDFLARE_EXACT_RULES:,} redirect rules, "
            f"so {len(overflow):,} redirects are HTML pages instead"
        )
    imported = []
    for rule in patterns:
        path, suffix = split_target(rule.target)
        served_rule = replace(
            rule, target=_as_cloudflare_serves(path) + suffix, status=rule.status.removesuffix("!")
        )
        imported.append(_imported_rule(served_rule, base))
    return [*rules.values(), *imported], as_pages + overflow


def _as_cloudflare_serves(path: str) -> str:
    """Return the address as Cloudflare serves it: `/x/` for `/x/index.html`, and `/x` for `/x.html`."""
    return path if "://" in path else re.sub(r"(?<=/)index(\.html)?$|\.html$", "", path)


def _cloudflare_sources(redirect: Redirect) -> list[str]:
    """Return every spelling of a redirect's source path.

    Cloudflare matches literally, so `/x` and `/x/` need separate rules, as do `(` and `%28`.
    """
    key = f"/{address_key(redirect.source)}"
    paths = [redirect.source, key, *([f"{key}/"] if file_of(redirect.source).endswith("/index.html") else [])]
    spellings = (
        spelling
        for path in paths
        if path != redirect.target
        for spelling in (encoded(path), quote(path, safe="/+!$&'(),:;=@[]"))
    )
    return list(dict.fromkeys(spellings))


def own_headers(book: Book, names: Iterable[str], is_preview: bool) -> str:
    """Return the `_headers` rules that let browsers cache assets with a content hash in their names.

    For a preview, also return a rule that keeps the site out of search engines.
    """
    authored = {*book.catalog.static, *book.catalog.own_files}
    paths = sorted(encoded(name) for name in names if _HASHED.fullmatch(name) and name not in authored)
    if not any(name.startswith(f"{MEDIA_FOLDER}/") for name in authored):
        paths.insert(0, f"{MEDIA_FOLDER}/*")
    blocks = [f"{book.project.base_path}/{path}\n  {_FOR_A_YEAR}\n" for path in paths]
    return ("/*\n  X-Robots-Tag: noindex\n" if is_preview else "") + "".join(blocks)


def merge_headers(texts: Iterable[str]) -> str:
    """Merge several `_headers` files, so that each path has one block of headers.

    If a path had several blocks, Cloudflare would use only the last one.
    """
    blocks: dict[str, dict[str, None]] = {}
    for text in texts:
        headers: dict[str, None] = {}
        for line in map(str.strip, text.splitlines()):
            if line.startswith(("/", "https://", "http://")):
                headers = blocks.setdefault(line, {})
            elif line and not line.startswith("#"):
                headers[line] = None
    return "".join(f"{path}\n" + "".join(f"  {each}\n" for each in lines) for path, lines in blocks.items())
