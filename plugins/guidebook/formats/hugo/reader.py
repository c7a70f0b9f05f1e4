"""Read one version of a Hugo site's docs, or its blog, other pages or static files, in all languages."""

import posixpath
import re
from typing import Any
from urllib.parse import urlsplit

from guidebook.formats.hugo.blog import blog_sections, read_blog
from guidebook.formats.hugo.config import Site, read_site
from guidebook.formats.hugo.content import NOT_MOUNTED, content_files, is_left_out_by_mounts
from guidebook.formats.hugo.layouts import layout_folders
from guidebook.formats.hugo.menus import read_outline, sidebar_menu
from guidebook.formats.hugo.pages import guides_of, linked_pages
from guidebook.formats.hugo.releases import Releases, find_releases
from guidebook.reading.model import Guide, HeldVersions, LinkRules, Outline, Request, SiteData, SourceVersion
from guidebook.reading.posts import Blog
from guidebook.reading.reader import Reader
from guidebook.reading.redirects_file import read_redirects
from guidebook.reading.standalone import standalone_outline
from guidebook.reading.static_files import static_source
from guidebook.sources.tree import Tree, below, is_below, join
from guidebook.stored.lock import DEVELOPMENT
from guidebook.support.languages import match_language
from guidebook.support.values import is_true, mapping, nested, sequence, site_url_of


def versions(request: Request) -> HeldVersions:
    releases = _open(request)[2]
    return HeldVersions({name: name for name in releases.names}, releases.has_development)


def read(request: Request, version: str) -> SourceVersion:
    reader, site, releases = _open(request)
    folder = releases.folder(version)
    # Skip the folders of releases and blogs, which can lie inside the documentation's folder.
    blogs = blog_sections(request.tree, site) if request.options.blog else []
    apart = [*(releases.folder(name) for name in releases.names if version == DEVELOPMENT), *blogs]
    others = tuple(f"{each}/" for each in apart)
    files = content_files(reader, site, folder, lambda name: not name.startswith(others))
    guides = guides_of(reader, site, files, folder)
    usual = (version or posixpath.basename(site.section) or "docs").lower()
    menu = sidebar_menu(usual, any(usual in site.menus(code) for code in site.settings), guides)
    configured = {
        language: site.menus(code).get(menu, []) for language, code in _codes(site, request).items()
    }
    outline = read_outline(menu, configured, guides, folder)
    outline.links.extend(linked_pages(reader, site, files, folder))
    is_first = version == (DEVELOPMENT if releases.has_development else releases.names[0])
    if is_first:
        _name_what_is_ignored(reader, site)
    return reader.source(
        **_shared_fields(site, request, releases.pattern, folder),
        guides=guides,
        outline=outline,
        version_labels={"": re.sub(r"(?<=\d)-(?=\d)", ".", version)},
        redirects=read_redirects(reader, join(site.root, "static/_redirects")) if is_first else [],
    )


def read_standalone(request: Request) -> SourceVersion:
    reader, site, releases = _open(request)
    names = [*releases.names, DEVELOPMENT] if releases.has_development else list(releases.names)
    folders = [releases.folder(name) for name in names]
    folders += blog_sections(request.tree, site) if request.options.blog else []
    files = content_files(reader, site, "", lambda name: not any(is_below(name, each) for each in folders))
    guides = guides_of(reader, site, files, None)
    return reader.source(
        **_shared_fields(site, request, "", ""),
        guides=guides,
        # Keep the docs folder out of the standalone pages' navigation. The only standalone page that it can
        # contain is the one that lists the releases.
        outline=standalone_outline(guides, unlisted=site.section),
    )


def read_blogs(request: Request) -> SourceVersion:
    reader, site, _ = _open(request)
    found: list[tuple[Blog, list[Guide]]] = []
    for section in blog_sections(request.tree, site):
        guides = guides_of(reader, site, content_files(reader, site, section, bool), None)
        found.append(read_blog(reader, site, section, guides, _codes(site, request), not found))
    return reader.source(
        **_shared_fields(site, request, "", ""),
        guides=[guide for _, guides in found for guide in guides],
        outline=Outline(complete=True),
        blogs=[blog for blog, _ in found],
    )


def read_static(request: Request) -> SourceVersion:
    site = _open(request)[1]
    mounted = [
        (below(each.target, "static"), each.folder) for each in site.mounts if is_below(each.target, "static")
    ]
    # Reverse the `staticDir` folders. If several contain the same file, Hugo uses the last one.
    folders = mounted or [("", folder) for folder in reversed(_static_folders(site))]
    source = static_source(request, folders)
    for path in source.static_files.values():
        if is_left_out_by_mounts(site, path, f"{request.tree.source}:{site.file}"):
            source.withheld[path] = NOT_MOUNTED
    return source


def _static_folders(site: Site) -> tuple[str, ...]:
    return tuple(join(site.root, str(each)) for each in sequence(site.config.get("staticdir")) or ["static"])


def _open(request: Request) -> tuple[Reader, Site, Releases]:
    reader = Reader(request)
    site = read_site(reader, join(request.options.path))
    return reader, site, find_releases(request.tree, site, are_expected=request.has_versions)


def _codes(site: Site, request: Request) -> dict[str, str]:
    """Map each of this site's languages to its code in upstream's Hugo configuration, if it has one there."""
    codes = {each: code for each in request.languages if (code := match_language(each, site.content))}
    return {request.languages[0]: next(iter(site.content))} | codes


def _shared_fields(site: Site, request: Request, pattern: str, folder: str) -> dict[str, Any]:
    codes, root = _codes(site, request), site.root
    homes = tuple(dict.fromkeys(site.content[code] for code in codes.values()))
    layouts = layout_folders(request.tree, site)
    # Pages may show the images of a theme, whose `static` is beside its `layouts`.
    static = (*_static_folders(site), *(join(each, "../static") for each in layouts[1:]))
    mounted = (
        mount.folder
        for mount in site.mounts
        if is_below(mount.target, join("content", folder)) and mount.folder not in homes
    )
    maths = nested(site.config, "markup", "goldmark", "extensions", "passthrough", "enable")
    return {
        "other_page_folders": tuple(site.content.values()),
        "folders": (*(join(home, folder) for home in homes), *mounted),
        "links": LinkRules(
            roots=(*static, *site.content.values(), join(root, "content"), join(root, "assets")),
            static=(*static, *site.content.values()),
            route=join(pattern, "{page}"),
            base_path=urlsplit(site_url_of(site.config.get("baseurl")) or "/").path,
            prefers_addresses=True,
            # Let anchors differ from heading ids in punctuation. Links may have been written for Hugo before
            # 0.60, which turned all punctuation in an id into hyphens.
            loose_anchors=True,
            mounts=tuple((join(root, mount.target), mount.folder) for mount in site.mounts),
            redirects_template=_redirects_template(request.tree, site),
        ),
        "site": SiteData(
            params={each: mapping(site.settings[code].get("params")) for each, code in codes.items()}
            | {"": mapping(site.config.get("params"))},
            settings={"title": site.config.get("title"), "url": site.config.get("baseurl")},
            data_folder=join(root, "data"),
            file_roots=(*homes, join(root, "content"), root, join(root, "assets"), *static),
            component_folders=layouts,
        ),
        "features": {"maths": is_true(maths)},
    }


def _redirects_template(tree: Tree, site: Site) -> str | None:
    return tree.first_file(join(site.root, f"layouts/{name}.redirects") for name in ("index", "home"))


def _name_what_is_ignored(reader: Reader, site: Site) -> None:
    config = site.config
    for module in map(mapping, sequence(mapping(config.get("module")).get("imports"))):
        path, mounts = str(module.get("path")), map(mapping, sequence(module.get("mounts")))
        if "docsy" not in path and any(is_below(str(each.get("target")), "content") for each in mounts):
            reader.ignore(f'the content of the module "{path}"', site.file, path, "; add it as a source")
    if template := _redirects_template(reader.tree, site):
        reader.ignore("this template of redirects", template, "", "; write them under `redirects`")
    if isinstance(config.get("permalinks"), list):
        reader.ignore("a list of permalinks", site.file, "permalinks", "; key them by section")
