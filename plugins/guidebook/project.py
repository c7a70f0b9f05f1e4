"""Everything that the stages are told about a site, with no trace of MkDocs' own types."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

from guidebook.cache import Cache
from guidebook.findings import Severity
from guidebook.options import Options


class Project(Struct, frozen=True, kw_only=True):
    options: Options
    name: str
    description: str = ""
    config_file: Path
    cache: Cache
    languages: tuple[str, ...]
    docs_dir: Path
    site_dir: Path
    # The pages of `docs_dir` that are published, and those of them that stay out of the navigation.
    own_pages: tuple[str, ...] = ()
    own_unlisted: frozenset[str] = frozenset()
    # The other files of `docs_dir` that MkDocs would copy, and the files that `draft_docs` names.
    own_files: frozenset[str] = frozenset()
    own_drafts: frozenset[str] = frozenset()
    # The theme's `custom_dir`.
    templates_dir: Path | None = None
    nav: list[Any] | None = None
    site_url: str = ""
    directory_urls: bool = True
    # mermaid2's `arguments` as JSON, and the `linenums` of `pymdownx.highlight`.
    mermaid_config: str = "{}"
    line_numbers: bool = False
    # Editions to build, as in GUIDEBOOK_EDITIONS. Empty means all.
    editions: str = ""
    # Whether sources are read at their refs and not at their pins, as by `guidebook update`.
    moves_pins: bool = False
    # Whether the history of translations that the lock file does not know is fetched and read.
    reads_history: bool = False
    # For a look at an earlier commit: where relative sources start from, and a copy for each checkout.
    sources_base: Path | None = None
    copies: dict[Path, Path] = {}
    # The severities that MkDocs' `validation` sets, by keys such as `links.anchors`.
    validation: dict[str, Severity] = {}

    @property
    def base_path(self) -> str:
        """`/docs` for a site at `https://example.org/docs/`, and empty for one at the root."""
        return urlsplit(self.site_url).path.rstrip("/")

    def copy_of(self, path: Path) -> Path:
        roots = [root for root in self.copies if path.is_relative_to(root)]
        return self.copies[max(roots)] / path.relative_to(max(roots)) if roots else path

    @property
    def components_dir(self) -> Path:
        return self.config_file.parent / self.options.components_dir

    @property
    def lock_file(self) -> Path:
        return self.config_file.with_name("guidebook.lock")

    @property
    def baseline_file(self) -> Path:
        return self.config_file.with_name("guidebook.baseline")


class SiteMarkdown(Struct, frozen=True):
    """The site's own Python-Markdown setup."""

    # Fresh extensions for a page, from its path in `docs_dir`, or "" for an upstream page.
    extensions: Callable[[str], list[Any]]
    fingerprint: str
