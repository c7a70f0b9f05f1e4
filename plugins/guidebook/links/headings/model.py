"""What became of the anchors that pages no longer have."""

from msgspec import Struct

from guidebook.catalog.model import GuidePage, Page
from guidebook.findings import Finding


class Place(Struct, frozen=True):
    # A string is a URL outside the site.
    page: Page | str
    anchor: str


class FormerAnchors(Struct, frozen=True):
    places: dict[GuidePage, dict[str, Place]] = {}
    lost: list[tuple[GuidePage, str]] = []
    findings: list[Finding] = []
