"""Create the manifest, which describes a built site so that a later build can be compared with it."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import (
    Edition,
    File,
    GuidePage,
    Page,
    address_key,
    file_of,
    guide_pages,
    is_unlisted,
)
from guidebook.catalog.navigation import NavItem
from guidebook.checks.reporting import message_of
from guidebook.compose.finding_overlays import FindingOverlays
from guidebook.compose.model import REPORT_ADDRESS
from guidebook.findings import Finding
from guidebook.links.model import SitePath
from guidebook.publish.output import EditionFiles
from guidebook.publish.shared_parts import file_digests, shared_texts
from guidebook.reading.landing_page import has_parts
from guidebook.stored.manifest import FORMAT_VERSION, Fault, Manifest, ManifestPage, NavLine
from guidebook.stored.parts import Table, add_parts, part_key
from guidebook.support.text import digest
from guidebook.translations.pairs import wording_of


def manifest_of(book: Book) -> Manifest:
    catalog = book.catalog
    public = [each for each in book.redirects.exact if not is_unlisted(catalog.page_at(each.target))]
    redirects = {each.source: each.target + each.suffix for each in public if each.permanent}
    secret = [page.address for page in book.pages if is_unlisted(page)]
    secret += [each.source for each in set(book.redirects.exact) - set(public)]
    names = {each: f"{catalog.stored_name(each.version)}/{each.language}" for each in catalog.editions}
    contracts: Table = {}
    for page in guide_pages(book.pages):
        if not is_unlisted(page) and (contract := _contract(book, page)):
            add_parts(contracts, contract)
    return Manifest(
        FORMAT_VERSION,
        sorted(
            (_entry(book, page) for page in book.pages if not is_unlisted(page)),
            key=lambda entry: entry.address,
        ),
        dict(sorted(redirects.items())),
        sorted(map(finding_key, book.findings)),
        moving_version=catalog.development_version,
        not_built=[name for each, name in names.items() if each not in book.editions],
        navigation={names[each]: _navigation(book, each) for each in book.editions},
        temporary_redirects=sorted(each.source for each in public if not each.permanent),
        errors=faults_of(book, [each for each in book.open_findings if each.severity == "error"]),
        base_path=book.project.base_path,
        unlisted=sorted(map(unlisted_key, secret)),
        shared=shared_texts(book),
        files=file_digests(book),
        contracts=contracts,
    )


def with_built_pages(manifest: Manifest, book: Book, editions: list[EditionFiles]) -> Manifest:
    """Return the manifest with the digests of the built pages and files added."""
    built = {name: each for files in reversed(editions) for name, each in files.digests.items()}
    pages = {f"/{page.address}": page for page in book.pages}

    def completed(entry: ManifestPage) -> ManifestPage:
        # No file was built at this address if another plugin moved the page. Leave the entry without digests.
        if not (digests := built.get(file_of(entry.address))):
            return entry
        page = pages[entry.address]
        images = _image_digests(book, page) if page.kind == "guide" else []
        return replace(entry, visible=digests.visible, markup=digest(digests.markup, *images)[:8])

    known = {*map(file_of, [*pages, REPORT_ADDRESS]), *book.project.own.files}
    files = {name: each.visible for name, each in sorted(built.items()) if name not in known}
    unlisted = (built.get(file_of(address)) for address, page in pages.items() if is_unlisted(page))
    if hidden := sorted(each.visible for each in unlisted if each):
        files["(unlisted pages)"] = digest(*hidden)[:8]
    files |= manifest.files or {}
    published = {name for each in editions for name in (*each.shared, *each.sizes)}
    # Combine the files of `docs_dir` that were not published into one manifest entry. A plugin may have
    # removed them, or published them under other names.
    if missing := [files.pop(name) for name in sorted(book.catalog.own_files - published) if name in files]:
        files["(files that plugins replace)"] = digest(*missing)[:8]
    return replace(
        manifest,
        pages=list(map(completed, manifest.pages)),
        files=files,
        frames={name: lines for each in editions for name, lines in each.frames.items()},
    )


def unlisted_key(address: str) -> str:
    """Return a digest of an unlisted page's address, which the public manifest can store safely."""
    return digest("unlisted", address_key(address))[:12]


def faults_of(book: Book, findings: list[Finding]) -> list[Fault]:
    if not findings:
        return []
    overlays = FindingOverlays(book)
    unlisted = {(page.guide.source.name, page.guide.path) for page in book.links if is_unlisted(page)}

    def fault(finding: Finding) -> Fault:
        origin = finding.origin
        if (origin.source, origin.path) in unlisted:
            return Fault(finding.code, "This is on an unlisted page; `guidebook check` shows it.", "", 0)
        url = book.catalog.line_url(origin, finding.editions)
        address, anchor = overlays.place_of(finding)
        return Fault(finding.code, message_of(finding), origin.path, origin.line, url, address, anchor)

    return list(map(fault, findings))


def finding_key(finding: Finding) -> str:
    origin = finding.origin
    parts = (origin.source, origin.path, finding.code, finding.message, finding.state, finding.occurrence)
    return digest(*map(str, parts))[:10]


def _entry(book: Book, page: Page) -> ManifestPage:
    version, folder = book.catalog.stored_version(page), page.id.rpartition("/")[0]
    entry = ManifestPage(f"/{page.address}", version, page.edition.language, page.id, title=folder)
    if page.kind == "listing":
        return entry
    title, original = book.quoted_title(page), book.articles.identity(page)
    original_page = book.catalog.original_of(page) if page.is_translation else page
    original_title = book.written[original_page].text(original.title) if original_page else ""
    verdict = book.translations.verdicts.get(page)
    reference = page.guide.reference if page.guide.language == page.edition.language else None
    return replace(
        entry,
        original_words=verdict.wording if verdict else "",
        behind=tuple(each.key for each in book.translations.behind(page)),
        title=title,
        digest=content_digest(book, page),
        original_title=original_title if original_title != title else "",
        fingerprint=original.fingerprint,
        wordings=(wording_of(page.original), wording_of(page.guide))
        if page.original and page.is_translation
        else (),
        shown_in=page.guide.language if page.guide.language != page.edition.language else "",
        expanded=book.articles.expansion_digest(page.guide),
        fields=reference.signatures if reference and not book.written[page].has_lost_text else None,
        contract=part_key(contract) if (contract := _contract(book, page)) else "",
        wording=page.guide.digests.wording[:12] if page.guide is page.original else "",
        lists_changes=bool(page.guide.compares_with),
        byline=digest(repr(page.guide.post))[:8] if page.guide.post else "",
    )


def _contract(book: Book, page: GuidePage) -> dict[str, Any] | None:
    is_original = page.guide is page.original and page.guide.language == page.edition.language
    return page.guide.contract if is_original and not book.written[page].has_lost_text else None


def _navigation(book: Book, edition: Edition) -> list[NavLine]:
    contents = book.catalog.editions[edition]
    navigation = book.navigations[edition]

    def lines(items: Iterable[NavItem], depth: int) -> Iterator[NavLine]:
        for item in items:
            if item.page:
                is_hidden = item.page.kind == "guide" and item.page.guide.visibility.is_hidden
                description = "" if is_hidden else book.quoted_description(item.page, navigation)
                yield NavLine(depth, item.label, f"/{item.page.address}", description)
            else:
                yield NavLine(depth, item.label, item.url or "")
            yield from lines(item.children or (), depth + 1)

    listed = list(lines(book.written.items(navigation.items, contents.home), 0))
    # Include the descriptions of pages outside the navigation too, since search engines show them.
    addresses = {line.target for line in listed}
    # Skip posts and lists of posts here. A post's description is already covered by `content_digest`.
    apart = contents.blogs.posts.keys() | contents.blogs.lists.keys()
    unlisted = [
        NavLine(1, book.written[page].text(navigation.title(page)), f"/{page.address}", description)
        for page in contents.pages.values()
        if f"/{page.address}" not in addresses
        and page.id not in apart
        and not (page.kind == "guide" and page.guide.visibility.is_hidden)
        and (description := book.quoted_description(page, navigation))
    ]
    return [*listed, NavLine(0, "(not in the navigation)"), *unlisted] if unlisted else listed


def content_digest(book: Book, page: GuidePage) -> str:
    """Digest a page's source and images, not its HTML, so that upgrading a library changes no digest."""
    guide, title = page.guide, book.articles.title(page.guide)
    # Include the front matter of posts and landing pages, since they display it.
    shown = [repr(guide.meta)] if guide.post or has_parts(guide) else []
    return digest(title, guide.digests.body, *guide.includes.values(), *_image_digests(book, page), *shown)[
        :12
    ]


def _image_digests(book: Book, page: GuidePage) -> list[str]:
    targets, digests = (each.target for each in book.links[page].all_destinations), book.media.digests
    return [digests[each] for each in targets if isinstance(each, File | SitePath) and each in digests]
