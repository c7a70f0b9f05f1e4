"""Plan `guidebook backport`: apply the development version's edits to the same pages in other versions."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path

from msgspec import Struct

from guidebook.book import Book, assemble
from guidebook.catalog.model import Catalog, GuidePage
from guidebook.editing.patch import Edit, patch_file
from guidebook.editing.plans import Plan, PlannedSite
from guidebook.errors import GuidebookError, reading
from guidebook.reading.model import Guide, SourceVersion
from guidebook.sources.checkout import Checkout, checkout_of
from guidebook.sources.corrections.patches import patch_content
from guidebook.sources.folder import FolderTree
from guidebook.sources.releases import version_key
from guidebook.sources.tree import is_below
from guidebook.support.text import counted, decode
from guidebook.support.values import grouped


class Backport(Struct, frozen=True):
    """The result of applying one file's edits to one version."""

    path: str
    version: str
    # The guide to edit, or None if this version lacks the page or its translation.
    target: Guide | None = None
    edits: list[Edit] = []
    before: bytes = b""
    after: bytes = b""
    # The file on disk, if it is in a working tree, and whether it has uncommitted changes.
    file: Path | None = None
    is_dirty: bool = False


def plan_backports(site: PlannedSite, since: str, patterns: tuple[str, ...]) -> Plan:
    """Plan the backports.

    A version in a local folder is edited directly. For a version on another branch, write a patch file.
    """
    with site.open_project(site.config_file, site.files) as project:
        book = assemble(project.with_task(editions=""))
    backports, left_out = _backports(book, since, _versions(book.catalog, patterns))
    changed = [each for each in backports if each.after != each.before]
    files = {each.file: each.after for each in changed if each.file and not each.is_dirty}
    patches = dict(_patches([each for each in changed if not each.file], site.folder))
    lines = [
        *_account(backports),
        *(f"{path}: not carried, as it is new, gone or no published page" for path in left_out),
        *(f"Write {patch}; use `git apply` on that version's branch." for patch in patches),
        f"Change {counted(len(files), 'file')}.",
    ]
    return Plan(files | patches, lines, has_failed=any(each.is_dirty for each in changed))


def _backports(book: Book, since: str, versions: list[str]) -> tuple[list[Backport], list[str]]:
    """Return the backports, and the paths of the changed files that cannot be backported.

    Those are the files that are new, deleted, or not a published page.
    """
    catalog, backports, left_out, is_found = book.catalog, list[Backport](), list[str](), False
    newest = {
        catalog.edition_in(series, series.names[0], "").version: None for series in catalog.series.values()
    }
    pages = {
        page.guide: page
        for page in book.links
        if page.guide.language == page.edition.language
        and (page.versioned or page.series)
        and catalog.version_name(page) == catalog.series[page.series].names[0]
    }
    for source in dict.fromkeys(each for version in newest for each in catalog.sources[version]):
        series = catalog.series[source.name if source.options.versions else ""]
        if not any(each in pages for each in source.guides):
            continue
        tree = source.tree
        if source.is_own or not source.options.versioned or not isinstance(tree, FolderTree):
            continue
        if not (checkout := checkout_of(tree.root)) or not (commit := checkout.commit_of(since)):
            continue
        is_found, changes, dirty = True, checkout.changes(commit), checkout.changes("HEAD")
        for guide in (each for each in source.guides if each in pages):
            if old := changes.get(tree.root / guide.path):
                del changes[tree.root / guide.path]
                texts = _texts(checkout, commit, old, guide)
                backports.extend(
                    _backport(book, pages[guide], texts, each, dirty)
                    for each in versions
                    if texts[0] != texts[1] and each in series.names[1:]
                )
        left_out.extend(_within(book, source, tree.root, changes))
    if not is_found:
        raise GuidebookError(
            f'no source with versions is a git checkout without `ref` that has the commit "{since}"'
        )
    return backports, left_out


def _patch_of(backports: list[Backport]) -> bytes:
    """Return the backports as a patch for `git apply` at the repository's root."""
    return b"".join(
        patch_content(each.target.path, each.before, each.after) for each in backports if each.target
    )


def _texts(checkout: Checkout, commit: str, old: Path, guide: Guide) -> tuple[str, str]:
    with reading(f"{guide.source.name}:{guide.path}"):
        return decode(checkout.content_at(commit, old)), decode(guide.source.tree.read(guide.path))


def _backport(
    book: Book, page: GuidePage, texts: tuple[str, str], version: str, dirty: Container[Path]
) -> Backport:
    guide = page.guide
    edition = book.catalog.edition_in(book.catalog.series[page.series], version, guide.language)
    other = book.counterparts.same(page, edition)
    if not other or other.kind != "guide":
        return Backport(guide.path, version)
    if (other.guide.language, other.guide.source.name) != (guide.language, guide.source.name):
        return Backport(guide.path, version)
    tree, path = other.guide.source.tree, other.guide.path
    before = tree.originals.get(path) or tree.read(path)
    with reading(f"{tree.source}:{path}"):
        after, edits = patch_file(*texts, before)
    file = tree.root / (tree.locate(path) or path) if isinstance(tree, FolderTree) else None
    return Backport(guide.path, version, other.guide, edits, before, after, file, file in dirty)


def _within(book: Book, source: SourceVersion, root: Path, files: Iterable[Path]) -> Iterator[str]:
    """Yield the path, relative to `root`, of each file that is inside the source's folders.

    Skip the files of a release that is stored in one of those folders, such as `docs/v1.0/` inside `docs/`.
    """
    releases = {
        folder for other in book.catalog.all_sources if other.tree is source.tree for folder in other.folders
    } - set(source.folders)
    for path in (file.relative_to(root).as_posix() for file in files if file.is_relative_to(root)):
        if any(is_below(path, each) for each in source.folders) and not any(
            is_below(path, each) for each in releases
        ):
            yield path


def _versions(catalog: Catalog, patterns: tuple[str, ...]) -> list[str]:
    others = list(dict.fromkeys(name for series in catalog.series.values() for name in series.names[1:]))
    chosen = set()
    if not others:
        raise GuidebookError("the site has only one version")
    for pattern in " ".join(patterns or ["*"]).replace(",", " ").split():
        key = version_key(pattern)
        matched = [each for each in others if fnmatchcase(each, pattern) or version_key(each) == key]
        if not matched:
            raise GuidebookError(f'--to: no version matches "{pattern}" ({", ".join(others)})')
        chosen.update(matched)
    return [each for each in others if each in chosen]


def _patches(backports: list[Backport], folder: Path) -> Iterator[tuple[Path, bytes]]:
    by_branch = grouped(backports, lambda each: (each.target and each.target.source.name, each.version))
    for (source, version), own in by_branch.items():
        content = _patch_of(own)
        stem = f"backport-{source}-{version}"
        paths = (folder / (f"{stem}-{n}.patch" if n > 1 else f"{stem}.patch") for n in count(1))
        yield next(path for path in paths if not path.exists() or path.read_bytes() == content), content


def _account(backports: list[Backport]) -> Iterator[str]:
    results: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for each in backports:
        results[each.path][_result(each)].append(each.version)
    for path, versions in results.items():
        yield path
        yield from (f"  {', '.join(names)}: {result}" for result, names in versions.items())


def _result(backport: Backport) -> str:
    if not backport.target:
        return "the page is not there"
    if backport.is_dirty and backport.after != backport.before:
        return f"left alone, as {backport.target.path} has uncommitted changes"
    lines = defaultdict(list)
    for edit in backport.edits:
        lines[edit.outcome.replace("not there", "the text is not there")].append(str(edit.line))
    if len(lines) == 1:
        return next(iter(lines))
    return "; ".join(f"{outcome} (line {', '.join(numbers)})" for outcome, numbers in lines.items())
