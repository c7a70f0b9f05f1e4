"""`Project`: a site's configuration in a form that the build can use without importing MkDocs."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import urlsplit

from msgspec import Struct, field
from msgspec.structs import replace

from guidebook.config.options import Options
from guidebook.findings import Severity
from guidebook.support.cache import Cache

# The files that a command is about to write, by their real paths. A value of None means delete the file.
Planned = Mapping[Path, bytes | None]
# Identifies a pin (a commit recorded in the lock file) by its source's name and its version.
PinName = tuple[str, str]
# Wildcards for the version in a `PinName`. "*" matches every version of the source. "+" matches the versions
# that are not in the lock file yet.
ANY_VERSION = "*"
NEW_VERSIONS = "+"


class SiteMarkdown(Protocol):
    """The site's own Python-Markdown setup."""

    # A digest that changes whenever the extensions or their settings change.
    fingerprint: str

    def extensions(self, own_path: str) -> list[Any]:
        """Return new instances of the Markdown extensions, for rendering one page.

        `own_path` is the page's path in `docs_dir`, or "" if the page comes from an upstream source.
        """


class OwnContent(Struct, frozen=True, kw_only=True):
    """What MkDocs finds in the site's `docs_dir`."""

    # Whether `docs_dir` is also configured as a source. If so, that source reads the pages and the `nav`, and
    # the fields `pages` and `nav` below are empty.
    is_source: bool = False
    # `pages` has the published pages. `unlisted` has the ones that match MkDocs' `not_in_nav` setting.
    pages: tuple[str, ...] = ()
    unlisted: frozenset[str] = frozenset()
    # `files` has the non-page files that MkDocs would copy, such as images. `drafts` has the files that match
    # MkDocs' `draft_docs` setting.
    files: frozenset[str] = frozenset()
    drafts: frozenset[str] = frozenset()
    # If Material's meta plugin is on: the name of its per-folder front matter files, such as `.meta.yml`.
    meta_file: str | None = None
    nav: list[Any] | None = None


class SiteAppearance(Struct, frozen=True, kw_only=True):
    # The MkDocs and theme settings that affect every page, keyed by names such as `theme.logo`.
    settings: dict[str, Any] = {}
    # The theme's `custom_dir`.
    templates_dir: Path | None = None
    # The `arguments` option of the mermaid2 plugin, as JSON.
    mermaid_config: str = "{}"
    line_numbers: bool = False


class PinChoice(Struct, frozen=True, kw_only=True):
    """Selects the pins (commits recorded in the lock file) that `guidebook update` moves to a newer commit.

    A pin moves if it is in `chosen` and not in `held`. That version is then read from the latest commit of
    its branch or tag.
    """

    chosen: frozenset[PinName] = frozenset()
    held: frozenset[PinName] = frozenset()

    def moves(self, source: str, version: str, *, is_new: bool = False) -> bool:
        names = {(source, version), (source, ANY_VERSION)}
        is_held = names & self.held or (is_new and (source, NEW_VERSIONS) in self.held)
        return bool(names & self.chosen) and not is_held

    def may_move(self, source: str) -> bool:
        return any(name == source for name, _ in self.chosen) and (source, ANY_VERSION) not in self.held


class SinglePage(Struct, frozen=True, kw_only=True):
    """A request under `mkdocs serve` to build just the one page that a browser is waiting for."""

    address: str
    # True until the first full build has finished. Until then, no other page has been rendered.
    is_first: bool = False


class CommandTask(Struct, frozen=True, kw_only=True):
    """What the running command asks for, beyond the configuration."""

    # Editions to build, as in GUIDEBOOK_EDITIONS. Empty means all.
    editions: str = ""
    page: SinglePage | None = None
    # Under `guidebook preview`: the ids of published pages that the author's branch has not merged yet.
    unmerged_pages: frozenset[str] = frozenset()
    moving: PinChoice = PinChoice()
    # Whether to fetch git history, to check translations that have no record in the lock file.
    reads_history: bool = False
    show_progress: Callable[[str], None] | None = None
    # These two are set when the site is read at an earlier commit. `sources_base` is the folder against which
    # a relative `repo` is resolved. `copies` maps each git checkout to a temporary copy at that commit.
    sources_base: Path | None = None
    copies: dict[Path, Path] = {}
    # When the site is read at an earlier commit, this lists the versions that the site has today. `editions`
    # may name one of them that did not exist at that commit.
    later_versions: tuple[str, ...] = ()


class Project(Struct, frozen=True, kw_only=True):
    options: Options
    name: str
    description: str = ""
    config_file: Path
    cache: Cache
    languages: tuple[str, ...]
    docs_dir: Path
    site_dir: Path
    own: OwnContent = field(default_factory=OwnContent)
    appearance: SiteAppearance = field(default_factory=SiteAppearance)
    task: CommandTask = field(default_factory=CommandTask)
    markdown: SiteMarkdown | None = None
    hook_files: tuple[Path, ...] = ()
    # The Python files of the site's hooks, and of the plugins whose effect Guidebook does not know.
    plugin_files: tuple[Path, ...] = ()
    # The names of the site's own plugins and hooks.
    plugins: tuple[str, ...] = ()
    # Runs the Markdown hooks of the site's other plugins. It returns a `book.HookResult` for each edition.
    hooks: Callable[..., Any] | None = None
    site_url: str = ""
    # The `site_url` written in mkdocs.yml. In a preview or under `mkdocs serve`, the field `site_url` above
    # holds the temporary URL instead.
    own_url: str = ""
    directory_urls: bool = True
    # Files that a command is about to write. They are read instead of the files on disk, so that the change
    # can be checked before it is made.
    planned: Planned = {}
    # For pages that the options name by an old id: maps that id to all ids the page has had since. After the
    # renames a -> b -> c, "a" maps to {"a", "b", "c"}.
    later_ids: dict[str, set[str]] = {}
    # The severities that MkDocs' `validation` sets, by keys such as `links.anchors`.
    validation: dict[str, Severity] = {}

    @property
    def base_path(self) -> str:
        """Return the path of `site_url`: `/docs` for `https://example.org/docs/`, or "" at the root."""
        return urlsplit(self.site_url).path.rstrip("/")

    def with_external_check(self, is_enabled: bool) -> "Project":
        external = replace(self.options.external, enabled=is_enabled)
        return replace(self, options=replace(self.options, external=external))

    def with_task(self, **changes: Any) -> "Project":
        return replace(self, task=replace(self.task, **changes))

    def copy_of(self, path: Path) -> Path:
        roots = [root for root in self.task.copies if path.is_relative_to(root)]
        return self.task.copies[max(roots)] / path.relative_to(max(roots)) if roots else path

    def planned_content(self, path: Path) -> bytes | None:
        return self.planned.get(path.parent.resolve() / path.name) if self.planned else None

    @property
    def components_dir(self) -> Path:
        return self.config_file.parent / self.options.components_dir

    @property
    def lock_file(self) -> Path:
        return self.config_file.with_name("guidebook.lock")

    @property
    def baseline_file(self) -> Path:
        return self.config_file.with_name("guidebook.baseline")


def nav_targets(nav: object) -> Iterator[str]:
    if isinstance(nav, list | dict):
        for item in nav.values() if isinstance(nav, dict) else nav:
            yield from nav_targets(item)
    elif nav is not None:
        yield str(nav)
