"""One version of a Docusaurus site's documents, in all languages."""

from guidebook.data import load_json
from guidebook.errors import GuidebookError, reading
from guidebook.formats.docusaurus.config import DocsPlugin, Site, plugin_for, read_site
from guidebook.formats.docusaurus.documents import is_published, read_document
from guidebook.formats.docusaurus.labels import Labels
from guidebook.formats.docusaurus.sidebars import read_outline
from guidebook.formats.model import LinkRules, Request, SourceVersion
from guidebook.formats.reader import Reader
from guidebook.formats.redirects_file import read_redirects
from guidebook.options import is_version_name
from guidebook.sources.lock import MOVING
from guidebook.sources.tree import below, join
from guidebook.text import decode
from guidebook.words import match_language


def versions(request: Request) -> list[str]:
    file = _locate(Reader(request), request)[1].versioned("versions.json")
    if not request.tree.is_file(file):
        return []
    with reading(f"{request.tree.source}:{file}"):
        names = load_json(decode(request.tree.read(file)))
    if not isinstance(names, list) or not all(map(is_version_name, names)):
        raise GuidebookError(
            f'{request.tree.source}:{file}:1: expected a list of quoted names, as in ["1.10"]'
        )
    return names


def read(request: Request, version: str) -> SourceVersion:
    tree, reader = request.tree, Reader(request)
    site, plugin = _locate(reader, request)
    name = "current" if version == MOVING else f"version-{version}"
    folder = plugin.folder if version == MOVING else join(plugin.versioned("versioned_docs"), name)
    versioned_sidebar = join(plugin.versioned("versioned_sidebars"), f"{name}-sidebars.json")
    sidebar_file = plugin.sidebar_file if version == MOVING else tree.first_file([versioned_sidebar])

    translated = {
        language: join(plugin.translations(locale), name)
        for language in request.languages[1:]
        if (locale := match_language(language, tree.entries(join(site.root, "i18n"))))
    }
    found = (
        read_document(
            reader,
            page_id,
            language,
            path,
            None if home == folder else join(folder, below(path, home)),
            site.root,
        )
        for language, home in {request.languages[0]: folder, **translated}.items()
        for page_id, path in reader.pages(home, is_published).items()
    )
    guides = [guide for guide in found if guide]
    labels = Labels(
        {
            language: reader.load(file, load_json)
            for language, home in translated.items()
            if tree.is_file(file := f"{home}.json")
        }
    )
    originals = [guide for guide in guides if not guide.twin]
    return SourceVersion(
        tree=tree,
        options=request.options,
        guides=guides,
        folders=(folder, *translated.values()),
        outline_file=sidebar_file,
        outline=read_outline(reader, sidebar_file, folder, originals, labels),
        links=LinkRules(
            roots=(folder, *site.static, site.root),
            static=site.static,
            prefixes={"@site/": site.root},
            route=join(plugin.route, "{version}/{page}"),
            trailing_slash=False,
            prefers_addresses=True,
        ),
        version_labels=labels.of("version.label", None) if not plugin.id else {},
        redirects=read_redirects(reader, join(site.root, "static/_redirects"))
        if version == MOVING and not plugin.id
        else [],
        findings=reader.findings,
    )


def _locate(reader: Reader, request: Request) -> tuple[Site, DocsPlugin]:
    path = join(request.options.path)
    site = read_site(reader, path)
    return site, plugin_for(request.tree, site, path)
