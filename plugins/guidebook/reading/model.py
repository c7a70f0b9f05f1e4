"""The data types that formats take and return."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, cast

from msgspec import Struct, field
from msgspec.structs import asdict, force_setattr, replace

from guidebook.config.options import SourceOptions
from guidebook.findings import SITE, Finding, Origin
from guidebook.reading.component_tokens import ComponentToken
from guidebook.reading.front_matter import Digests
from guidebook.reading.identity import Identity
from guidebook.reading.posts import Blog, Post
from guidebook.sources.tree import Tree, join
from guidebook.support.cache import Cache

# A text by language. The key "" is the fallback.
Localized = dict[str, str]
# The prefix of a link that may give only a page's file name, without its folder, as Hugo's `ref` allows.
BY_NAME = "@ref/"
# The prefix of standalone pages' ids, which keeps them apart from the documentation's.
STANDALONE = "~"
# The Material features to turn on for a site whose former theme had a sidebar. They also keep pages small.
SIDEBAR_THEME = ("navigation.prune",)


class Request(Struct, frozen=True):
    tree: Tree
    options: SourceOptions
    languages: tuple[str, ...]
    # Whether the site has several versions. If not, a folder such as `v1.0/` is read as an ordinary chapter
    # and not as a release.
    has_versions: bool = True
    cache: Cache | None = None
    # `is_docs_dir` is true if the source reads the site's own `docs_dir`. `meta_file` is the name of the
    # files that Material's meta plugin reads there, such as `.meta.yml`.
    is_docs_dir: bool = False
    meta_file: str | None = None


class HeldVersions(Struct, frozen=True):
    """The documentation versions that one checkout keeps in folders, such as `versioned_docs/`."""

    # Maps the name that each release has in URLs to the name that it has in the repository. The order is that
    # of upstream's site.
    releases: dict[str, str] = {}
    has_development: bool = True
    # Set if upstream's configuration runs code to choose the published versions. It is a message that points
    # to that code.
    chosen_by_code: str = ""


class GuideRoute(Struct, frozen=True, gc=False):
    # `slug` is the page's address relative to the edition's root. `is_index` is true for a folder's index
    # page.
    slug: str
    is_index: bool = False
    # If set, the page's address relative to the language's root. The configured URL patterns are then
    # ignored.
    address: str | None = None
    aliases: tuple[str, ...] = ()


class NavHint(Struct, frozen=True, kw_only=True, gc=False):
    label: str | None = None
    weight: float | None = None
    # The sort key among equal weights. The default is the title.
    order: str = ""
    # Whether a list of the chapter's pages is added below the text.
    lists_chapter: bool = False


class Visibility(Struct, frozen=True, kw_only=True, gc=False):
    is_in_nav: bool = True
    # Whether search, the sitemap and search engines leave it out.
    is_hidden: bool = False
    is_in_sitemap: bool = True


class TranslationHint(Struct, frozen=True, kw_only=True, gc=False):
    # For a translation in a separate folder, such as `i18n/zh/`: the path of the original page. That file
    # need not exist.
    twin: str | None = None
    # For a translation named like `page_cn.md`: the id that the file would have as a page of its own. An
    # earlier build may have published it under that id.
    former_id: str = ""
    # Whether a translation is published even though it has no original.
    needs_no_original: bool = False


class Guide(Struct, frozen=True, kw_only=True, eq=False):
    """One Markdown file."""

    id: str
    language: str
    path: str
    # The source that contains the guide. `SourceVersion.__post_init__` sets this.
    source: "SourceVersion" = cast("SourceVersion", None)
    body: str
    # The Markdown after other plugins changed it for one edition, or None if they did not change it.
    revised_body: str | None = None
    # Markdown from the front matter that is shown between the title and the body.
    lead: str = ""
    digests: Digests
    first_line: int = 1
    is_whole_file: bool = True
    meta: dict[str, Any] = {}
    # The text of each file that the body includes, keyed by the file's path relative to this guide's folder.
    includes: dict[str, str] = {}
    title: str | None = None
    # The title when neither front matter nor a heading gives one.
    default_title: str
    route: GuideRoute
    nav: NavHint = NavHint()
    visibility: Visibility = Visibility()
    translation: TranslationHint = TranslationHint()
    post: Post | None = None
    # For a generated API reference page: an object from the extension that generated the page. Its
    # `signatures` attribute describes the API's fields.
    reference: Any = None
    # For a generated API reference page: the API's schema, as JSON. The extension that generated the page
    # uses it to compare versions.
    contract: dict[str, Any] | None = None
    # Set only on the generated page that lists a release's changes. It is the name of the previous release.
    compares_with: str = ""

    @property
    def is_unlisted(self) -> bool:
        """Whether the page is left out of the navigation and search, so that only its URL leads to it."""
        return self.visibility.is_hidden and not self.visibility.is_in_nav

    def hidden(self) -> "Guide":
        return replace(self, visibility=replace(self.visibility, is_hidden=True))

    def as_standalone(self, address: str) -> "Guide":
        """Return this guide as a page outside the documentation, at an address below its language's root."""
        return replace(
            self,
            id=join(STANDALONE, self.id),
            route=replace(self.route, address=address),
            translation=replace(self.translation, needs_no_original=True),
        )

    def origin(self, line: int = 1) -> Origin:
        return Origin(self.source.name, self.path, line)


class Withheld(Struct, frozen=True):
    """The reason why one of a source's files is not published."""

    # The reason, worded to follow "is not published: ".
    reason: str
    # Whether the file is a draft. A draft cannot be included in other pages, and its images are withheld too.
    # A partial, which exists only to be included, is withheld without being a draft.
    is_draft: bool = False
    page_id: str = ""


class Place(Struct, frozen=True):
    """A page's chapter and position in the navigation, when something other than its folder sets them."""

    chapter: str
    # If None, the page's own weight applies.
    weight: float | None = None
    # The sort key among equal weights. The default is the title.
    order: str = ""
    labels: Localized = {}


class ChapterHint(Struct, frozen=True):
    place: Place
    index: str | None = None
    # The address of the page that is generated if the chapter has no index.
    slug: str | None = None
    titles: Localized = {}
    descriptions: Localized = {}


class LinkHint(Struct, frozen=True):
    place: Place
    url: str = ""
    # The id of a page to link to, instead of a URL.
    page: str | None = None


class Outline(Struct, frozen=True):
    chapters: dict[str, ChapterHint] = {}
    places: dict[str, Place] = {}
    links: list[LinkHint] = []
    # Whether the outline is exhaustive, so that pages missing from `places` stay out of the navigation.
    complete: bool = False
    # The pages that the outline lists but this source lacks, by id. Each has a finding, which is reported
    # unless another source provides the page.
    wanted: dict[str, Finding] = {}


class LinkRules(Struct, frozen=True):
    """How the source's authors write links."""

    # The folders against which a link that starts with `/` is resolved.
    roots: tuple[str, ...] = ("",)
    # Folders whose files are published as they are.
    static: tuple[str, ...] = ()
    # Maps a link prefix, such as `@site/`, to the folder that it stands for.
    prefixes: dict[str, str] = {}
    # The URL pattern of this source's pages on upstream's own site. It is None if the authors link to pages
    # by file path and not by URL.
    route: str | None = None
    trailing_slash: bool = True
    # The path prefix of upstream's own site, such as `/project/`.
    base_path: str = "/"
    # Whether a link without an extension is tried as an address before it is tried as a file.
    prefers_addresses: bool = False
    # Whether an anchor may differ from its heading's id in punctuation.
    loose_anchors: bool = False
    # Hugo's mounts, which make a folder appear at another path. Each pair is the path at which the folder
    # appears, and the folder's real path in the repository.
    mounts: tuple[tuple[str, str], ...] = ()
    # The template from which upstream's build generates further redirects, if there is one.
    redirects_template: str | None = None
    # The URL folder, relative to `route`, in which upstream's site has a list of pages for each tag, such as
    # `tags`.
    tag_folder: str | None = None


class SiteData(Struct, frozen=True):
    """The settings of the source's own site that components can read."""

    # Keyed by language. The key "" is the fallback.
    params: dict[str, dict[str, Any]] = {}
    data_folder: str | None = None
    # The folders to search for a file that is not beside the page.
    file_roots: tuple[str, ...] = ("",)
    # Where upstream defines its components.
    component_folders: tuple[str, ...] = ()
    # The settings that the format's scanner needs.
    settings: dict[str, Any] = {}


class ImportedRule(Struct, frozen=True):
    """A line of a `_redirects` file."""

    source: str
    # Empty for a rule such as `/x/* 200! Role=staff`, which restricts access and does not redirect.
    target: str
    # Empty for the host's default.
    status: str
    origin: Origin
    query: str = ""
    conditions: str = ""
    # Whether its paths start from the domain's root, and not from the site's base path.
    is_from_domain_root: bool = False
    # Whether the rule restricts access to pages, by a role or a password.
    guards_access: bool = False


class SourceVersion(Struct, frozen=True, kw_only=True, eq=False):
    """One source in one version, in all languages."""

    tree: Tree
    options: SourceOptions
    guides: list[Guide]
    # The folders that the guides were read from, the originals' first.
    folders: tuple[str, ...]
    outline_file: str | None = None
    outline: Outline = field(default_factory=Outline)
    links: LinkRules = field(default_factory=LinkRules)
    site: SiteData = field(default_factory=SiteData)
    has_edit_links: bool = True
    # The site's settings that change how Markdown is read, for the format's own syntax.
    features: dict[str, Any] = {}
    # The name that upstream gives this version. If upstream gives none, the name that this site uses.
    version: str = ""
    is_development: bool = True
    version_labels: Localized = {}
    # The banner that the source asks for: "unreleased_version", "old_version", or "" for none.
    banner: str | None = None
    redirects: list[ImportedRule] = []
    blogs: list[Blog] = []
    # Globs for the URL paths of generated list pages, such as tag pages, to leave out of the sitemap.
    not_in_sitemap: tuple[str, ...] = ()
    # The files that are published unchanged, as a map from address to path.
    static_files: dict[str, str] = {}
    withheld: dict[str, Withheld] = {}
    # The files that an extension converts to pages. Only the pages are published, never the files themselves.
    converted_files: tuple[str, ...] = ()
    # Further folders of upstream's pages, such as those of versions and languages that the site leaves out.
    other_page_folders: tuple[str, ...] = ()
    findings: list[Finding] = []

    def __post_init__(self) -> None:
        for guide in self.guides:
            force_setattr(guide, "source", self)

    def changed(self, **fields: Any) -> "SourceVersion":
        """Return a copy with these fields changed. Each guide's `source` is updated to refer to the copy."""
        return SourceVersion(**asdict(self) | fields)

    @property
    def name(self) -> str:
        return self.tree.source

    @property
    def is_own(self) -> bool:
        """Whether it is the site's `docs_dir`."""
        return self.tree.source == SITE


class Detected(Struct, frozen=True):
    """A site that `guidebook init` has found."""

    # The options for each source, by the source's name. The repository's location is not among them.
    sources: dict[str, dict[str, Any]]
    options: dict[str, Any]
    title: str | None = None
    site_url: str | None = None
    # Instructions for the user, about the parts of the site that Guidebook cannot migrate automatically.
    tasks: list[str] = []
    # The Material `theme.features` that best imitate the theme that upstream's site uses.
    theme_features: tuple[str, ...] = ("content.tabs.link",)
    identity: Identity | None = None
    # The root of upstream's site in the tree.
    root: str = ""
    # Whether this is a whole website. Plain documentation gets no home page or other extras.
    is_website: bool = True
    # The keys of upstream's configuration that have no effect here, and are not known to be harmless.
    unread_settings: list[str] = []
    # The folders that contain the documentation's versions. `guidebook init` counts the unpublished pages in
    # them as belonging to versions that the options do not list.
    version_folders: tuple[str, ...] = ()
    # The settings whose values were guessed, because upstream computes them in code that is never run.
    guesses: list[str] = []

    @property
    def website(self) -> Identity | None:
        return self.identity if self.is_website else None


class Release(Struct, frozen=True):
    """The files and folders that a new release adds or changes."""

    # The contents to write, by path in the tree.
    files: dict[str, bytes]
    # The folders to create, which must not exist yet.
    folders: list[str]
    # The existing files that are only appended to.
    extended: list[str]
    notes: list[str] = []


class Definition(Struct, frozen=True):
    """What Guidebook found out about upstream's code for a component, such as a Hugo shortcode template."""

    # The files that define it. There can be one for each language or section.
    paths: tuple[str, ...]
    # Whether the component always displays the text between its opening and closing tags.
    shows_inner: bool
    # Whether the code belongs to a well-known theme, such as Docsy, whose components Guidebook's built-in
    # templates imitate.
    is_known: bool = False


class ComponentRules(Struct, frozen=True):
    # The folder of the format's built-in templates.
    folder: Path
    # Finds the components in a guide's text. The last argument names the including component, if any.
    scan_components: Callable[[str, Guide, str], Iterable[ComponentToken]]
    # How messages refer to a component of this format. `{}` is replaced by the component's name.
    called: str
    find_definition: Callable[[str, SourceVersion], Definition | None] | None = None
    # Whether to drop the inner text of a component that has no template and no definition in upstream's code.
    hides_unknown: bool = False
    # Converts upstream's code for a component, given its path, into a Guidebook template. Raises `TextError`
    # if it cannot.
    translate: Callable[[str, SourceVersion], str] | None = None
    # Returns extra template values, given the component, its parent, and whether it is inside code.
    template_values: Callable[[ComponentToken, ComponentToken | None, bool], dict[str, Any]] | None = None


def plain_request(tree: Tree, path: str) -> Request:
    """Return a request with default options, for detecting a site."""
    return Request(tree, SourceOptions("", path=path), ("en",))


def localized(texts: Localized, language: str) -> str | None:
    return texts.get(language) or texts.get("")
