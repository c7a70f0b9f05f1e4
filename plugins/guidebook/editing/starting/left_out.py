"""Find what a new site leaves out: documents that no source reads, and unused keys of front matter."""

import posixpath
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator

from guidebook.book import Book
from guidebook.compose.front_matter import LEAVES_SEARCH
from guidebook.editing.starting.guide_folders import NO_GUIDES
from guidebook.editing.starting.readme import read_readme
from guidebook.reading.model import SourceVersion
from guidebook.reading.withholding import DRAFT
from guidebook.sources.tree import Tree, is_below
from guidebook.support.file_names import is_markdown
from guidebook.support.text import counted, first_of

_DOCUMENT = re.compile(r"(?i)\.(md|mdx|markdown|rst|adoc|asciidoc|org|ipynb|qmd|rmd|mdoc|textile|po)$")
_DATA = re.compile(r"(?i)\.(json|ya?ml|sh|ps1|pdf|zip|tgz|xsd|csv)$")
# Front matter keys that are not reported, because Guidebook supports them or they do not affect readers.
_KNOWN_KEYS = """
    title linktitle sidebar_label sidebar_position weight sort_rank nav_order order slug url id aliases draft
    published unlisted description tags categories hide search date publishdate expirydate lastmod last_update
    author authors image images menu menus build _build cascade headless sitemap toc_hide no_list standalone
    hide_table_of_contents default_lang_commit keywords translated type layout summary simple_list params
    parse_number_prefixes pagination_next pagination_prev displayed_sidebar custom_edit_url hide_title chapter
"""


def unpublished_files(book: Book, tree: Tree, version_folders: tuple[str, ...]) -> Iterator[tuple[int, str]]:
    """Yield a count and a description for each folder of documents that no source reads."""
    sources = [each for each in book.catalog.all_sources if not each.is_own]
    read = {path for each in sources for path in (*(guide.path for guide in each.guides), *each.withheld)}
    read |= {path for each in sources for path in each.static_files.values()}
    readme = read_readme(tree)
    consulted = set(tree.consulted) | {path for each in sources for path in each.tree.consulted}
    # A file that the README links to was only looked up, and is not on the site for that.
    read |= consulted.difference(readme.links if readme else ())
    folders = defaultdict(list)
    of_versions = 0
    for path in tree.files(""):
        if "/" not in path or not _DOCUMENT.search(path) or path in read or NO_GUIDES.search(path):
            continue
        suffix = "" if is_markdown(path) else posixpath.splitext(path)[1]
        if not suffix and any(is_below(path, each) for each in version_folders):
            of_versions += 1
        else:
            folders[_group_of(path, sources), suffix].append(path)
    linked = (each for each in (readme.links if readme else ()) if "/" not in each and is_markdown(each))
    # A page may be a symlink to the file beside the README.
    pages = {each.tree.locate(guide.path) for each in sources for guide in each.guides}
    if beside := [each for each in linked if each not in pages and not NO_GUIDES.search(each)]:
        advice = "move each into the folder of guides upstream, or start from `--path .`"
        yield len(beside), f"{first_of(beside, 3)} left out, though the README links there: {advice}"
    if of_versions:
        files = f"{counted(of_versions, 'file')} of other versions or languages"
        yield of_versions, f"{files} left out: see `versions` and `languages`"
    for (folder, suffix), paths in folders.items():
        advice = f"`guidebook add REPO --path {shlex.quote(folder)}` takes them"
        if suffix:
            advice = f"only Markdown is read, and not {suffix}"
        yield len(paths), f"{counted(len(paths), 'file')} in {folder}/ left out: {advice}"


def unlinked_files(book: Book) -> Iterator[tuple[int, str]]:
    """Yield a count and a description of the data files that upstream publishes and no page uses."""
    used = {each.path for each in book.media.places}
    used.update(path for page in book.links for path in book.articles.included_paths(page.guide))
    paths = {
        path: None
        for source in book.catalog.all_sources
        for folder in set(source.links.static) & set(source.folders)
        for path in source.tree.files(folder)
        if _DATA.search(path) and path not in source.withheld and path not in used and not source.is_own
    }
    if paths:
        advice = "as no page links to them; copy those that readers fetch into `docs_dir`"
        yield len(paths), f"{first_of(list(paths), 3)} left out, {advice}"


def why_no_pages(book: Book) -> str:
    """Return advice for a new site without pages. It names the commonest reason for withholding a file."""
    withheld = {path: each for source in book.catalog.all_sources for path, each in source.withheld.items()}
    reasons = Counter(each.reason for path, each in withheld.items() if is_markdown(path))
    if not reasons:
        return "name their folder with --path"
    reason, count = reasons.most_common(1)[0]
    advice = "drafts are never published" if reason == DRAFT.reason else "name another folder with --path"
    return f"{counted(count, 'file')} withheld ({reason}); {advice}"


def _group_of(path: str, sources: list[SourceVersion]) -> str:
    """Return the outermost folder that contains the file but no published pages."""
    steps = path.split("/")[:-1]
    folders = ("/".join(steps[:length]) for length in range(1, len(steps) + 1))
    published = {folder for each in sources for folder in each.folders}
    return next(
        (each for each in folders if not any(is_below(own, each) for own in published)), "/".join(steps)
    )


def unread_front_matter(book: Book) -> list[str]:
    guides = dict.fromkeys(page.guide for page in book.links if not page.guide.source.is_own)
    keys = Counter(key.lower() for guide in guides for key in guide.meta)
    known = {*_KNOWN_KEYS.split(), *LEAVES_SEARCH, "pagefind"}
    unread = [f"{key} ({count:,})" for key, count in keys.most_common() if key not in known]
    return [f"front matter that only components and templates see: {first_of(unread, 12)}"] if unread else []
