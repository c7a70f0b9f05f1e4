"""Find the static files that only drafts use, and withhold them along with the drafts."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote, unquote

from guidebook.catalog.model import Catalog, File, GuidePage, guide_pages
from guidebook.config.project import Project
from guidebook.links.model import Linked, SitePath
from guidebook.reading.model import SourceVersion
from guidebook.render.articles import Articles
from guidebook.sources.tree import join
from guidebook.support.disk import files_below
from guidebook.support.file_names import is_attachment, is_markdown
from guidebook.support.text import decode

# Matches possible paths: in brackets or quotes, where they can have spaces, or else single words.
_PATHS = (
    re.compile(r"""(?<=[(<"'])(?:[^()<>"'\n]|\(\w{1,20}\)){1,300}+"""),
    re.compile(r"""[^\s()<>"'=\[\],]++"""),
)
_MAY_NAME_FILES = (".css", ".html", ".js", ".json", ".xml", ".webmanifest", "_redirects")


def withhold_draft_files(
    project: Project, catalog: Catalog, links: Mapping[GuidePage, Linked], articles: Articles
) -> None:
    """Remove from the catalog each static file or `docs_dir` file that only drafts refer to.

    A page that a plugin removes counts as a draft.
    """
    addresses = {(each.tree.identity, each.path): address for address, each in catalog.static.items()}
    addresses |= {(catalog.own_tree.identity, name): name for name in catalog.own_files}
    sources = catalog.all_sources
    drafts = [
        (source, path)
        for source in sources
        for path, each in source.withheld.items()
        if each.is_draft and is_markdown(path)
    ]
    removed = guide_pages(page for each in catalog.editions.values() for page in each.removed.values())
    drafts += ((page.guide.source, page.guide.path) for page in removed if is_markdown(page.guide.path))
    named = {
        addresses[file] for source, path in drafts for file in _named_by(source, path) if file in addresses
    }
    if not named:
        return
    for linked in links.values():
        for target in (each.target for each in linked.all_destinations):
            if isinstance(target, File):
                named.discard(addresses.get((target.tree.identity, target.path), ""))
            elif isinstance(target, SitePath):
                named.discard(target.path)
    for text in _other_uses(project, catalog, links, articles):
        names = {address: posixpath.basename(address) for address in named}
        named -= {address for address, name in names.items() if name in text or quote(name) in text}
    for address in named:
        catalog.static.pop(address, None)
        catalog.own_files.discard(address)


def _named_by(source: SourceVersion, path: str) -> Iterator[tuple[str, str]]:
    """Yield each file that a draft may refer to. Drafts are not rendered, so this searches their text."""
    tree, rules = source.tree, source.links
    text = tree.text(path)
    written = {
        unquote(re.split("[?#]", each)[0].strip()) for pattern in _PATHS for each in pattern.findall(text)
    }
    for name in filter(is_attachment, written):
        name = re.sub(r"^(pathname://|@site|https?://[^/]*)", "", name).removeprefix(rules.base_path)
        # A page's address is one folder deeper than its file, so links from it have one more `../`.
        for folder in (posixpath.dirname(path), path, *rules.roots):
            yield tree.identity, join(folder, name)


def _other_uses(
    project: Project, catalog: Catalog, links: Mapping[GuidePage, Linked], articles: Articles
) -> Iterator[str]:
    """Yield the published texts, such as CSS and HTML, that may use a file without a link that we resolve."""
    for page in guide_pages(catalog.by_address.values()):
        # Use the Markdown source for a page that was not rendered, as happens in a partial build.
        yield "".join(articles[page.guide].parts) if page in links else page.guide.body
    files = [*catalog.static.values(), *(File(catalog.own_tree, name) for name in catalog.own_files)]
    yield from (file.tree.text(file.path) for file in files if file.path.endswith(_MAY_NAME_FILES))
    templates = files_below(project.appearance.templates_dir) if project.appearance.templates_dir else ()
    for path in (project.config_file, *(path for name, path in templates if name.endswith(_MAY_NAME_FILES))):
        yield decode(path.read_bytes(), strict=False) if path.exists() else ""
