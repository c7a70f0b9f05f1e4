"""What `mkdocs serve` keeps from one build to the next."""

from __future__ import annotations

import importlib
import logging
import mimetypes
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from guidebook.book import Book
from guidebook.catalog.loading.read_cache import ReadCache
from guidebook.checks.reporting import as_line
from guidebook.compose.finding_overlays import FindingOverlays
from guidebook.config.project import Project, SinglePage
from guidebook.findings import Finding
from guidebook.review.renames import RenameTracker
from guidebook.site.internals import watch_through_absence
from guidebook.site.runs import Run
from guidebook.site.serving.app import App, Notices
from guidebook.site.serving.failures import failure_of
from guidebook.site.serving.scheduler import Scheduler
from guidebook.site.serving.single_page import Stamp, local_files, page_files, stamp_of
from guidebook.site.serving.watching import Watcher
from guidebook.support.disk import files_below
from guidebook.support.text import digest

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

log = logging.getLogger("mkdocs.plugins.guidebook")

_ASSET_TYPES = ("text/css", "text/javascript", "application/javascript", "image/", "font/", "video/")


class Serving:
    def __init__(self) -> None:
        self.read_cache = ReadCache()
        self.renames = RenameTracker()
        self.asset_changes = 0
        self._assets = ""
        # Whether the whole site has been built once.
        self.is_built = False
        self._watcher = Watcher()
        self._scheduler: Scheduler | None = None
        self._root = Path()
        self._build_page: Callable[[SinglePage], dict[str, bytes]] = lambda _: {}
        self._hook_files: tuple[Path, ...] = ()
        # Both are keyed by a page's output file. `_guides` has the path of its Markdown file. `_stamps` has
        # that file's modification time and size when the page was last built.
        self._guides: dict[str, Path | None] = {}
        self._stamps: dict[str, Stamp] = {}
        self._tried: set[str] = set()
        # The files of the pages that were built one at a time. They are served until the full build has
        # finished.
        self._early: dict[str, bytes] = {}
        # `_failure` has the error lines of the last build, if it failed. `_findings` has the findings that
        # are not shown on any particular page.
        self._failure: list[str] = []
        self._findings: list[Finding] = []

    @property
    def is_running(self) -> bool:
        return self._scheduler is not None

    def start(self, server: LiveReloadServer) -> None:
        self._root = Path(server.root)
        self._scheduler = Scheduler(partial(self._build_site, server.builder))
        server.builder = self._scheduler.want_site
        server.set_app(App(self, server.mount_path))
        watch_through_absence(server)
        self._watcher.start(server)
        if self.is_built:
            self._assets = _assets_state(self._root)
        else:
            self._scheduler.want_site()
        self._scheduler.start()

    def stop(self) -> None:
        if self._scheduler:
            self._scheduler.stop()

    def follow(self, book: Book, project: Project, run: Run) -> None:
        """Watch the book's source files for changes, and use `project` for later single-page builds."""
        self._watcher.follow(book)
        self._build_page = partial(page_files, project, run, read_cache=self.read_cache)
        self._hook_files = project.hook_files
        guides = local_files(book)
        # Record each Markdown file's modification time and size. For a page that was built alone, keep the
        # earlier record, so that an edit made while `book` was being read is still noticed.
        stamps = {name: stamp_of(path) for name, path in guides.items()}
        self._stamps = stamps | {name: each for name, each in self._stamps.items() if name in self._early}
        self._guides = guides

    def show(self, book: Book, late_findings: list[Finding]) -> None:
        """Store the unaccepted findings that belong to no particular page. They are shown above all pages."""
        overlays = FindingOverlays(book)
        unplaced = [each for each in book.open_findings if not overlays.place_of(each)[0]]
        self._findings = [*unplaced, *(each for each in late_findings if not each.accepted)]
        self.is_built = True

    def notices(self) -> Notices:
        errors, warnings = (
            [as_line(each) for each in self._findings if each.severity == severity]
            for severity in ("error", "warning")
        )
        return Notices(self._failure or errors, warnings)

    def read(self, name: str, *, waits: bool) -> bytes | None:
        """Return a file's content, or None if there is no such file.

        If `waits` is set and the file is missing, first wait until the running build writes it or finishes.
        """
        assert self._scheduler
        if self._is_due(name):
            self._scheduler.run_now(partial(self._build_alone, name))
        while waits and not self._scheduler.is_settled and self._file(name) is None:
            time.sleep(0.05)
        return self._file(name)

    def _file(self, name: str) -> bytes | None:
        if (early := self._early.get(name)) is not None:
            return early
        try:
            return Path(f"{self._root}/{name}").read_bytes()
        except (OSError, ValueError):
            return None

    def _is_edited(self, name: str) -> bool:
        return stamp_of(self._guides.get(name)) != self._stamps.get(name)

    def _is_due(self, name: str) -> bool:
        """Whether to build this page now, ahead of the full build.

        That is needed if the page was edited, or if it has never been built.
        """
        is_new = not self.is_built and name in self._guides and name not in self._tried
        return is_new or self._is_edited(name)

    def _build_alone(self, name: str) -> None:
        assert self._scheduler
        # Check again, since an earlier request for the same page may have built it in the meantime.
        if not self._is_due(name):
            return
        is_edited, stamp = self._is_edited(name), stamp_of(self._guides.get(name))
        try:
            self._early = self._early | self._build_page(SinglePage(address=name, is_first=not self.is_built))
        except (Exception, SystemExit):
            # Only log this at debug level. The build of the whole site will hit the same error and report it.
            log.debug(f"guidebook: {name} cannot be built alone", exc_info=True)
        self._stamps[name] = stamp
        self._tried.add(name)
        if is_edited:
            self._scheduler.want_site()

    def _build_site(self, build: Callable[[], None]) -> None:
        """Build the whole site. If that fails, the last good one is still served."""
        assert self._scheduler
        if causes := failure_of(build, self._hook_files):
            verdict = (
                "This is the last site that could be built." if self.is_built else "The site cannot be built."
            )
            self._failure = [verdict, *causes]
            return
        assets = _assets_state(self._root)
        if self._assets and assets != self._assets:
            self.asset_changes += 1
        self._failure, self._assets = [], assets
        if not self._scheduler.is_site_wanted:
            self._early = {}
        # Import the Markdown renderer now, so that the first edit is not delayed by the import. A build that
        # found every page in the cache has not imported it.
        importlib.import_module("guidebook.reading.markdown.rendering")
        importlib.import_module("guidebook.reading.markdown.highlighting")


def _assets_state(root: Path) -> str:
    files = (
        path
        for name, path in files_below(root)
        if (mimetypes.guess_type(name)[0] or "").startswith(_ASSET_TYPES)
    )
    return digest(*(f"{path} {stamp_of(path)}" for path in files))
