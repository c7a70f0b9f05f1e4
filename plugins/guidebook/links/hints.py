"""Suggest what the author of a broken link meant."""

import posixpath
import re
from functools import partial

from guidebook.catalog.model import Catalog, Contents, Page, address_key, is_unlisted
from guidebook.links.model import Missing
from guidebook.links.redirects.moves import Moves
from guidebook.reading.model import Guide
from guidebook.sources.tree import Tree, below, is_below
from guidebook.support.file_names import is_markdown, without_suffix
from guidebook.support.text import did_you_mean, nearest


def hint_for(written: str, missing: Missing, guide: Guide, catalog: Catalog, page: Page, moves: Moves) -> str:
    """Return the advice for a broken link. It names no hidden file, since previews show it."""
    contents = catalog.editions[page.edition]
    if re.fullmatch(r"[\w.+-]+@[\w-]+\.[a-z.]+", written):
        return f'; did you mean "mailto:{written}"?'
    if written.startswith("www."):
        return f'; did you mean "https://{written}"?'
    if moved := moves.found.get(f"/{address_key(written)}/"):
        return f'; the page is now "/{moved.address}"'
    if renamed := _renamed(written, missing, guide, contents, page, moves):
        return f'; the page is now "{renamed}"'
    if written.startswith("/") and guide.source.links.route and not posixpath.splitext(written)[1]:
        hint = did_you_mean(
            written, (f"/{each.address}" for each in contents.pages.values() if not is_unlisted(each))
        )
        return hint or "; `elsewhere:` can send it to a part of the site that is built elsewhere"
    guides = [
        each.path for each in guide.source.guides if each.language == guide.language and not each.is_unlisted
    ]
    found = _nearest_file(missing, guides)
    if found and found not in guides and _is_hidden(found, missing.tree, catalog):
        return ""
    return f'; did you mean "{found if "://" in written else _relative(found, guide)}"?' if found else ""


def _renamed(
    written: str, missing: Missing, guide: Guide, contents: Contents, page: Page, moves: Moves
) -> str | None:
    folder = next((each for each in guide.source.folders if is_below(missing.path, each)), "")
    old_ids = map(
        without_suffix, (below(missing.path, folder), posixpath.normpath(f"{page.id}/../{written}"))
    )
    renames = moves.renames.get(page.edition.version, {})
    successor = next((contents.pages.get(renames[old]) for old in old_ids if old in renames), None)
    if not successor or successor.kind == "listing":
        return None
    if guide.source.links.route is None:
        return _relative(successor.guide.path, guide)
    suffix = posixpath.splitext(successor.guide.path)[1] if is_markdown(written) else ""
    return posixpath.relpath(f"/{successor.id}", f"/{posixpath.dirname(page.id)}") + suffix


def _nearest_file(missing: Missing, guides: list[str]) -> str | None:
    """Return a file of the same name in another folder, or else the closest spelling of the path."""
    tree, name = missing.tree, posixpath.basename(missing.path)
    if is_markdown(name) and (
        same := [path for path in guides if posixpath.basename(path).lower() == name.lower()]
    ):
        return nearest(missing.path, same) or same[0]
    found = ""
    for step in missing.path.split("/"):
        names = tree.entries(found)
        if not (best := step if step in names else nearest(step, names)):
            return None
        found = posixpath.join(found, best)
    return found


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
