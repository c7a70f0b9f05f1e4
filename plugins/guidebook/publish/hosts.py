"""Redirects and headers in the form that the host understands, and the host's limits."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from guidebook.book import Book
from guidebook.catalog.addresses import Addresses
from guidebook.catalog.model import file_of
from guidebook.checks.media import MEDIA_FOLDER
from guidebook.checks.redirects.hops import Redirect, split_target
from guidebook.checks.redirects.imported import PLACEHOLDER
from guidebook.formats.model import ImportedRule
from guidebook.options import Host
from guidebook.publish.urls import encoded, relative
from guidebook.templating import render_template
from guidebook.words import words_for

_CLOUDFLARE_EXACT_RULES = 2000
_CLOUDFLARE_PATTERN_RULES = 100
_CLOUDFLARE_RULE_LENGTH = 1000
_CLOUDFLARE_FILES = 20_000
_CLOUDFLARE_FILE_BYTES = 25 * 1024 * 1024
_NETLIFY_RULES = 10_000
_GITHUB_PAGES_BYTES = 1_000_000_000
_HASHED = re.compile(r"assets/.*\.[0-9a-f]{8}(\.min)?\.(js|css)")


def redirect_files(book: Book, host: Host, warnings: list[str]) -> dict[str, bytes]:
    base = book.project.base_path
    redirects = sorted(_in_this_run(book), key=lambda each: (not each.permanent, each.source))
    # The root always has a file, so that the site opens from any server.
    stubs = [each for each in redirects if host == "static" or each.source == "/"]
    ruled = [each for each in redirects if each.source != "/"]
    rules: list[str] = []
    if host == "netlify":
        rules = [line for each in ruled for line in _netlify_rules(each, base, book)]
        rules += [_imported_rule(rule, base) for rule in book.redirects.patterns]
        rules += _not_found_rules(book, base)
        if len(rules) > _NETLIFY_RULES:
            warnings.append(
                f"there are {len(rules):,} redirect rules, and Netlify advises {_NETLIFY_RULES:,} at most"
            )
    elif host == "cloudflare":
        rules, left_over = _cloudflare_rules(ruled, book.redirects.patterns, base, warnings)
        stubs += left_over
    words = words_for(book.catalog.default.language, book.project.options.words)
    files = {}
    for stub in stubs:
        address = _stub_address(stub.source)
        files[file_of(address)] = render_template(
            "guidebook/redirect.html", href=_href(stub.target, address), words=words
        ).encode()
    return files | (
        {"_redirects": "".join(f"{rule}\n" for rule in rules).encode()} if host != "static" else {}
    )


def headers_file(base: str, names: Iterable[str], is_preview: bool) -> bytes:
    hashed = [f"{MEDIA_FOLDER}/*", *sorted(encoded(name) for name in names if _HASHED.fullmatch(name))]
    blocks = [f"{base}/{path}\n  Cache-Control: public, max-age=31536000, immutable\n" for path in hashed]
    return "".join([*(["/*\n  X-Robots-Tag: noindex\n"] if is_preview else []), *blocks]).encode()


def limit_warnings(host: Host, count: int, size: int, files: dict[str, bytes]) -> Iterator[str]:
    if host == "cloudflare":
        if count > _CLOUDFLARE_FILES:
            yield f"the site has {count:,} files, and Cloudflare Pages takes {_CLOUDFLARE_FILES:,}"
        for name in (name for name, content in files.items() if len(content) > _CLOUDFLARE_FILE_BYTES):
            yield f"{name} is larger than the 25 MiB that Cloudflare Pages takes for one file"
    elif host == "static" and size > _GITHUB_PAGES_BYTES:
        yield f"the site is {size / 1e9:.1f} GB, and GitHub Pages takes 1 GB; lower `versions.keep`"


def _in_this_run(book: Book) -> Iterator[Redirect]:
    """A partial build keeps the redirects into what it builds, and sends its root there too."""
    catalog, built = book.catalog, set(book.pages)
    for redirect in book.redirects.exact.values():
        page = catalog.page_at(split_target(redirect.target)[0])
        if redirect.source != "/" and (not page or page in built):
            yield redirect
    if catalog.page_at("/") not in built:
        front = catalog.default if catalog.default in book.editions else book.editions[0]
        chosen = book.redirects.exact.get("") if front == catalog.default else None
        yield chosen or Redirect("/", f"/{catalog.editions[front].home.address}", permanent=False)


def _stub_address(source: str) -> str:
    path = source.strip("/")
    return path if not path or path.endswith(".html") else f"{path}/"


def _href(target: str, start: str) -> str:
    if "://" in target:
        return target if target.startswith(("https://", "http://")) else ""
    path, suffix = split_target(target)
    return relative(start, path.lstrip("/")) + _url_safe(suffix)


def _target(target: str, base: str) -> str:
    if "://" in target:
        return _url_safe(target)
    path, suffix = split_target(target)
    return base + encoded(path) + _url_safe(suffix)


def _url_safe(text: str) -> str:
    return quote(text, safe="/:?#&=%+*@,;~!")


def _netlify_rules(redirect: Redirect, base: str, book: Book) -> Iterator[str]:
    """Netlify is reported to lower the case of addresses. No rule is forced, so a file always wins."""
    lowered = redirect.source.lower()
    is_free = lowered.strip("/") not in book.redirects.exact and lowered.strip(
        "/"
    ) != redirect.target.lower().strip("/")
    for source in dict.fromkeys(
        [redirect.source, *([lowered] if is_free and not book.catalog.page_at(lowered) else [])]
    ):
        yield f"{base}{encoded(source)} {_target(redirect.target, base)} {301 if redirect.permanent else 302}"


def _imported_rule(rule: ImportedRule, base: str) -> str:
    source, target = (base * path.startswith("/") + _url_safe(path) for path in (rule.source, rule.target))
    return " ".join(filter(None, (source, rule.query, target, rule.status, rule.conditions)))


def _not_found_rules(book: Book, base: str) -> list[str]:
    addresses = Addresses(book.project.options, book.catalog.default, book.project.directory_urls)
    roots = dict.fromkeys(addresses.language_root(edition.language) for edition in book.editions)
    return [f"{base}/{root}* {base}/{root}404.html 404" for root in roots if root]


def _cloudflare_rules(
    redirects: list[Redirect], patterns: list[ImportedRule], base: str, warnings: list[str]
) -> tuple[list[str], list[Redirect]]:
    """The rules, and the redirects that did not fit and become pages."""
    rules: list[str] = []
    left_over = []
    for redirect in redirects:
        # `/x` and `/x/` differ here, and `/x.html` is served as `/x`.
        path = base + encoded(redirect.source).rstrip("/")
        sources = (path, path.removesuffix(".html")) if path.endswith(".html") else (path, f"{path}/")
        lines = [
            f"{source} {_target(redirect.target, base)} {301 if redirect.permanent else 302}"
            for source in sources
        ]
        if (
            len(rules) + len(lines) <= _CLOUDFLARE_EXACT_RULES
            and max(map(len, lines)) <= _CLOUDFLARE_RULE_LENGTH
        ):
            rules += lines
        else:
            left_over.append(redirect)
    usable = [
        _imported_rule(rule, base).removesuffix("!")
        for rule in patterns
        if rule.source.startswith("/")
        and not rule.query
        and not rule.conditions
        and rule.source.count("*") < 2
        if rule.status.startswith("3") or (rule.status.startswith("200") and rule.target.startswith("/"))
    ]
    # Every rule after the first pattern counts as one.
    usable.sort(key=lambda line: bool(PLACEHOLDER.search(line.split()[0])))
    if len(usable) > _CLOUDFLARE_PATTERN_RULES:
        warnings.append(
            f"{len(usable)} rules have patterns, and Cloudflare Pages takes {_CLOUDFLARE_PATTERN_RULES}"
        )
    if any(redirect.permanent for redirect in left_over):
        warnings.append(
            f"Cloudflare Pages takes {_CLOUDFLARE_EXACT_RULES:,} redirect rules, "
            f"so {len(left_over):,} redirects are HTML pages instead"
        )
    return rules + usable[:_CLOUDFLARE_PATTERN_RULES], left_over
