"""The data types of a composed site: only text, numbers, lists and mappings."""

from typing import Any

from msgspec import Struct

from guidebook.catalog.written import WrittenPage
from guidebook.reading.markdown.model import Example, Heading, Section

REPORT_ADDRESS = "_preview/"


class Report(Struct, frozen=True):
    """A preview's page about what changed."""

    html: str
    # For each changed page's address, the id of its section in the report.
    anchors: dict[str, str] = {}


class Choice(Struct, frozen=True):
    label: str
    address: str
    language: str
    is_current: bool
    # False if the edition that this menu entry leads to lacks the current page. `address` then leads to the
    # nearest enclosing chapter.
    has_page: bool = True
    # The name of the version. Unlike `label`, it is never translated.
    version: str = ""


class Notice(Struct, frozen=True):
    kind: str
    text: str
    link_text: str = ""
    address: str = ""
    # For an outdated translation: the title of each section that it lacks, and that section's address in the
    # original page.
    sections: list[tuple[str, str]] = []


class Menus(Struct, frozen=True):
    """A page's links to its other editions. Addresses are percent-encoded, and start from the site's root."""

    versions: list[Choice] = []
    languages: list[Choice] = []
    # The notice about the version, shown above the page.
    banner: Notice | None = None
    # The notice about the translation, shown inside the page.
    notice: Notice | None = None
    # Which kind of version the page belongs to: "default" for the site's default version, "other" for its
    # other versions, "source" for a separately versioned source, or "none" for an unversioned page.
    scope: str = "other"


class SiteLink(Struct, frozen=True):
    """A link of the top navigation or the footer, or a group of them."""

    label: str
    # A URL or, if `is_inside`, an address from the site's root.
    href: str = ""
    is_inside: bool = False
    is_versioned: bool = False
    is_chapter: bool = False
    links: "list[SiteLink]" = []


class Brand(Struct, frozen=True):
    """The options that change the stylesheet."""

    colour: str | None = None
    logo_has_name: bool = False
    dark_logo: str | None = None


class Frame(Struct, frozen=True):
    """The parts around every page, such as the top links and the footer."""

    top_links: list[SiteLink] = []
    footer_links: list[SiteLink] = []
    announcement: str = ""
    # This language's translations of MkDocs' options, such as `site_name`.
    settings: dict[str, str] = {}
    # Each feed's address, media type and title.
    feeds: list[tuple[str, str, str]] = []
    brand: Brand = Brand()


class Sharing(Struct, frozen=True):
    """A page's Open Graph tags. The image is a URL."""

    title: str
    description: str
    image: str = ""
    # A post's date.
    published: str = ""
    # The page's description before any plugin changed it. Each rendering round starts from this text, so that
    # a plugin never processes its own output.
    own_description: str = ""


class ComposedPage(Struct, frozen=True, kw_only=True):
    id: str
    # "guide", "listing", "post", "standalone" or "report".
    kind: str
    address: str
    title: str
    # The name of the page's source if that source has its own versions, apart from the site's. Otherwise "".
    series: str = ""
    # The language of the page's text. For an untranslated page, this differs from the edition's language.
    language: str
    html: str = ""
    headings: list[Heading] = []
    anchors: list[str] = []
    sections: list[Section] = []
    diagrams: list[Example] = []
    menus: Menus = Menus()
    meta: dict[str, Any] = {}
    # The page's Markdown, as its author wrote it.
    markdown: str = ""
    # The page's path in `docs_dir`, or None if the page does not come from `docs_dir`.
    own_path: str | None = None
    edit_url: str | None = None
    is_index: bool = False
    # Whether search, the sitemap and search engines leave it out.
    is_hidden: bool = False
    # Whether this edition writes the page's file. If False, the page only appears in this edition's
    # navigation and search, as a blog post does in older versions.
    is_written: bool = True
    # What plugins changed in the page, if a different edition rendered it and wrote its file.
    written: WrittenPage | None = None
    # The navigation label that a plugin set in an earlier rendering round, after other pages had already been
    # rendered with the old label.
    late_label: str | None = None
    # The tags in `meta` that plugins changed or removed when the page was rendered earlier in this build.
    lost_tags: list[str] = []
    # Whether a plugin removes the page. Plugins still receive the page, since they may expect to find it.
    is_removed: bool = False
    # The canonical address for search engines, if known.
    canonical: str | None = None
    sharing: Sharing | None = None
    # The date of its last change, formatted for readers.
    changed: str = ""
    # A post's date, formatted for readers.
    published: str = ""
    # The index of the top link to highlight.
    top_link: int | None = None
    # The file name of the page's Markdown copy, which the `llms` option publishes, such as `index.md`.
    markdown_file: str = ""
    # In a preview: the id of this page's section in the report.
    report_anchor: str = ""


class NavEntry(Struct, frozen=True):
    """An entry of the navigation. One with `children` is a chapter, whose index page is `page`."""

    label: str
    page: str | None = None
    url: str | None = None
    # A file that `nav:` lists but Guidebook does not know. Another plugin may generate it later.
    file: str | None = None
    children: "list[NavEntry]" = []


class SearchScope(Struct, frozen=True):
    """The indexes that one search covers."""

    # One pair per search index: its folder, and the name of a source whose pages are skipped in that index,
    # or "" to skip none.
    indexes: list[tuple[str, str]]
    # The notice shown above results from this scope. Empty for the reader's own edition.
    notice: str = ""


class ComposedEdition(Struct, frozen=True, kw_only=True):
    version: str
    language: str
    # The folder for per-edition files, such as the search index.
    root: str
    words: dict[str, str]
    # The pages, keyed by page id.
    pages: dict[str, ComposedPage]
    # `home` is the id of the documentation's first page. `front` is the address that the logo links to.
    home: str
    front: str
    # Where to search, in order. The first scope is the reader's edition. The others, such as the default
    # version, are tried if a search finds nothing.
    search_scopes: list[SearchScope] = []
    # Maps each label in the version menu to the folders of that version's search indexes: this language's,
    # and then the default language's if different. An unversioned page, such as a post, uses this to search
    # the version that its header shows.
    search_versions: dict[str, list[str]] = {}
    # Whether any source is versioned separately.
    is_portal: bool = False
    frame: Frame = Frame()
    navigation: list[NavEntry]
    # The menus for pages outside `pages`, such as the 404 page.
    menus: Menus = Menus()
    # The folders for which this edition writes the 404 page.
    not_found_folders: list[str] = []
    # Whether this edition writes the files that all editions share, such as the theme's styles.
    is_leading: bool = False
    # True if no page comes from a source. The theme's features are then left as configured.
    keeps_theme: bool = False
    has_other_versions: bool = False
    # The files of `docs_dir` that are withheld, and that MkDocs must not copy.
    withheld_files: list[str] = []
    is_preview: bool = False
    has_overlays: bool = False
    # The number of errors in the whole site, for a preview's banner.
    errors: int = 0
    # The number of this rendering round, from 0. A build renders pages again when plugins changed text that
    # other pages show. Each round is cached separately.
    round: int = 0

    @property
    def name(self) -> str:
        return f"{self.version}/{self.language}"
