"""`guidebook-manifest.json`: the list of pages that each site carries, so that two sites can be compared."""

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import msgspec
from msgspec import Meta, Struct

from guidebook.errors import GuidebookError
from guidebook.support.credentials import without_credentials

MANIFEST = "guidebook-manifest.json"
FORMAT_VERSION = 1


class ManifestPage(Struct, frozen=True, omit_defaults=True):
    address: Annotated[str, Meta(pattern="^/")]
    version: str
    language: str
    id: str
    title: str
    # This and the later fields are empty for a generated list of pages.
    digest: str = ""
    # The original's title and fingerprint, which identify a moved page.
    original_title: str = ""
    fingerprint: str = ""
    # For a translation: digests of its original's wording, and of its own.
    wordings: tuple[str, ...] = ()
    # For a translation: a digest of the original's words, and one for each outdated section.
    original_words: str = ""
    behind: tuple[str, ...] = ()
    # The language of its text, if that differs from the edition's.
    shown_in: str = ""
    # A digest of what components and other plugins made of its text, if they changed it.
    expanded: str = ""
    # For a post: a digest of its date, tags and authors, who may be described in another file.
    byline: str = ""
    # For a reference page: each field's type and default, and whether it is required.
    fields: dict[str, tuple[str, str, bool]] | None = None
    # For a reference page: its key in the manifest's `contracts`.
    contract: str = ""
    # For an original: a digest of its text that ignores white space, by which versions are compared.
    wording: str = ""
    # Whether it lists its release's changes.
    lists_changes: bool = False
    # Digests of the built page. `visible` covers text, links and images, and `markup` covers the HTML.
    visible: str = ""
    markup: str = ""

    @property
    def edition(self) -> str:
        return f"{self.version}/{self.language}"

    def has_new_source(self, was: "ManifestPage") -> bool:
        # Compare these digests only if both pages have them, since older manifests lack them.
        optional = ((was.expanded, self.expanded), (was.byline, self.byline))
        return was.digest != self.digest or any(old and new and old != new for old, new in optional)


class NavLine(Struct, frozen=True, array_like=True, omit_defaults=True):
    depth: int
    label: str
    # A page's address, or a URL.
    target: str = ""
    description: str = ""


class Fault(Struct, frozen=True, omit_defaults=True):
    """A finding as a preview's report shows it, with links to the source line and to the page."""

    code: str
    message: str
    path: str
    line: int
    # The URL of that line on its forge.
    url: str = ""
    # The address of the page that shows it, and the id of its overlay there.
    address: str = ""
    anchor: str = ""


class Manifest(Struct, frozen=True):
    format: int
    pages: list[ManifestPage] = []
    # From old addresses to new.
    redirects: dict[str, str] = {}
    findings: list[str] = []
    # This and the later fields may be missing in older manifests. Editions are named `version/language`.
    moving_version: str = ""
    not_built: list[str] = []
    navigation: dict[str, list[NavLine]] = {}
    temporary_redirects: list[str] = []
    # The errors that are not accepted. Only a preview is published with any.
    errors: list[Fault] = []
    # The path prefix of all the site's URLs.
    base_path: str = ""
    # An `unlisted_key` for each unlisted page, whose address the manifest must not give away.
    unlisted: list[str] = []
    # The text of each setting that all pages show, such as the announcement, by the setting's name.
    shared: dict[str, str] | None = None
    # A digest of each static file, and of the rules for the host.
    files: dict[str, str] | None = None
    # The texts and links of the built banners, header and footer, keyed by a name for the part.
    frames: dict[str, list[str]] = {}
    # The schemas that the reference pages document, deduplicated as `stored/parts.py` describes.
    contracts: dict[str, dict[str, Any]] = {}

    def shown_name(self, edition: str) -> str:
        return self.moving_version + edition if edition.startswith("/") else edition


class AbsentFileError(GuidebookError):
    """The site answered, but does not have the file."""


class _Header(Struct):
    format: int


def read_manifest(site: str) -> Manifest:
    content = read_from_site(site, MANIFEST)
    name = f"{without_credentials(site).rstrip('/')}/{MANIFEST}"
    # Some hosts return an HTML page, and not a 404, for a missing file.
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
    """Read one file of a built site, which is a folder or a URL."""
    if not site.startswith(("https://", "http://")):
        path = Path(site, name)
        if ".." in name.split("/") or not path.is_file():
            raise AbsentFileError(
                f"{without_credentials(site)} has no {name}; is it a finished Guidebook build?"
            )
        return path.read_bytes()
    # Imported late: most builds need no HTTP client.
    from guidebook.support.web import request

    url = f"{site.rstrip('/')}/{quote(name, safe='/+')}"
    response = request("GET", url, follows_redirects=True)
    if not response.is_success:
        kind = AbsentFileError if response.status_code in (403, 404, 410) else GuidebookError
        raise kind(f"{without_credentials(url)} answered {response.status_code}")
    return response.content
