"""`guidebook-manifest.json`: a list of pages that is published with each site, for comparing two sites."""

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
    # A digest of the page's source and images. This field and those below are empty for a generated page
    # list.
    digest: str = ""
    # The title and a similarity hash of the page in its original language, for recognising it after a move.
    original_title: str = ""
    fingerprint: str = ""
    # For a translation: (digest of the original, digest of the translation). Both ignore white space.
    wordings: tuple[str, ...] = ()
    # For a translation: `original_words` is a digest of the original that also ignores markup. `behind` has a
    # digest for each outdated section.
    original_words: str = ""
    behind: tuple[str, ...] = ()
    # If the page has no translation and falls back to another language: that language.
    shown_in: str = ""
    # A digest of the text after components (such as shortcodes) and other plugins changed it, if they did.
    expanded: str = ""
    # For a blog post: a digest of its date, tags and authors. Author details can come from another file, so
    # they can change while the post's file does not.
    byline: str = ""
    # For an API reference page: maps each field to (type, default, whether it is required).
    fields: dict[str, tuple[str, str, bool]] | None = None
    # For an API reference page: the key of its schema in `Manifest.contracts`.
    contract: str = ""
    # For a page in the original language: a digest of its text without white space. It shows whether the page
    # differs between two versions.
    wording: str = ""
    # Whether this is the generated "what changed" page of a release.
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
    # The URL of that line on the repository's host, such as GitHub.
    url: str = ""
    # The address of the page on which the preview marks this finding, and the HTML id of that mark.
    address: str = ""
    anchor: str = ""


class Manifest(Struct, frozen=True):
    format: int
    pages: list[ManifestPage] = []
    # From old addresses to new.
    redirects: dict[str, str] = {}
    findings: list[str] = []
    # The development version's label, such as `latest`. Older manifests may lack this field and those below.
    # In the fields below, an edition is written as `version/language`.
    moving_version: str = ""
    not_built: list[str] = []
    navigation: dict[str, list[NavLine]] = {}
    temporary_redirects: list[str] = []
    # The errors that the baseline file does not accept. Only a preview can be published with such errors.
    errors: list[Fault] = []
    # The path prefix of all the site's URLs.
    base_path: str = ""
    # A digest of each unlisted page's address (see `unlisted_key`). The address itself must stay secret.
    unlisted: list[str] = []
    # The text of each setting that all pages show, such as the announcement, by the setting's name.
    shared: dict[str, str] | None = None
    # A digest of each static file, and of the rules for the web host, such as its redirects.
    files: dict[str, str] | None = None
    # The texts and links of the banners, header and footer, keyed by names such as "banner of v1.2/en".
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
