"""The catalog's data types."""

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from guidebook.catalog.loading.version_series import OF_SOURCE, VersionSeries
from guidebook.findings import Finding, Mend, Origin, version_of
from guidebook.reading.model import Guide, ImportedRule, LinkHint, Localized, Place, SourceVersion
from guidebook.reading.posts import Blog, FeedKind, Post, Term
from guidebook.reading.withholding import Withholding
from guidebook.sources.releases import version_key
from guidebook.sources.tree import Tree, join
from guidebook.stored.lock import DEVELOPMENT


class Edition(Struct, frozen=True):
    version: str
    language: str

    def __str__(self) -> str:
        return f"{self.version}/{self.language}"


class _Page(Struct, frozen=True, kw_only=True, eq=False):
    id: str
    # The edition that publishes the page. Other versions list an unversioned page without publishing it.
    edition: Edition
    # From the site's root, without a leading slash and not percent-encoded: `docs/queue/`.
    address: str
    # A second address for a page of the default version, which includes the version's name. For example,
    # `docs/v1.2/queue/` for `docs/queue/`.
    named_address: str | None
    # None for a page that is not in the navigation, or that is a chapter's index.
    place: Place | None = None
    # Whether each version of the site has its own copy. Otherwise all of them list the same one.
    versioned: bool
    # The name of the page's source, if that source has its own list of versions. Otherwise empty.
    series: str = ""

    @property
    def file(self) -> str:
        return file_of(self.address)


class GuidePage(_Page, frozen=True, kw_only=True, eq=False):
    """A guide at its address in one edition."""

    kind: Literal["guide"] = "guide"
    guide: Guide
    # The guide in the default language. None for a page that exists in one other language only.
    original: Guide | None

    def finding(
        self, code: str, message: str, line: int = 1, *, subject: str = "", mend: Mend | None = None
    ) -> Finding:
        """Return a finding at a line of the guide's body."""
        if not isinstance(line, int) or not isinstance(mend, Mend | None):
            raise TypeError("`line` must be a number, and `mend` a `Mend`")
        if line < 1:
            raise ValueError("`line` counts from 1")
        origin = self.guide.origin(line + self.guide.first_line - 1)
        # In a converted file, the text to replace may be on another line than in its Markdown.
        if mend and mend.old not in "".join(
            self.guide.source.tree.text(origin.path).split("\n")[origin.line - 1 : origin.line]
        ):
            mend = Mend("", mend.new)
        return Finding(code, message, origin, editions=(str(self.edition),), subject=subject, mend=mend)

    @property
    def is_translation(self) -> bool:
        return self.original is not None and self.guide.language != self.original.language


class Listing(_Page, frozen=True, kw_only=True, eq=False):
    """A generated page that lists others: a chapter's pages, or a blog's posts."""

    kind: Literal["listing"] = "listing"


Page = GuidePage | Listing


class Chapter(Struct, frozen=True):
    id: str
    place: Place
    index: str | None = None
    slug: str | None = None
    titles: Localized = {}
    descriptions: Localized = {}


def lineage(chapters: Mapping[str, Chapter], name: str) -> tuple[str, ...]:
    """Return the ids of the chapters from the top level down to this one."""
    return (*lineage(chapters, chapters[name].place.chapter), name) if name else ()


class PostList(Struct, frozen=True, kw_only=True, eq=False):
    """The contents of one list page of a blog. It refers to posts and other pages by their page ids."""

    # "front" is the blog's main page, and "term" is the page of one tag, folder or author. These two show
    # excerpts of the posts, and can be paginated.
    kind: Literal["front", "term", "archive", "tags", "authors"]
    blog: Blog
    title: str
    description: str = ""
    posts: list[str] = []
    # Each tag or author, with its number of posts.
    terms: list[tuple[Term, int]] = []
    # The ids of all pages of a paginated list, and this page's number.
    pages: list[str] = []
    number: int = 1


class Feed(Struct, frozen=True):
    kind: FeedKind
    blog: Blog
    # The page id of the post list that this feed covers, such as the blog's main page or a tag's page.
    page: str
    posts: list[str]


class Blogs(Struct, frozen=True):
    """All blogs in one language."""

    # The language's root address.
    root: str = ""
    # The posts by page id, newest first. Their authors and tags are in this language.
    posts: dict[str, Post] = {}
    lists: dict[str, PostList] = {}
    # The id of each list's first page, by the list's address relative to `root`.
    list_at: dict[str, str] = {}
    # The feeds, by their paths in the site.
    feeds: dict[str, Feed] = {}


class File(Struct, frozen=True):
    """A source's file that is copied into the site."""

    tree: Tree
    path: str


class Contents(Struct, frozen=True, kw_only=True, eq=False):
    """One edition's part of the catalog."""

    edition: Edition
    pages: dict[str, Page]
    # The pages that other plugins removed. They are not in `pages`, except for a blog's list pages.
    removed: dict[str, Page]
    chapters: dict[str, Chapter]
    links: list[LinkHint]
    # For each page that a chapter's `pages` option matches: the index of the matching pattern in that list.
    # Pages are sorted by this index.
    ranks: dict[str, int]
    home: Page
    # The standalone page at the language's root if there is one, or else `home`.
    front: Page
    blogs: Blogs
    # The folder for per-edition files, such as the search index.
    root: str

    def index_of(self, chapter: str) -> Page:
        """Return a chapter's index page. If it has none, use the closest parent chapter that has one."""
        while not (index := self.chapters[chapter].index):
            chapter = self.chapters[chapter].place.chapter
        return self.pages[index]


class Replaced(Struct, frozen=True):
    """A guide that is not published, because a guide from another source replaces it."""

    edition: Edition
    id: str
    guide: Guide
    by: Guide


class Catalog(Struct, frozen=True, kw_only=True, eq=False):
    # The development version first, and the default language first within each version.
    editions: dict[Edition, Contents]
    default: Edition
    languages: list[str]
    # The version lists, by the name of each separately versioned source. The site's own list has the key "".
    series: dict[str, VersionSeries]
    by_address: dict[str, Page]
    sources: dict[str, list[SourceVersion]]
    orphans: list[tuple[Edition, str, Guide]]
    replaced: list[Replaced]
    static: dict[str, File]
    # The sources' `_headers` files, which are merged into one.
    headers: list[File]
    # The files of `docs_dir`, other than pages, that may be published.
    own_files: set[str]
    withholding: Withholding
    # The sources' own redirect rules, in the order in which a host has to try them.
    rules: list[tuple[SourceVersion, ImportedRule]]
    findings: list[Finding]

    @property
    def versions(self) -> list[str]:
        """Return the site's versions, without those of separately versioned sources."""
        return self.series[""].names

    @property
    def development_version(self) -> str:
        return self.series[""].development

    def edition_in(self, series: VersionSeries, name: str, language: str) -> Edition:
        """Return the edition that contains the version `name` of `series`.

        The default versions of the site and of all separately versioned sources share one edition.
        """
        return Edition(self.default.version if name == series.default else series.release(name), language)

    def version_name(self, page: Page) -> str:
        """Return the name of the page's version, without a source prefix: `v2.0`, not `pump@v2.0`."""
        if page.series and not page.versioned:
            return self.series[page.series].default
        return page.edition.version.rpartition(OF_SOURCE)[2]

    def release_of(self, page: Page) -> str:
        return self.series[page.series].release(self.version_name(page))

    @property
    def own_tree(self) -> Tree:
        return self.sources[self.default.version][0].tree

    def pages_of(self, editions: list[Edition]) -> list[Page]:
        """Return the pages that these editions publish, and the unversioned pages that they list."""
        contents = (self.editions[edition] for edition in editions)
        listed = (page for each in contents for name, page in each.pages.items() if name not in each.removed)
        pages = (page if page.versioned else self.editions[page.edition].pages[page.id] for page in listed)
        return list(dict.fromkeys(pages))

    def original_of(self, page: Page) -> GuidePage | None:
        """Return the guide's page in the default language, unless there is none."""
        original = self.editions[Edition(page.edition.version, self.default.language)].pages.get(page.id)
        return original if original and original.kind == "guide" else None

    def stored_version(self, page: Page) -> str:
        """Return the page's version as the lock file and the manifest store it."""
        return self.stored_name(self.release_of(page)) if page.versioned or page.series else DEVELOPMENT

    def stored_name(self, version: str) -> str:
        """Return a version's name as the lock file and the manifest store it.

        The development version is stored with an empty name, whatever the site calls it.
        """
        source, separator, name = version.rpartition(OF_SOURCE)
        return source + separator + DEVELOPMENT if name == self.series[source].development else version

    def version_stored_as(self, stored: str) -> str | None:
        """Look up a version name from the lock file or the manifest.

        Return the version that now holds its pages, or None if the site no longer has it.
        """
        source, _, name = stored.rpartition(OF_SOURCE)
        if not (series := self.series.get(source)):
            return None
        wanted = version_key(name or series.development)
        found = next((each for each in series.names if version_key(each) == wanted), None)
        return self.edition_in(series, found, "").version if found else None

    @property
    def all_sources(self) -> list[SourceVersion]:
        """Return each version of each source once, though several editions may share it."""
        return list(dict.fromkeys(each for sources in self.sources.values() for each in sources))

    def trusted_trees(self) -> set[Tree]:
        return {source.tree for source in self.all_sources if source.options.trusted}

    def line_url(self, origin: Origin, editions: Iterable[str]) -> str:
        """Return the URL of a source line on GitHub or a similar service, or "" if there is none.

        The URL points into the version of the first of `editions`. If that version does not include the
        source, it points into the development version.
        """
        version = version_of(next(iter(editions), ""))
        sources = (
            each for name in (version, self.development_version) for each in self.sources.get(name, ())
        )
        tree = next((each.tree for each in sources if each.name == origin.source), None)
        if not tree or not tree.forge or not (path := tree.locate(origin.path)):
            return ""
        return tree.forge.line_link(path, origin.line, tree.commit)

    def has_file(self, address: str) -> bool:
        """Whether a static file, a feed, or a file of `docs_dir` is served at this address."""
        names = [join(address), file_of(address)]
        feeds = (self.editions[Edition(self.default.version, each)].blogs.feeds for each in self.languages)
        places: list[Container[str]] = [*feeds, self.static, self.own_files]
        return any(name in files for files in places for name in names)

    def public_addresses(self) -> Iterator[str]:
        """Yield the `address_key` of each page that a message may suggest. Unlisted pages are left out."""
        return (key for key, page in self.by_address.items() if not is_unlisted(page))

    def page_at(self, path: str) -> Page | None:
        """Return the page that a server would send for an address, ignoring slashes and `.html`."""
        return self.by_address.get(address_key(path))


def is_unlisted(page: Page | None) -> bool:
    return page is not None and page.kind == "guide" and page.guide.is_unlisted


def is_hidden(page: Page) -> bool:
    return page.kind == "guide" and page.guide.visibility.is_hidden


def guide_pages(pages: Iterable[Page]) -> list[GuidePage]:
    return [page for page in pages if page.kind == "guide"]


def file_of(address: str) -> str:
    path = address.strip("/")
    return path if address.endswith(".html") else f"{path}/index.html".lstrip("/")


@lru_cache(maxsize=65536)
def address_key(path: str) -> str:
    return f"/{path.strip('/')}".removesuffix("/index.html").removesuffix(".html").strip("/")
