"""The data types for the targets of links and of former anchors."""

from msgspec import Struct

from guidebook.catalog.model import File, GuidePage, Page
from guidebook.findings import Finding
from guidebook.sources.tree import Tree


class SitePath(Struct, frozen=True):
    """A file that is already in the site, and is not a page."""

    path: str


class Browsed(Struct, frozen=True):
    """Marks a URL that is known to work: a source's file on a host such as GitHub, or a page of this site."""


class Missing(Struct, frozen=True):
    tree: Tree
    path: str
    # Whether the target is an existing folder that cannot be linked to, because the source has no `web_url`.
    is_folder: bool = False
    # Every path at which the target was looked for.
    alternatives: tuple[str, ...] = ()
    # Why the target is not published, if it exists.
    reason: str = ""
    is_own_url: bool = False


# A string is a URL outside the site.
Target = Page | File | SitePath | Browsed | Missing | str


class Destination(Struct, frozen=True):
    target: Page | File | SitePath | str
    # The query and the fragment.
    suffix: str = ""
    # Whether the build has already checked this URL, so that no request to its host is needed.
    is_checked: bool = False
    # If a problem was reported for the link, that finding's `subject`, such as the path that does not exist.
    fault: str = ""


class Linked(Struct, frozen=True):
    """One page's resolved links, in the same order as `Article.links`."""

    destinations: list[Destination]
    findings: list[Finding]
    # The links in the page's front matter, keyed by their URL as written.
    named: dict[str, Destination] = {}

    @property
    def all_destinations(self) -> list[Destination]:
        return [*self.destinations, *self.named.values()] if self.named else self.destinations


def split_url(url: str) -> tuple[str, str, str]:
    """Split a URL into its path, its query with the `?`, and its fragment without the `#`."""
    rest, _, fragment = url.partition("#")
    path, mark, query = rest.partition("?")
    return path, mark + query, fragment


class Place(Struct, frozen=True):
    # A string is a URL outside the site.
    page: Page | str
    anchor: str


class FormerAnchors(Struct, frozen=True):
    """The new locations of the anchors that pages used to have, and the anchors that are lost."""

    places: dict[GuidePage, dict[str, Place]] = {}
    lost: list[tuple[GuidePage, str]] = []
    findings: list[Finding] = []
