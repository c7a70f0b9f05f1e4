"""Derive a site's home page, name, description and logo from a code repository's README."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from guidebook import limits
from guidebook.editing.starting.branding import (
    NO_TITLE,
    is_drawn_in_white,
    project_description,
    project_logo,
    project_name,
)
from guidebook.editing.starting.readme import Readme, read_readme
from guidebook.reading.front_matter import split_page
from guidebook.reading.identity import Identity, text_option
from guidebook.reading.model import Detected
from guidebook.reading.other_generators import other_generator
from guidebook.reading.translation_names import languages_with
from guidebook.sources.tree import Tree, join
from guidebook.support.file_names import is_index_name, is_markdown, without_suffix
from guidebook.support.languages import words_for
from guidebook.support.text import humanize

# An index page needs this many words to count as a home page. A shorter one usually just links elsewhere, or
# is filled in by a theme.
_FEWEST_WORDS = 50
# A heading within this many characters of a page's start may be its title.
_TOP = 500


def with_identity(tree: Tree, detected: Detected, repository: str) -> Detected:
    """Add the repository's name, description, logo and URL, unless a site's own settings provide them."""
    if own := detected.identity:
        # A site in a subfolder belongs to the project's code repository, so link to that.
        url = own.repo_url or (tree.forge.web_url if tree.forge and detected.root else None)
        is_white = _has_white_logo(tree, own, detected.root)
        return replace(detected, identity=replace(own, repo_url=url, is_logo_white=is_white))
    readme = read_readme(tree)
    name = detected.title or (readme and project_name(readme, repository)) or _as_name(repository)
    description, path = project_description(tree, readme), project_logo(tree, readme, name)
    files = {f"logo{posixpath.splitext(path)[1].lower()}": path} if path else {}
    identity = Identity(
        texts={"site_description": {"": description}} if description else {},
        logo=next(iter(files), None),
        favicon=next(iter(files), None),
        files=files,
        repo_url=tree.forge.web_url if tree.forge else None,
    )
    return replace(detected, title=name, identity=identity, is_website=False)


def _has_white_logo(tree: Tree, identity: Identity, root: str) -> bool:
    logo = identity.logo or ""
    path = identity.files.get(logo) or join(root, "static", logo)
    is_svg = logo.endswith(".svg") and tree.is_file(path)
    return "white" in posixpath.basename(path).lower() or (is_svg and is_drawn_in_white(tree.text(path)))


def _as_name(repository: str) -> str:
    # Keep a hyphenated name as it is. Turning `aws-csi-driver` into a phrase would misspell its acronyms.
    return repository if "-" in repository else humanize(repository)


def with_readme_as_home(tree: Tree, detected: Detected, *, is_chosen: bool) -> tuple[Detected, list[str]]:
    """Make the README the home page of a plain Markdown folder. Also return messages about that choice.

    `is_chosen` says whether the user named the folder.
    """
    (name, source), *_ = detected.sources.items()
    if not (readme := read_readme(tree)):
        return detected, list(_unread_readmes(tree))[:1]
    if is_chosen and not any(map(is_markdown, tree.files(source["path"]))):
        return detected, []
    if index := _better_home(tree, source["path"], readme, is_chosen):
        advice = f"`home: {readme.path}` on the source puts it there"
        return _with_home_title(tree, detected, index), [
            f"The home page is {index}, and {readme.path} is left out: {advice}."
        ]
    languages = languages_with(tree, readme.path, source["path"], detected.options["languages"])
    labels = {each: words_for(each, {})["home"] for each in languages}
    page: dict[str, Any] = {"label": text_option(labels, languages[0])}
    if readme.title is None or NO_TITLE.fullmatch(readme.title):
        page["title"] = detected.title
    changed = replace(
        detected,
        sources={name: source | {"home": readme.path}},
        options=detected.options | {"languages": languages, "pages": {"index": page}},
    )
    return changed, [f"The home page is {readme.path}."]


def _with_home_title(tree: Tree, detected: Detected, index: str) -> Detected:
    """Title the home page with the site's name, if it would otherwise be titled by its file name."""
    page = split_page(tree.read(index, limits.PAGE_BYTES + 1))
    if page.meta.get("title") or re.search(r"(?im)^(#+ |=+\s*$)|<h1", page.body.strip()[:_TOP]):
        return detected
    pages = {without_suffix(posixpath.basename(index)): {"title": detected.title}}
    return replace(detected, options=detected.options | {"pages": pages})


def _unread_readmes(tree: Tree) -> Iterator[str]:
    """Yield the reason why each README at the repository's root cannot be read."""
    for name in (each for each in tree.entries("") if each.lower().partition(".")[0] == "readme"):
        if not is_markdown(name):
            yield f"{name} is not the home page, since only Markdown is read."
        elif tree.is_file(name) and (error := split_page(tree.read(name, limits.PAGE_BYTES + 1)).error):
            yield f"{name} is not the home page: at line {error[1]}, {error[0]}."


def _better_home(tree: Tree, folder: str, readme: Readme, is_chosen: bool) -> str | None:
    """Return the path of the folder's index page if it should be the home page instead of the README.

    The index page wins if the user named the folder, if it has the same text as the README, or if it is the
    home page of another generator's site. Otherwise return None.
    """
    # `index.md` is the folder's index page, even if a README is beside it.
    for name in sorted(tree.entries(folder), key=lambda name: not name.startswith("index.")):
        path = join(folder, name)
        if not (is_markdown(name) and is_index_name(without_suffix(name)) and tree.is_file(path)):
            continue
        if tree.locate(path) == readme.path:
            return None
        is_full = len(split_page(tree.read(path)).body.split()) >= _FEWEST_WORDS
        if (
            is_chosen
            or tree.text(path) == tree.text(readme.path)
            or (is_full and other_generator(tree, folder))
        ):
            return path
    return None
