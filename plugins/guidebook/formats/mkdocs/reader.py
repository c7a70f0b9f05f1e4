"""A MkDocs site's pages, and their order."""

from urllib.parse import urlsplit

from msgspec.structs import replace

from guidebook.formats.mkdocs import settings
from guidebook.formats.mkdocs.config import locate
from guidebook.formats.mkdocs.nav import read_outline
from guidebook.reading.meta_files import MetaFiles
from guidebook.reading.model import Guide, LinkRules, Outline, Request, SourceVersion
from guidebook.reading.reader import Reader
from guidebook.reading.redirects_file import read_redirects
from guidebook.sources.tree import below, join
from guidebook.support.file_names import is_markdown
from guidebook.support.values import site_url_of


def read(request: Request, version: str) -> SourceVersion:
    reader = Reader(request)
    site = locate(reader, join(request.options.path))
    folder, rule = site.folder, settings.path_rule(reader, site)
    files = request.tree.files(folder)
    for path in files:
        if not is_markdown(path) and (why := rule(below(path, folder))):
            reader.withhold(path, why)
    reader.find_translations(folder)
    meta_files = MetaFiles(reader, folder, files, request.meta_file or settings.meta_file(site))
    guides = meta_files.guides(reader.pages(folder, rule))
    meta_files.report_other_keys()
    outline = read_outline(reader, site, guides)
    guides = [_titled(guide, outline) for guide in guides]
    settings.name_ignored_plugins(reader, site)
    base_path = urlsplit(site_url_of(site.config.get("site_url")) or "/").path
    return reader.source(
        guides=guides,
        folders=(folder,),
        outline=outline,
        links=LinkRules(
            roots=(folder,),
            static=(folder,),
            route="{page}",
            base_path=base_path,
            # Try a link without an extension as an address first. MkDocs leaves such a link unchanged, so the
            # browser resolves it against the page's address.
            prefers_addresses=site.config.get("use_directory_urls") is not False,
        ),
        site=settings.site_data(reader, site),
        has_edit_links=site.config.get("edit_uri") != "",
        features={
            "extensions": settings.own_extensions(reader, site),
            "id_separator": settings.id_separator(site),
        },
        redirects=read_redirects(reader, join(folder, "_redirects")) + settings.redirect_maps(reader, site),
    )


def _titled(guide: Guide, outline: Outline) -> Guide:
    """Use a page's label in `nav` as its title, if it has none."""
    label = outline.places[guide.id].labels.get("") if guide.id in outline.places else None
    return replace(guide, default_title=label) if label else guide
