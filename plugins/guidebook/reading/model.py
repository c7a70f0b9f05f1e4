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
# Marks a link that may name a page by its file name alone.
BY_NAME = "@ref/"
# The prefix of standalone pages' ids, which keeps them apart from the documentation's.
STANDALONE = "~"
# Material features that behave like a sidebar theme. They also keep pages small.
SIDEBAR_THEME = ("navigation.prune",)


class Request(Struct, frozen=True):
    tree: Tree
    options: SourceOptions
    languages: tuple[str, ...]
    # False for a site with one version, where a release's folder is an ordinary chapter.
    has_versions: bool = True
    cache: Cache | None = None
    # Whether the source reads the site's own `docs_dir`, and the name of the meta files there.
    is_docs_dir: bool = False
    meta_file: str | None = None


class HeldVersions(Struct, frozen=True):
    """The documentation versions that one checkout keeps in folders, such as `versioned_docs/`."""

    # Maps each release's name in addresses to its name in the tree, in the site's order.
    releases: dict[str, str] = {}
    has_development: bool = True
    # If upstream's configuration code decides which versions are published: a message that says where.
    chosen_by_code: str = ""


class GuideRoute(Struct, frozen=True, gc=False):
    # Its address relative to the edition's root, and whether that address is a folder's.
    slug: str
    is_index: bool = False
    # An address relative to the language's root, which overrides every pattern.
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
    # For a translation kept in another folder: the path where its original is, or would be.
    twin: str | None = None
    # For a file such as `page_cn.md`: the id that it had if it was once published as a separate page.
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
    # The body as other plugins left it for one edition, if they changed it.
    revised_body: str | None = None
    # Markdown from the front matter that is shown between the title and the body.
    lead: str = ""
    digests: Digests
    first_line: int = 1
    is_whole_file: bool = True
    meta: dict[str, Any] = {}
    # Other files that the body pulls in, by their paths from its folder.
    includes: dict[str, str] = {}
    title: str | None = None
    # The title when neither front matter nor a heading gives one.
    default_title: str
    route: GuideRoute
    nav: NavHint = NavHint()
    visibility: Visibility = Visibility()
    translation: TranslationHint = TranslationHint()
    post: Post | None = None
    # For a generated reference page: the extension's description of it, with its fields' `signatures`.
    reference: Any = None
    # For a reference page: the schema of what it documents, as JSON. Its extension uses this to compare
    # versions.
    contract: dict[str, Any] | None = None
    # For the page of a release's changes: the release before it.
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
    # Other pages may not include a draft, and its images are withheld too. Partials are not drafts.
    is_draft: bool = False
    page_id: str = ""


class Place(Struct, frozen=True):
    """A page's chapter and position, where these do not follow from its folder."""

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
    # Listed pages that the source lacks, each with the finding to report if no other source has it.
    wanted: dict[str, Finding] = {}


class LinkRules(Struct, frozen=True):
    """How the source's authors write links."""

    # The folders against which a link that starts with `/` is resolved.
    roots: tuple[str, ...] = ("",)
    # Folders whose files are published as they are.
    static: tuple[str, ...] = ()
    # Folders that links may name by a prefix, such as `@site/`.
    prefixes: dict[str, str] = {}
    # The URL pattern of these pages on upstream's own site. It is set if they link by URL, not by file path.
    route: str | None = None
    trailing_slash: bool = True
    # The path prefix of upstream's own site, such as `/project/`.
    base_path: str = "/"
    # Whether a link without an extension is tried as an address before it is tried as a file.
    prefers_addresses: bool = False
    # Whether an anchor may differ from its heading's id in punctuation.
    loose_anchors: bool = False
    # Pairs of a mount's target in the site and its folder in the tree.
    mounts: tuple[tuple[str, str], ...] = ()
    # The template from which upstream's build generates further redirects, if there is one.
    redirects_template: str | None = None
    # The folder below `route` in which upstream's build lists the pages of each tag.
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
    # The site's settings that change how Markdown is read, for the format's own syntax.
    features: dict[str, Any] = {}
    # The version's name upstream, or else its name on the site.
    version: str = ""
    is_development: bool = True
    version_labels: Localized = {}
    # The banner that the source asks for: "unreleased_version", "old_version", or "" for none.
    banner: str | None = None
    redirects: list[ImportedRule] = []
    blogs: list[Blog] = []
    # Globs for the URL paths of the generated lists that stay out of the sitemap.
    not_in_sitemap: tuple[str, ...] = ()
    # The files that are published unchanged, as a map from address to path.
    static_files: dict[str, str] = {}
    withheld: dict[str, Withheld] = {}
    # The files that an extension converts to pages. They never reach the site as they are.
    converted_files: tuple[str, ...] = ()
    # Further folders of upstream's pages, such as those of versions and languages that the site leaves out.
    other_page_folders: tuple[str, ...] = ()
    findings: list[Finding] = []

    def __post_init__(self) -> None:
        for guide in self.guides:
            force_setattr(guide, "source", self)

    def changed(self, **fields: Any) -> "SourceVersion":
        """Return a changed copy, and point the guides at it."""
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

    # Each source's options, apart from where its repository is.
    sources: dict[str, dict[str, Any]]
    options: dict[str, Any]
    title: str | None = None
    site_url: str | None = None
    # What is left to do by hand, for the parts of the site that are not taken over.
    tasks: list[str] = []
    # The features of Material that make it behave like the site's own theme.
    theme_features: tuple[str, ...] = ("content.tabs.link",)
    identity: Identity | None = None
    # The root of upstream's site in the tree.
    root: str = ""
    # Whether this is a whole website. Plain documentation gets no home page or other extras.
    is_website: bool = True
    # The keys of upstream's configuration that have no effect here, and are not known to be harmless.
    unread_settings: list[str] = []
    # The version folders that may stay unpublished until the user lists them in the options.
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
    """What is known of upstream's own code for a component."""

    # The files that define it. There can be one for each language or section.
    paths: tuple[str, ...]
    # Whether it is certain to show the text between its tags.
    shows_inner: bool
    # Whether it is part of a theme that the built-in templates were written for.
    is_known: bool = False


class ComponentRules(Struct, frozen=True):
    # The folder of the format's built-in templates.
    folder: Path
    # Finds the components in a guide's text. The last argument names the including component, if any.
    scan_components: Callable[[str, Guide, str], Iterable[ComponentToken]]
    # What messages call a component, with `{}` for its name.
    called: str
    find_definition: Callable[[str, SourceVersion], Definition | None] | None = None
    # Whether to drop the inner text of a component that has no template and no definition in upstream's code.
    hides_unknown: bool = False
    # Turns the file of a definition into a template, or raises `TextError`.
    translate: Callable[[str, SourceVersion], str] | None = None
    # Returns extra template values, given the component, its parent, and whether it is inside code.
    template_values: Callable[[ComponentToken, ComponentToken | None, bool], dict[str, Any]] | None = None


def plain_request(tree: Tree, path: str) -> Request:
    """Return a request with default options, for detecting a site."""
    return Request(tree, SourceOptions("", path=path), ("en",))


def localized(texts: Localized, language: str) -> str | None:
    return texts.get(language) or texts.get("")
