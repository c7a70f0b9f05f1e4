"""The list of its pages that each site carries, so that two sites can be compared."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from guidebook.book import Book
from guidebook.catalog.model import Catalog, Edition, GuidePage, Page, address_key, is_unlisted
from guidebook.catalog.navigation import NavItem
from guidebook.checks.reporting import message_of
from guidebook.compose.marks import Marks
from guidebook.compose.urls import encoded
from guidebook.errors import GuidebookError
from guidebook.findings import Finding
from guidebook.formats.model import Guide
from guidebook.formats.parts import has_parts
from guidebook.links.model import File
from guidebook.sources.forge import without_credentials
from guidebook.text import digest
from guidebook.translations.pairs import wording_of

MANIFEST = "guidebook-manifest.json"
FORMAT_VERSION = 1
_SECONDS = 15


class ManifestPage(Struct, frozen=True, omit_defaults=True):
    address: Annotated[str, Meta(pattern="^/")]
    version: str
    language: str
    id: str
    title: str
    # The rest is empty for a generated list of pages, which has no content of its own.
    digest: str = ""
    # Those of the original, by which a moved page is recognised.
    original_title: str = ""
    fingerprint: str = ""
    # For a translation: digests of its original's wording, and of its own.
    wordings: tuple[str, ...] = ()
    # For a translation: a digest of its original's words alone, and one for each section that is behind.
    original_words: str = ""
    behind: tuple[str, ...] = ()
    # The language of its text, where that is not its edition's.
    shown_in: str = ""
    # A digest of what components and other plugins made of its text, if they changed it.
    expanded: str = ""

    @property
    def edition(self) -> str:
        return f"{self.version}/{self.language}"


class NavLine(Struct, frozen=True, array_like=True, omit_defaults=True):
    depth: int
    label: str
    # A page's address, or a URL.
    target: str = ""
    description: str = ""


class Fault(Struct, frozen=True, omit_defaults=True):
    """A finding, as a reviewer needs it."""

    code: str
    message: str
    path: str
    line: int
    # Of that line on its forge.
    url: str = ""
    # The page that shows it, and the id of its mark there.
    address: str = ""
    anchor: str = ""


class Manifest(Struct, frozen=True):
    format: int
    pages: list[ManifestPage] = []
    # From old addresses to new.
    redirects: dict[str, str] = {}
    findings: list[str] = []
    # What follows is missing in the manifests of earlier releases. Editions are named `version/language`.
    moving_version: str = ""
    not_built: list[str] = []
    navigation: dict[str, list[NavLine]] = {}
    temporary_redirects: list[str] = []
    # Those that are not accepted, which only a preview can have.
    errors: list[Fault] = []
    # What stands before every address in the site's URLs.
    base_path: str = ""
    # An `unlisted_key` for each unlisted page, whose address the manifest must not give away.
    unlisted: list[str] = []

    def shown_name(self, edition: str) -> str:
        return self.moving_version + edition if edition.startswith("/") else edition


class AbsentFileError(GuidebookError):
    """A site that answers, but lacks the file."""


class _Header(Struct):
    format: int


def manifest_of(book: Book) -> Manifest:
    catalog = book.catalog
    public = [each for each in book.redirects.exact if not is_unlisted(catalog.page_at(each.target))]
    redirects = {each.source: each.target + each.suffix for each in public if each.permanent}
    secret = [page.address for page in book.pages if is_unlisted(page)]
    secret += [each.source for each in set(book.redirects.exact) - set(public)]
    return Manifest(
        FORMAT_VERSION,
        sorted(
            (_entry(book, page) for page in book.pages if not is_unlisted(page)),
            key=lambda entry: entry.address,
        ),
        dict(sorted(redirects.items())),
        sorted(map(finding_key, book.findings)),
        moving_version=catalog.moving_version,
        not_built=[_stored_name(catalog, each) for each in catalog.editions if each not in book.editions],
        navigation={_stored_name(catalog, each): _navigation(book, each) for each in book.editions},
        temporary_redirects=sorted(each.source for each in public if not each.permanent),
        errors=faults_of(book, [each for each in book.open_findings if each.severity == "error"]),
        base_path=book.project.base_path,
        unlisted=sorted(map(unlisted_key, secret)),
    )


def unlisted_key(address: str) -> str:
    """Return a digest by which only those who know an unlisted address can recognise it."""
    return digest("unlisted", address_key(address))[:12]


def faults_of(book: Book, findings: list[Finding]) -> list[Fault]:
    if not findings:
        return []
    marks = Marks(book)
    unlisted = {(page.guide.source.name, page.guide.path) for page in book.links if is_unlisted(page)}
    return [
        Fault(
            each.code,
            message_of(each),
            each.origin.path,
            each.origin.line,
            book.catalog.line_url(each.origin, each.editions),
            *marks.place_of(each),
        )
        if (each.origin.source, each.origin.path) not in unlisted
        else Fault(each.code, "This is on an unlisted page; `guidebook check` shows it.", "", 0)
        for each in findings
    ]


def finding_key(finding: Finding) -> str:
    origin = finding.origin
    parts = (origin.source, origin.path, finding.code, finding.message, finding.state, finding.occurrence)
    return digest(*map(str, parts))[:10]


def read_manifest(site: str) -> Manifest:
    content = read_from_site(site, MANIFEST)
    name = f"{without_credentials(site).rstrip('/')}/{MANIFEST}"
    # Some hosts answer every address with a page.
    if content.lstrip().startswith(b"<"):
        raise AbsentFileError(f"{name} is no Guidebook manifest, but a page")
    try:
        if (version := msgspec.json.decode(content, type=_Header).format) > FORMAT_VERSION:
            raise GuidebookError(
                f"{name}: format {version} is from a newer release; upgrade mkdocs-guidebook"
            )
        return msgspec.json.decode(content, type=Manifest)
    except (msgspec.DecodeError, RecursionError) as error:
        raise GuidebookError(f"{name} is no Guidebook manifest: {error}") from None


def read_from_site(site: str, name: str) -> bytes:
    """One file of a built site, which is a folder or a URL."""
    if not site.startswith(("https://", "http://")):
        path = Path(site, name)
        if ".." in name.split("/") or not path.is_file():
            raise AbsentFileError(
                f"{without_credentials(site)} has no {name}; is it a finished Guidebook build?"
            )
        return path.read_bytes()
    # Imported late: most builds need no HTTP client.
    import httpx

    from guidebook.web import http_client

    url = f"{site.rstrip('/')}/{encoded(name)}"
    try:
        with http_client(_SECONDS) as client:
            response = client.get(url, follow_redirects=True)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise GuidebookError(
            f"{without_credentials(url)} could not be reached ({type(error).__name__})"
        ) from None
    if not response.is_success:
        kind = AbsentFileError if response.status_code in (403, 404, 410) else GuidebookError
        raise kind(f"{without_credentials(url)} answered {response.status_code}")
    return response.content


def _entry(book: Book, page: Page) -> ManifestPage:
    where = (f"/{page.address}", book.catalog.stored_version(page), page.edition.language, page.id)
    if page.kind == "listing":
        return ManifestPage(*where, title=page.id.rpartition("/")[0])
    title, original = book.articles.title(page.guide), book.articles.likeness(page)
    verdict = book.translations.verdicts.get(page)
    return ManifestPage(
        *where,
        original_words=verdict.wording if verdict else "",
        behind=tuple(each.key for each in book.translations.behind(page)),
        title=title,
        digest=_content_digest(book, page, page.guide, title),
        original_title=original.title if original.title != title else "",
        fingerprint=original.fingerprint,
        wordings=(wording_of(page.original), wording_of(page.guide))
        if page.original and page.is_translation
        else (),
        shown_in=page.guide.language if page.guide.language != page.edition.language else "",
        expanded=book.articles.expansion_digest(page.guide),
    )


def _stored_name(catalog: Catalog, edition: Edition) -> str:
    return f"{catalog.stored_name(edition.version)}/{edition.language}"


def _navigation(book: Book, edition: Edition) -> list[NavLine]:
    contents = book.catalog.editions[edition]
    navigation = book.navigations[edition]

    def lines(items: Iterable[NavItem], depth: int) -> Iterator[NavLine]:
        for item in items:
            if item.page:
                yield NavLine(depth, item.label, f"/{item.page.address}", navigation.description(item.page))
            else:
                yield NavLine(depth, item.label, item.url or "")
            yield from lines(item.children or (), depth + 1)

    listed = list(lines(navigation.items, 0))
    # A description is also read by search engines, so it counts for a page that no menu lists.
    addresses = {line.target for line in listed}
    # A post's counts among its content.
    apart = contents.blogs.posts.keys() | contents.blogs.lists.keys()
    unlisted = [
        NavLine(1, navigation.title(page), f"/{page.address}", description)
        for page in contents.pages.values()
        if f"/{page.address}" not in addresses
        and page.id not in apart
        and not (page.kind == "guide" and page.guide.is_hidden)
        and (description := navigation.description(page))
    ]
    return [*listed, NavLine(0, "(not in the navigation)"), *unlisted] if unlisted else listed


def _content_digest(book: Book, page: GuidePage, guide: Guide, title: str) -> str:
    """Of what the author wrote and of its images, so that upgrading a library changes no page."""
    targets, digests = (each.target for each in book.links[page].all_destinations), book.media.digests
    images = [digests[each] for each in targets if isinstance(each, File) and each in digests]
    # These pages show their front matter.
    shown = [repr(guide.meta)] if guide.post or has_parts(guide) else []
    return digest(title, guide.body_digest, *guide.includes.values(), *images, *shown)[:12]
