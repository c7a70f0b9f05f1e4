"""Find a site's templates for shortcodes and pages, in its own layouts and in those of its themes."""

import posixpath
import re
from functools import partial

from guidebook.formats.hugo.config import Site
from guidebook.reading.model import Definition, SourceVersion
from guidebook.sources.tree import Tree, below, join
from guidebook.support.values import mapping, sequence, text_of

# The themes whose shortcodes the built-in templates imitate.
_KNOWN_THEME = re.compile(r"(?i)(themes|_vendor)/.{0,200}?(docsy|hugo-book|learn|hextra|geekdoc)")
_PAGE_LAYOUT = re.compile(r"(?!_?(?:partials|shortcodes|markup)/)(?:(?P<type>[^/]+)/)?(?P<name>[^/.]+)\.html")
_LISTS_PAGES = re.compile(r"\brange\b[^{}]{0,200}Pages\b")
# Matches where a template writes data, or a list from the front matter.
_ADDS_CONTENT = re.compile(
    r"(?i)\bsite\.Data\b|getJSON|GetRemote|\brange\b[^{}]{0,40}(?<![\w$])\.Params\.(?!tags|categ|author)"
    r"|\bwith \.Params\.(?!tags|categ|author)\w+ *-?\}\}[^{}]{0,200}\{\{-? *range"
)


def layout_folders(tree: Tree, site: Site) -> tuple[str, ...]:
    """Return the template folders in Hugo's lookup order.

    Stop at the first theme whose files are not in the repository, since it could override the later ones.
    """
    config = site.config
    folders = [mount.folder for mount in site.mounts if mount.target == "layouts"]
    folders = folders or [join(site.root, text_of(config.get("layoutdir")) or "layouts")]
    folders += [mount.folder for mount in site.mounts if mount.target.startswith("layouts/")]
    imports = map(mapping, sequence(mapping(config.get("module")).get("imports")))
    homes = ("_vendor", text_of(config.get("themesdir")) or "themes")
    for name in [*(each.get("path") for each in imports), *sequence(config.get("theme"))]:
        roots = (join(site.root, home, str(name)) for home in homes)
        if not (root := next((each for each in roots if tree.is_folder(each) and tree.entries(each)), None)):
            break
        folders.append(join(root, "layouts"))
    return tuple(folders)


def _page_layouts(tree: Tree, site: Site) -> dict[str, re.Match[str]]:
    """Return the site's own page templates, each with the content type and the name in its path."""
    folder = layout_folders(tree, site)[0]
    return {
        path: found for path in tree.files(folder) if (found := _PAGE_LAYOUT.fullmatch(below(path, folder)))
    }


def section_lists(tree: Tree, site: Site) -> dict[str, bool]:
    """Say for each content type whether the site's own section template lists the section's pages.

    The key "" stands for the default template.
    """
    return {
        (found["type"] or "").removeprefix("_default"): bool(_LISTS_PAGES.search(tree.text(path)))
        for path, found in sorted(_page_layouts(tree, site).items())
        if found["name"] in ("list", "section")
    }


def layouts_with_content(tree: Tree, site: Site) -> list[str]:
    """Return the site's own page templates that show more than a page's text, apart from the home page's."""
    return [
        path
        for path, found in _page_layouts(tree, site).items()
        if found["name"] not in ("index", "home", "baseof", "404") and _ADDS_CONTENT.search(tree.text(path))
    ]


def find_definition(name: str, source: SourceVersion) -> Definition | None:
    from guidebook.formats.hugo.go_inner import always_shows_inner

    if not (paths := _templates(source, "shortcodes", name)):
        return None
    partial_text = partial(_partial_text, source)
    return Definition(
        paths=tuple(paths),
        shows_inner=all(always_shows_inner(source.tree.text(path), partial_text) for path in paths),
        is_known=bool(_KNOWN_THEME.search(paths[0])),
    )


def _partial_text(source: SourceVersion, name: str) -> str:
    paths = _templates(source, "partials", posixpath.splitext(name)[0])
    return source.tree.text(paths[0]) if len(paths) == 1 else ""


def _templates(source: SourceVersion, kind: str, name: str) -> list[str]:
    """Return the template files that Hugo may use for `name`. There can be one per language and section."""
    found = []
    pattern = re.compile(rf"(?i)(.*/)?_?{kind}/{re.escape(name)}(\.[\w.-]+)?\.(?:html|md)")
    for folder in source.site.component_folders:
        # A Hugo mount can point straight at a `shortcodes` or `partials` folder. Match from its parent then,
        # since the pattern expects that folder name in the path.
        base = posixpath.dirname(folder) if folder.endswith(kind) else folder
        matches = {path: pattern.fullmatch(below(path, base)) for path in source.tree.files(folder)}
        found += [path for path, match in matches.items() if match]
        if any(match and not match.lastindex for match in matches.values()):
            break
    return found
