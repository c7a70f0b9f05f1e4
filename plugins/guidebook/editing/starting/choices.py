"""Messages from `init` about what else the user could publish: other folders, releases and submodules."""

import re
import shlex
from collections.abc import Iterator

from guidebook.book import Book
from guidebook.catalog.loading.submodules import unread_submodules
from guidebook.editing.starting.detection import other_readings, pages_folder
from guidebook.errors import GuidebookError
from guidebook.reading.model import Detected
from guidebook.sources.releases import usual_pattern, versions_in
from guidebook.sources.source import Source
from guidebook.sources.tree import Tree
from guidebook.support.text import first_of, one_line

_DOCUMENTATION = re.compile(r"(?i)(^|[/_.-])(docs?|documentation|wiki|website|site|book|manual|guides?)$")
_MOST_READINGS = 3


def reading_lines(tree: Tree, detected: Detected, book: Book) -> Iterator[str]:
    """If other folders also contain guides, yield a message with the `--path` flag that selects each one."""
    # Do not suggest a folder whose pages are already read. That can be a folder outside the detected site, as
    # when a site in `website/` reads `docs/`.
    read = {folder for each in book.catalog.all_sources if not each.is_own for folder in each.folders}
    if others := [each for each in other_readings(tree, detected) if each not in read][:_MOST_READINGS]:
        taken, *flags = (
            f"`--path {one_line(shlex.quote(each or '.'))}`" for each in (pages_folder(detected), *others)
        )
        yield f"Other folders hold guides too. This site is {taken}; for them, use {' or '.join(flags)}."


def release_lines(source: Source, detected: Detected) -> Iterator[str]:
    """Yield a suggestion to publish versions, if the repository has release branches or tags."""
    if detected.options.get("versions"):
        return
    try:
        refs = source.refs
    except GuidebookError:
        # Suggest nothing. A plain folder has no refs, and a shallow checkout may be unable to list them.
        return
    if not (pattern := usual_pattern(refs)):
        return
    name = next(iter(detected.sources))
    yield (
        f"It has the releases {first_of(versions_in(pattern, refs), 3)}. To publish them, give the source "
        f'`release_ref: "{pattern}"`, and set `versions: {{from: {name}, keep: 3}}`.'
    )


def submodule_lines(tree: Tree) -> Iterator[str]:
    """Yield a message for each submodule whose name suggests documentation, since submodules are not read."""
    for path in filter(_DOCUMENTATION.search, unread_submodules(tree)):
        yield (
            f"{one_line(path)} is a submodule, whose pages are not read. Give its repository, "
            "which .gitmodules names, to `guidebook init` or `guidebook add`."
        )
