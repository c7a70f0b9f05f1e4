"""One version of a Hugo site's documentation, in all languages."""

import posixpath
import re

from guidebook.file_names import is_markdown, split_language, without_suffix
from guidebook.formats.front_matter import split_page
from guidebook.formats.hugo.config import Site, read_site
from guidebook.formats.hugo.menus import page_menus, read_outline
from guidebook.formats.model import Guide, LinkRules, Request, SourceVersion
from guidebook.formats.reader import Reader
from guidebook.formats.redirects_file import read_redirects
from guidebook.options import is_version_name
from guidebook.sources.lock import MOVING
from guidebook.sources.releases import newest_first
from guidebook.sources.tree import below, join
from guidebook.values import is_true
from guidebook.words import match_language


def versions(request: Request) -> list[str]:
    reader = Reader(request)
    return _versions(reader, read_site(reader, join(request.options.path)))


def read(request: Request, version: str) -> SourceVersion:
    reader = Reader(request)
    site = read_site(reader, join(request.options.path))
    codes = {
        language: code for language in request.languages if (code := match_language(language, site.content))
    }
    codes = {request.languages[0]: next(iter(site.content))} | codes
    homes = {language: join(site.content[code], site.section, version) for language, code in codes.items()}
    others = tuple(f"{name}/" for name in _versions(reader, site)) if version == MOVING else ()
    original = homes[request.languages[0]]

    guides = []
    for home in dict.fromkeys(homes.values()):
        home_language = next(language for language in homes if homes[language] == home)
        paths = reader.pages(home, lambda name: not name.startswith(others))
        for name, path in paths.items():
            page_id, code = split_language(name, site.content)
            language = match_language(code, request.languages) if code else home_language
            if language and not _is_resource(page_id, paths):
                twin = join(original, below(path, home)) if home != original else None
                guides.append(_guide(reader, site, page_id, language, path, twin))
    published = sorted(filter(None, guides), key=lambda guide: request.languages.index(guide.language))

    menu = (version or posixpath.basename(site.section) or "docs").lower()
    configured = {language: site.menus[code].get(menu, []) for language, code in codes.items()}
    static = join(site.root, "static")
    return SourceVersion(
        tree=request.tree,
        options=request.options,
        guides=published,
        folders=tuple(dict.fromkeys(homes.values())),
        outline=read_outline(menu, configured, published, join(site.section, version)),
        links=LinkRules(
            roots=(static, *site.content.values()),
            static=(static, *site.content.values()),
            route=join(site.section, "{version}/{page}"),
            prefers_addresses=True,
            # Before version 0.60, Hugo turned all punctuation in an id into hyphens.
            loose_anchors=True,
        ),
        version_labels={"": re.sub(r"(?<=\d)-(?=\d)", ".", version)},
        redirects=read_redirects(reader, join(static, "_redirects")) if version == MOVING else [],
        findings=reader.findings,
    )


def _versions(reader: Reader, site: Site) -> list[str]:
    """Sub-folders that are named like a version and have a menu of that name."""
    tree = reader.tree
    folder = join(next(iter(site.content.values())), site.section)

    def has_menu(name: str) -> bool:
        if any(name.lower() in menus for menus in site.menus.values()):
            return True
        pages = filter(is_markdown, tree.files(join(folder, name)))
        return any(name.lower() in page_menus(split_page(tree.read(path)).meta) for path in pages)

    names = (name for name, is_folder in tree.entries(folder).items() if is_folder and re.search(r"\d", name))
    return newest_first(name for name in names if is_version_name(name) and has_menu(name))


def _is_resource(page_id: str, paths: dict[str, str]) -> bool:
    """Markdown beside a bundle's `index.md` belongs to that page."""
    folder, _, name = page_id.rpartition("/")
    return bool(folder) and name != "index" and f"{folder}/index" in paths and f"{folder}/_index" not in paths


def _guide(
    reader: Reader, site: Site, page_id: str, language: str, path: str, twin: str | None
) -> Guide | None:
    fields = reader.fields(page_id, language, path)
    if is_true(fields["meta"].get("draft")) or is_true(fields["meta"].get("headless")):
        return None
    if posixpath.basename(page_id).lower() == "readme":
        fields.update(slug=page_id, is_index=False)
    slug = reader.slug_from(fields, "slug", posixpath.dirname(fields["slug"])) or fields["slug"]
    address = reader.slug_from(fields, "url", "")
    if address and match_language(address.partition("/")[0], site.content):
        address = address.partition("/")[2]
    fields.update(
        slug=(slug if site.keeps_case else slug.lower()).replace(" ", "-"),
        address=address and without_suffix(address),
        # To Hugo a weight of 0 is no weight.
        weight=fields["weight"] or None,
        twin=twin,
        needs_no_original=True,
    )
    return Guide(**fields)
