"""Suggest what the author of a broken link meant."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property, partial

from msgspec import Struct

from guidebook.catalog.model import Catalog, GuidePage, Page, address_key, is_unlisted
from guidebook.config.project import Project
from guidebook.links.mends import recased
from guidebook.links.model import Missing
from guidebook.links.redirects.configured import normal_name
from guidebook.links.redirects.plan import Redirects
from guidebook.reading.model import Guide
from guidebook.sources.tree import Tree, below, is_below
from guidebook.support.file_names import is_markdown, without_suffix
from guidebook.support.text import nearest
from guidebook.support.values import grouped


class Suggestion(Struct, frozen=True):
    # The path to write instead of the link's path.
    path: str
    is_sure: bool = False
    # The page that the link's target became, if it has moved.
    successor: Page | None = None

    @property
    def hint(self) -> str:
        return f'; the page is now "{self.path}"' if self.successor else f'; did you mean "{self.path}"?'


class Suggestions:
    def __init__(self, project: Project, catalog: Catalog, redirects: Redirects) -> None:
        self._catalog = catalog
        self._redirects = redirects
        self._configured = {
            normal_name(old): normal_name(new) for old, new in project.options.redirects.items() if new
        }

    def for_link(self, written: str, missing: Missing, page: GuidePage) -> Iterator[Suggestion]:
        """Yield suggested paths for a broken link, best first.

        Withheld and unlisted files are not suggested, since hints appear in public previews.
        """
        guide, pages = page.guide, self._catalog.editions[page.edition].pages
        if re.fullmatch(r"[\w.+-]+@(?!\dx\.)[\w-]+\.[a-z.]+", written) and not is_markdown(written):
            yield Suggestion(f"mailto:{written}")
        if re.match(r"www\.[^/]+\.", written):
            yield Suggestion(f"https://{written}")
        yield from self._moved(written, missing, page)
        yield from self._in_other_case(written, missing, page)
        if is_address(written, guide):
            others = (each for each in pages.values() if each.id != page.id)
            addresses = (f"/{each.address}" for each in others if not is_unlisted(each))
            if address := nearest(written, addresses):
                yield Suggestion(address)
            return
        guides = [
            each.path
            for each in guide.source.guides
            if each.language == guide.language and not each.is_unlisted and each.path != guide.path
        ]
        found = _nearest_file(missing, guides)
        if found and (found in guides or not _is_hidden(found, missing.tree, self._catalog)):
            if "://" not in written:
                yield Suggestion(_relative(found, guide))
            elif written.endswith(missing.path):
                yield Suggestion(written.removesuffix(missing.path) + found)

    def _moved(self, written: str, missing: Missing, page: GuidePage) -> Iterator[Suggestion]:
        moves, address = self._redirects.moves, f"/{address_key(written)}/"
        if moved := moves.found.get(address):
            # The suggestion is certain only if the redirect leads to the same page at a new address. A
            # deleted page may redirect to its chapter instead, which may not be what the link's author wants.
            renames = moves.renames.get(moved.edition.version, {})
            old_ids = (each.id for each in self._redirects.records if each.address == address)
            is_same = any(renames.get(old, old) == moved.id for old in old_ids)
            yield Suggestion(f"/{moved.address}", is_sure=is_same, successor=moved)
        folder = next((each for each in page.guide.source.folders if is_below(missing.path, each)), None)
        names = [posixpath.normpath(f"{page.id}/../{written}")]
        if folder is not None and missing.tree is page.guide.source.tree:
            names.append(posixpath.join(page.guide.source.options.into, below(missing.path, folder)))
        # A release that was cut after a rename has no record of it, but the development version has.
        renames = moves.renames.get(self._catalog.development_version or "", {})
        renames = renames | moves.renames.get(page.edition.version, {}) | self._configured
        converted = {posixpath.splitext(each)[1].lower() for each in page.guide.source.converted_files}
        for name, suffix in map(posixpath.splitext, names):
            old = name if suffix.lower() in converted else without_suffix(name + suffix)
            successor = self._catalog.editions[page.edition].pages.get(renames.get(old, ""))
            # Suggesting an unlisted page reveals nothing here, since the link's old
            # name already redirects to it.
            if successor and (path := path_to(successor, page, written)):
                # For a full URL the suggestion is uncertain, since the URL may refer to another version.
                yield Suggestion(path, is_sure="://" not in written, successor=successor)

    def _in_other_case(self, written: str, missing: Missing, page: GuidePage) -> Iterator[Suggestion]:
        paths = missing.alternatives or (missing.path,)
        real = [found for path in paths for found in _ignoring_case(missing.tree, path)]
        real = [each for each in real if not _is_hidden(each, missing.tree, self._catalog)]
        if written.startswith("/"):
            real += self._addresses_by_lower_case.get(address_key(written).lower(), ())
        elif not real and is_markdown(written):
            # The link may lead to a page of another source, by that page's id.
            wanted = without_suffix(posixpath.normpath(f"{page.id}/../{written}")).lower()
            pages = self._catalog.editions[page.edition].pages.values()
            real += (each.id for each in pages if each.id.lower() == wanted and not is_unlisted(each))
        spellings = sorted({recased(written, each) for each in real} - {written})
        return (Suggestion(each, is_sure=len(spellings) == 1) for each in spellings)

    @cached_property
    def _addresses_by_lower_case(self) -> dict[str, list[str]]:
        return grouped(self._catalog.public_addresses(), str.lower)


def is_address(written: str, guide: Guide) -> bool:
    return written.startswith("/") and bool(guide.source.links.route) and not posixpath.splitext(written)[1]


def path_to(target: Page, page: GuidePage, written: str) -> str | None:
    """Return the relative path from `page` to `target`, with a file extension if `written` has one."""
    if target.kind == "listing":
        return None
    has_suffix, source = is_markdown(written) or not written, page.guide.source
    guides = (each for each in (target.guide, target.original) if each and each.source is source)
    file = next((each.path for each in guides if each.language == page.guide.language), None)
    # Prefer the file's path to the page id, which may differ. A link to the file works in upstream's own
    # build too.
    if file and (has_suffix or source.links.route is None):
        return _relative(file, page.guide)
    suffix = posixpath.splitext(target.guide.path)[1] if has_suffix else ""
    return posixpath.relpath(f"/{target.id}", f"/{posixpath.dirname(page.id)}") + suffix


def _ignoring_case(tree: Tree, path: str) -> list[str]:
    """Return the files that match a path, ignoring case. The path may omit `.md` or `.mdx`."""
    found = [""]
    for step in path.lower().split("/"):
        found = [
            posixpath.join(folder, name)
            for folder in found
            if not folder or tree.is_folder(folder)
            for name in tree.entries(folder)
            if name.lower() in (step, f"{step}.md", f"{step}.mdx")
        ]
    return found


def _nearest_file(missing: Missing, guides: list[str]) -> str | None:
    """Return a file of the same name in another folder, or else the closest spelling of the path."""
    tree, name = missing.tree, posixpath.basename(missing.path)
    if is_markdown(name) and (
        same := [path for path in guides if posixpath.basename(path).lower() == name.lower()]
    ):
        return nearest(missing.path, same) or same[0]
    found = ""
    for step in missing.path.split("/"):
        # Never suggest an editor's backup file.
        names = [each for each in tree.entries(found) if not each.endswith(("~", ".bak", ".orig", ".swp"))]
        if not (best := step if step in names else _nearest_name(step, names)):
            return None
        found = posixpath.join(found, best)
    return found


def _nearest_name(wrong: str, names: list[str]) -> str | None:
    """Return the closest file name, unless only its extension makes it close."""
    name = nearest(wrong, names)
    return name if name and nearest(posixpath.splitext(wrong)[0], [posixpath.splitext(name)[0]]) else None


def _is_hidden(path: str, tree: Tree, catalog: Catalog) -> bool:
    """Whether a file is withheld or unlisted, or a folder has only such files."""
    sources = (each for each in catalog.all_sources if each.tree is tree)
    unlisted = {guide.path for each in sources for guide in each.guides if guide.is_unlisted}
    withheld = partial(catalog.withholding.is_withheld, tree)
    return all(
        each in unlisted or withheld(each) for each in (tree.files(path) if tree.is_folder(path) else [path])
    )


def _relative(path: str, guide: Guide) -> str:
    return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(guide.path)}")
