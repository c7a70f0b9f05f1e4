"""Stop an excluded guide from being published by accident when upstream renames its file."""

from collections.abc import Iterable, Iterator, Mapping

from pathspec import GitIgnoreSpec

from guidebook.catalog.model import Catalog, guide_pages
from guidebook.errors import GuidebookError
from guidebook.reading.model import SourceVersion
from guidebook.reading.selection import EXCLUDED
from guidebook.sources.folder import FolderTree
from guidebook.stored.lock import Excluded, Lock
from guidebook.support.file_names import is_markdown
from guidebook.support.similarity import fingerprint, is_same_guide
from guidebook.support.text import digest


def excluded_paths(source: SourceVersion) -> list[str]:
    withheld = source.withheld.items()
    return [path for path, why in withheld if why.reason == EXCLUDED.reason and is_markdown(path)]


def excluded_records(catalog: Catalog) -> Iterator[Excluded]:
    """Yield a lock file record for each excluded guide of a local folder.

    The records are used to detect renames. A git source needs none, since its old commit can be read instead.
    """
    for source in (each for each in catalog.all_sources if isinstance(each.tree, FolderTree)):
        patterns = {each: GitIgnoreSpec.from_lines([each]) for each in source.options.exclude}
        for path in excluded_paths(source):
            # A pattern may be relative to any parent folder, so try each tail of the path.
            names = [path.split("/", depth)[-1] for depth in range(path.count("/") + 1)]
            pattern = next((each for each, spec in patterns.items() if any(map(spec.match_file, names))), "")
            if pattern and not source.tree.is_ignored(path):
                yield Excluded(source.name, pattern, digest(path), fingerprint(source.tree.text(path)))


def refuse_renamed_in_folders(catalog: Catalog, lock: Lock) -> None:
    """Raise an error if an excluded guide in the lock file is gone, and a new guide contains its text."""
    for name in sorted({record.source for record in lock.excluded}):
        sources = [each for each in catalog.all_sources if each.name == name]
        patterns = {pattern for each in sources for pattern in each.options.exclude}
        withheld = {digest(path) for each in sources for path in each.withheld}
        gone = [
            (f'a guide of "{record.pattern}"', record.fingerprint)
            for record in lock.excluded
            if record.source == name and record.pattern in patterns and record.path_digest not in withheld
        ]
        if gone:
            known = {record.id for record in lock.addresses}
            pages = guide_pages(catalog.by_address.values())
            new = {each.guide for each in pages if each.guide.source.name == name and each.id not in known}
            refuse_renamed(name, gone, {each.path: each.source.tree.text(each.path) for each in new})


def refuse_renamed(source: str, gone: Iterable[tuple[str, str]], new: Mapping[str, str]) -> None:
    """Raise an error if a new guide looks like an excluded guide under a new name.

    `gone` contains the name and fingerprint of each excluded guide that has disappeared. `new` maps the path
    of each new guide to its text.
    """
    gone = list(gone)
    fingerprints = {path: fingerprint(new[path]) for path in (sorted(new) if gone else ())}
    renames = [
        f"{old} to {path}"
        for old, was in gone
        for path, now in fingerprints.items()
        if is_same_guide(was, now)
    ]
    if renames:
        raise GuidebookError(
            f'the source "{source}" has renamed {", ".join(renames)}, which `exclude` would no longer '
            "withhold; add the new name to `exclude`, or take the old one out"
        )
