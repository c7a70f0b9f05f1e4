"""What every format's reader yields."""

from typing import Any, Literal

from msgspec import Struct, field

from guidebook.findings import Finding, Origin
from guidebook.options import SourceOptions
from guidebook.sources.tree import Tree

Dialect = Literal["github", "mdx", "hugo", "python"]
# A text by language. The key "" is for all other languages.
Localized = dict[str, str]
# Stands before a link that may name a page by its file name alone, as Hugo's `ref` does.
BY_NAME = "@ref/"


class Request(Struct, frozen=True):
    tree: Tree
    options: SourceOptions
    languages: tuple[str, ...]


class Guide(Struct, frozen=True, kw_only=True, eq=False):
    """One Markdown file."""

    id: str
    language: str
    path: str
    dialect: Dialect
    body: str
    body_digest: str
    # The same for bodies that differ only in white space.
    wording_digest: str
    first_line: int = 1
    meta: dict[str, Any] = {}
    # Other files that the body pulls in, by their paths from its folder.
    includes: dict[str, str] = {}
    # Its address below the edition's, and whether that is a folder's.
    slug: str
    is_index: bool = False
    # An address below the language's that overrides every pattern.
    address: str | None = None
    aliases: tuple[str, ...] = ()
    title: str | None = None
    # The title when neither front matter nor a heading gives one.
    default_title: str
    label: str | None = None
    weight: float | None = None
    listed: bool = True
    # For a translation kept in another folder: where its original is, or would be.
    twin: str | None = None
    # Whether a translation is published even though it has no original.
    standalone: bool = False


class Place(Struct, frozen=True):
    """Where a page stands, if not simply in its folder."""

    chapter: str
    # None leaves it to the page's own weight.
    weight: float | None = None
    # Sorts equal weights; without it the title does.
    order: str = ""
    labels: Localized = {}


class ChapterHint(Struct, frozen=True):
    place: Place
    index: str | None = None
    # For the page that is generated when there is no index.
    slug: str | None = None
    titles: Localized = {}
    descriptions: Localized = {}


class LinkHint(Struct, frozen=True):
    place: Place
    url: str = ""
    # Instead of a URL: a page that also stands elsewhere.
    page: str | None = None


class Outline(Struct, frozen=True):
    chapters: dict[str, ChapterHint] = {}
    places: dict[str, Place] = {}
    links: list[LinkHint] = []
    # Whether pages without a place stay out of the navigation.
    complete: bool = False


class LinkRules(Struct, frozen=True):
    """How the source's authors write links."""

    # Folders that `/path` is looked for in.
    roots: tuple[str, ...] = ("",)
    # Folders whose files are published as they are.
    static: tuple[str, ...] = ()
    # Folders that links may name by a prefix, such as `@site/`.
    prefixes: dict[str, str] = {}
    # The address pattern that upstream serves these pages at, if links use addresses.
    route: str | None = None
    trailing_slash: bool = True
    # Whether a link without an extension is an address first, and a file only then.
    prefers_addresses: bool = False
    # Whether an anchor may differ from its heading's id in punctuation.
    loose_anchors: bool = False


class ImportedRule(Struct, frozen=True):
    """A line of a `_redirects` file."""

    source: str
    target: str
    status: str
    origin: Origin
    query: str = ""
    conditions: str = ""


class Volume(Struct, frozen=True, kw_only=True, eq=False):
    """One source in one version, in all languages."""

    tree: Tree
    options: SourceOptions
    guides: list[Guide]
    # The folders that the guides were read from, the originals' first.
    folders: tuple[str, ...]
    outline_file: str | None = None
    outline: Outline = field(default_factory=Outline)
    links: LinkRules = field(default_factory=LinkRules)
    version_labels: Localized = {}
    redirects: list[ImportedRule] = []
    findings: list[Finding] = []


def localized(texts: Localized, language: str) -> str | None:
    return texts.get(language) or texts.get("")
