"""`Project`: a site's configuration as the stages see it, without MkDocs' types."""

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
# A source and a version, as the lock file names them.
PinName = tuple[str, str]
# Wildcards for the version in a `PinName`: all versions of the source, and the versions that have no pin yet.
ANY_VERSION = "*"
NEW_VERSIONS = "+"


class SiteMarkdown(Protocol):
    """The site's own Python-Markdown setup."""

    # A digest that changes whenever the extensions or their settings change.
    fingerprint: str

    def extensions(self, own_path: str) -> list[Any]:
        """Return fresh extensions for the page at this path of `docs_dir`, or for an upstream page ("")."""


class OwnContent(Struct, frozen=True, kw_only=True):
    """What MkDocs finds in the site's `docs_dir`."""

    # Whether one of the sources reads this folder. Its pages and `nav` then belong to that source.
    is_source: bool = False
    # The published pages, and those among them that `not_in_nav` names.
    pages: tuple[str, ...] = ()
    unlisted: frozenset[str] = frozenset()
    # The other files that MkDocs would copy, and the files that `draft_docs` names.
    files: frozenset[str] = frozenset()
    drafts: frozenset[str] = frozenset()
    # The name of the meta files, if Material's meta plugin is on.
    meta_file: str | None = None
    nav: list[Any] | None = None


class SiteAppearance(Struct, frozen=True, kw_only=True):
    # The settings of MkDocs and the theme that readers see on every page, by their names.
    settings: dict[str, Any] = {}
    # The theme's `custom_dir`.
    templates_dir: Path | None = None
    # mermaid2's `arguments` as JSON, and the `linenums` of `pymdownx.highlight`.
    mermaid_config: str = "{}"
    line_numbers: bool = False


class PinChoice(Struct, frozen=True, kw_only=True):
    """Which pinned commits `guidebook update` moves: those in `chosen`, except those in `held`.

    A version whose pin moves is read at its branch or tag, and not at the pinned commit.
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
    """The only page to assemble, because a browser is waiting for it."""

    address: str
    # Whether the whole site has yet to be built for the first time, so that no other page is rendered.
    is_first: bool = False


class CommandTask(Struct, frozen=True, kw_only=True):
    """What the running command asks for, beyond the configuration."""

    # Editions to build, as in GUIDEBOOK_EDITIONS. Empty means all.
    editions: str = ""
    page: SinglePage | None = None
    moving: PinChoice = PinChoice()
    # Whether to fetch and read git history for translations that the lock file does not know.
    reads_history: bool = False
    show_progress: Callable[[str], None] | None = None
    # Used to read an earlier commit: the base folder of relative sources, and a copy of each checkout.
    sources_base: Path | None = None
    copies: dict[Path, Path] = {}
    # Set when reading an earlier commit: the versions that the site has now. `editions` refers to these.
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
    # The names of the site's own plugins and hooks.
    plugins: tuple[str, ...] = ()
    # Runs the Markdown hooks of the site's other plugins. It returns a `book.HookResult` for each edition.
    hooks: Callable[..., Any] | None = None
    site_url: str = ""
    # `site_url` as it is configured. In a preview and under `mkdocs serve`, the two differ.
    own_url: str = ""
    directory_urls: bool = True
    # Files that a command is about to write. They are read instead of the files on disk, so that the change
    # can be checked before it is made.
    planned: Planned = {}
    # Maps the id of each renamed page that an option names to that id and all its later ids.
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
