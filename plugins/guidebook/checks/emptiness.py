"""Find pages that show nothing, and versions that have few or no pages."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from guidebook.catalog.model import Catalog, GuidePage
from guidebook.config.config_file import option_origin
from guidebook.config.project import Project
from guidebook.findings import Finding
from guidebook.reading.landing_page import has_parts
from guidebook.reading.model import STANDALONE
from guidebook.render.articles import Articles
from guidebook.sources.tree import enclosing_folders, is_below
from guidebook.support.text import counted

# Report the default version if another version has at least this many times as many pages.
_FAR_LARGER = 5
_BLANK = re.compile(r"(?>\s|<!--.*?-->|</?(?:div|p)\b[^>]*>)*+", re.S)


def empty_pages(pages: list[GuidePage], articles: Articles) -> Iterator[Finding]:
    """Report pages without text: empty files, and files that upstream fills with a layout or a script."""
    # The folders that hold more than an index page. Such a folder's empty index page gets a list of the rest.
    parents = {
        posixpath.dirname(posixpath.dirname(each.id) if each.guide.route.is_index else each.id)
        for each in pages
    }
    chapters = {"", *(folder for each in parents for folder in enclosing_folders(each))}
    for page in pages:
        guide = page.guide
        # A navigation may put pages of any folder below an index page. A standalone page is in none.
        is_arranged = guide.source.outline.complete and not is_below(page.id, STANDALONE)
        has_entries = is_arranged or posixpath.dirname(page.id) in chapters
        gets_list = has_entries if guide.route.is_index else guide.nav.lists_chapter
        is_filled_in = gets_list or guide.source.is_own or has_parts(guide)
        article = articles[guide]
        only_redirects = guide.meta.keys() == {"aliases"}
        # Skip a page that already has a finding.
        if not (is_filled_in or only_redirects or article.problems) and _BLANK.fullmatch(article.parts[0]):
            yield Finding(
                "page-empty", "this page has no text", guide.origin(), editions=(str(page.edition),)
            )


def empty_versions(project: Project, catalog: Catalog) -> Iterator[Finding]:
    sizes = Counter(dict.fromkeys(catalog.versions, 0))
    for name in catalog.versions if catalog.versions[1:] else ():
        sources = (
            each for each in catalog.sources[name] if each.options.versioned and not each.options.versions
        )
        sizes[name] = len({(each.name, guide.id) for each in sources for guide in each.guides})
    largest, most = sizes.most_common(1)[0]
    for name, size in sizes.items() if most >= _FAR_LARGER else ():
        if not size or (name == catalog.default.version and size * _FAR_LARGER <= most):
            message = f"the version {name} has {counted(size, 'page')}, and {largest} has {most:,}"
            origin = option_origin(project.config_file, ("versions",))
            yield Finding("version-empty", message, origin, "; check `versions`", subject=name)
