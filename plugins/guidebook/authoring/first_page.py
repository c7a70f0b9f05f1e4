"""Choose the page at which a preview opens."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.editions import Revisions, build_catalog
from guidebook.catalog.followed_options import followed_options
from guidebook.catalog.loading.read_cache import ReadCache
from guidebook.catalog.loading.site_sources import read_sources
from guidebook.catalog.model import Catalog, GuidePage, guide_pages
from guidebook.config.project import Project
from guidebook.errors import GuidebookError
from guidebook.reading.model import SourceVersion
from guidebook.sources.folder import FolderTree
from guidebook.sources.git import ask, git
from guidebook.stored.lock import read_lock
from guidebook.support.file_names import is_markdown

# How many commits are searched for the last one that changed a guide.
_COMMITS = 200


class FirstPage(Struct, frozen=True):
    # None if the site shows no guide of the checkout.
    page: GuidePage | None
    # A message that explains why the requested or last edited file is not shown, or "".
    note: str = ""


def file_on_disk(source: SourceVersion, path: str) -> Path | None:
    return source.tree.root / path if isinstance(source.tree, FolderTree) else None


def first_page(project: Project, root: Path, wanted: Path) -> FirstPage:
    """Return the page of the most recently edited guide in the checkout at `root`.

    `wanted` limits the search to one folder or one file.
    """
    lock = read_lock(project.lock_file)
    project = replace(project, options=followed_options(project.options, lock.renames)[0])
    catalog = build_catalog(read_sources(project, lock.pins, ReadCache()), project, Revisions())
    pages: dict[Path, GuidePage] = {}
    for page in guide_pages(catalog.by_address.values()):
        file = file_on_disk(page.guide.source, page.guide.path)
        if file and file.is_relative_to(root) and page.guide.language == page.edition.language:
            pages.setdefault(file, page)
    reasons = _left_out(catalog)
    files = _by_last_edit([each for each in {**pages, **reasons} if each.is_relative_to(wanted)], root)
    note = ""
    if files and files[0] not in pages:
        note = f"{files[0].relative_to(root)} is not shown: {reasons[files[0]]}"
    elif not files and pages:
        note = f"The site has no guide from {wanted.relative_to(root)}."
    return FirstPage(next((pages[each] for each in [*files, *pages] if each in pages), None), note)


def _left_out(catalog: Catalog) -> dict[Path, str]:
    """Map each local guide that is not published to the reason why."""
    reasons = {
        file_on_disk(source, path): why.reason
        for source in catalog.all_sources
        for path, why in source.withheld.items()
        if is_markdown(path)
    }
    for source in catalog.all_sources:
        for fault in source.findings:
            file = file_on_disk(source, fault.origin.path)
            if fault.code == "page-unreadable" and file in reasons:
                cause = fault.message.removeprefix("the page is left out: ")
                reasons[file] = f"at line {fault.origin.line}, {cause}"
    for each in catalog.replaced:
        reason = f"the site has {each.by.source.name}:{each.by.path} in its place"
        reasons[file_on_disk(each.guide.source, each.guide.path)] = reason
    return {file: reason for file, reason in reasons.items() if file}


def _by_last_edit(files: list[Path], root: Path) -> list[Path]:
    """Sort files newest first: uncommitted files by modification time, then the rest by last commit.

    Modification times are not used for committed files, because in a fresh clone they only show the order in
    which git wrote the files.
    """
    files = [each for each in files if each.is_file()]
    try:
        status = git(root, "--no-optional-locks", "status", "--porcelain", "-z", "-uall", "--no-renames", ".")
    except GuidebookError:
        status = None
    if status is None or ask(root, "rev-parse", "--show-prefix"):
        return sorted(files, key=lambda file: -file.stat().st_mtime)
    uncommitted = {root / entry[3:] for entry in status.decode(errors="surrogateescape").split("\0") if entry}
    flags = ["-z", "--name-only", "--no-renames", "--no-show-signature", "--format=%x01", f"-{_COMMITS}"]
    ages: dict[str, int] = {}
    for age, commit in enumerate(ask(root, "log", *flags).split("\x01")):
        for name in commit.split("\0"):
            ages.setdefault(name.lstrip("\n"), age)

    def key(file: Path) -> tuple[int, float]:
        if file in uncommitted:
            return -1, -file.stat().st_mtime
        return ages.get(file.relative_to(root).as_posix(), _COMMITS + 1), 0

    return sorted(files, key=key)
