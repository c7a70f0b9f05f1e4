"""Pair the site's pages with the guides that they were copied from."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from guidebook import limits
from guidebook.book import Book
from guidebook.catalog.model import guide_pages
from guidebook.catalog.source_overlay import page_id
from guidebook.config.options import SourceOptions
from guidebook.editing.adding.own_lines import OwnLine, cut_lines, has_text, own_lines
from guidebook.editing.adding.similarity import most_similar
from guidebook.errors import GuidebookError
from guidebook.reading.front_matter import PageText, split_page
from guidebook.reading.model import STANDALONE, Guide, SourceVersion
from guidebook.sources.folder import FolderTree
from guidebook.sources.tree import Tree, below
from guidebook.support.file_names import is_index_name, is_markdown, without_suffix
from guidebook.support.language_signs import is_written_in
from guidebook.support.values import grouped
from guidebook.translations.past import Past

# A guide's id and language, which are the same in all versions.
GuideKey = tuple[str, str]
_TOOLS_FOLDERS = (".github", ".gitlab", ".cache", ".venv", ".tox")


class Copy(Struct, frozen=True, eq=False):
    """A file of the site that is a copy of a guide, or may be one."""

    page: Guide
    page_id: str
    # The site's versions that publish this file.
    versions: list[str]
    # The upstream guide, from the first of `versions` that contains it, or else from any version.
    guide: Guide
    # The guide's Markdown body in each of its current and past revisions. `own_lines` has the copy's lines
    # that appear in none of them.
    revisions: list[str]
    own_lines: list[OwnLine]
    # The guide's lines that were left out when the copy was made.
    cut_lines: list[str]
    # Whether the source contains the guide in at least one of `versions`.
    has_guide: bool
    # Whether the guide and the copy have the same page id, so that only one of them can be published.
    is_rival: bool

    @property
    def is_proven(self) -> bool:
        """Whether every line of the copy is in some revision of the guide."""
        return not self.own_lines and has_text(self.page)

    @property
    def has_same_text(self) -> bool:
        """Whether the copy differs from the guide only in its title and front matter."""
        title = self.page.body.strip().partition("\n")[0].strip()
        lines = (each.text for each in self.own_lines if not each.is_front_matter)
        return has_text(self.page) and all(each == title and title.startswith("# ") for each in lines)

    @property
    def is_untranslated(self) -> bool:
        """Whether the copy is stored as a translation, but its text is still in the guide's language."""
        return self.page.language != self.guide.language

    @property
    def is_standalone(self) -> bool:
        """Whether the copy is a standalone page, outside the documentation. No guide can replace one."""
        return self.page_id.startswith(f"{STANDALONE}/")

    @property
    def key(self) -> tuple[str, str]:
        return file_key(self.page)

    @property
    def file(self) -> Path | None:
        return file_on_disk(self.page)


def file_key(guide: Guide) -> tuple[str, str]:
    """Return a key for a guide's file that stays the same each time the site is assembled."""
    return guide.source.name, guide.path


def file_on_disk(guide: Guide) -> Path | None:
    tree = guide.source.tree
    return tree.root / guide.path if isinstance(tree, FolderTree) else None


def guides_by_version(book: Book, source: str) -> dict[GuideKey, dict[str, Guide]]:
    found: dict[GuideKey, dict[str, Guide]] = defaultdict(dict)
    for version, sources in book.catalog.sources.items():
        for guide in (guide for each in sources if each.name == source for guide in each.guides):
            found[guide.id, guide.language][version] = guide
    return dict(found)


def copies_in(book: Book, source: str, options: SourceOptions | None = None) -> list[Copy]:
    """Return the site's files that may be copies of the source's guides.

    A file counts if its text resembles a guide. It also counts if a guide would get the same page id as the
    file, given the source options in `options`.
    """
    guides, removed = guides_by_version(book, source), _removed_by_hooks(book)
    pages = {page: each for page, each in other_pages(book, source).items() if file_key(page) not in removed}
    similar = most_similar((page.body for page in pages), _distinct(guides))
    namesakes = grouped(guides, lambda key: (_plain_name(key[0]), key[1]))
    by_id = {
        (page_id(guide, options), guide.language, version): key
        for key, versions in guides.items()
        for version, guide in versions.items()
        if options
    }

    def with_same_id(page: Guide, language: str) -> GuideKey | None:
        name = page_id(page, page.source.options)
        return next(filter(None, (by_id.get((name, language, each)) for each in reversed(pages[page]))), None)

    rivals = {page: found for page in pages if (found := with_same_id(page, page.language))}
    others, language = (page for page in pages if page not in rivals), book.catalog.default.language
    originals = {page: found for page in others if (found := with_same_id(page, language))}
    likely = {
        page: _likely_guides(page, similar.get(page.body, []), rivals.get(page), book.catalog.languages)
        for page in pages
    }
    for page in _untranslated(list(pages), similar, originals, language):
        likely[page] = likely[page] or [(each.id, each.language) for each in similar[page.body]]
    candidates = {
        page: [*keys, *namesakes[_plain_name(page.id), page.language]] for page, keys in likely.items()
    }
    for page, original in originals.items():
        candidates[page].append(original)
    revisions = _revisions({key: guides[key] for keys in candidates.values() for key in keys})
    copies = []
    for page, versions in pages.items():
        name, compared = page_id(page, page.source.options), []
        for key in [rivals[page]] if page in rivals else dict.fromkeys(candidates[page]):
            guide = next(filter(None, map(guides[key].get, [*versions, *guides[key]])))
            copy = Copy(
                page=page,
                page_id=name,
                versions=versions,
                guide=guide,
                revisions=list(dict.fromkeys(each.body for each in revisions[key])),
                own_lines=own_lines(page, guide, revisions[key]),
                cut_lines=cut_lines(page, guide, revisions[key]),
                has_guide=not guides[key].keys().isdisjoint(versions),
                is_rival=key in (rivals.get(page), originals.get(page)),
            )
            compared.append(copy)
        # Prefer a guide that contains all the page's lines. Failing that, take the likeliest guide, but only
        # if it has similar text or the same page id. A matching file name alone is not enough.
        unproven = compared[:1] if likely[page] else []
        copies += [each for each in compared if each.is_proven][:1] or unproven
    return copies


def _untranslated(
    pages: list[Guide], similar: dict[str, list[Guide]], originals: dict[Guide, GuideKey], language: str
) -> Iterator[Guide]:
    """Yield the translation files that resemble a guide because their text was never translated."""
    bodies = {(page.id, page.body) for page in pages if page.language == language}
    for page in (each for each in pages if each.language != language and each.body in similar):
        is_like_original = any((each.id, each.language) == originals.get(page) for each in similar[page.body])
        if (page.id, page.body) in bodies or (
            is_like_original and not is_written_in(page.body, page.language)
        ):
            yield page


def copies_in_other_languages(book: Book, source: str) -> dict[str, Guide]:
    """Find the site's translations that copy an upstream guide which is not marked as a translation.

    For example, upstream has a Chinese `intro.md` among its English guides, and the site copies it to
    `intro.zh.md`. That guide cannot replace the copy. The result maps the copy's path to the guide.
    """
    found, default = dict[str, Guide](), book.catalog.default.language
    guides = [each for each in _distinct(guides_by_version(book, source)) if each.language == default]
    for language, pages in grouped(other_pages(book, source), lambda page: page.language).items():
        written = [each for each in guides if language != default and is_written_in(each.body, language)]
        if written:
            translations = [each for each in pages if is_written_in(each.body, language)]
            similar = most_similar((page.body for page in translations), written)
            found |= {page.path: similar[page.body][0] for page in translations if page.body in similar}
    return found


def withheld_copies(book: Book, source: str) -> dict[str, Guide]:
    """Map the path of each unpublished file, such as a draft, to the guide that the file resembles."""
    guides = guides_by_version(book, source)
    own_files = {(each.source.tree.identity, each.path) for some in guides.values() for each in some.values()}
    removed = _removed_by_hooks(book)
    bodies = {page.path: page.body for page in other_pages(book, source) if file_key(page) in removed}
    for each in _other_sources(book, source):
        paths = [path for path in each.withheld if is_markdown(path) and each.tree.is_file(path)]
        paths += (path for folder in each.folders for path in _hidden_pages(each.tree, folder))
        each.tree.prefetch(paths)
        for path in (path for path in paths if (each.tree.identity, path) not in own_files):
            content = each.tree.read(path, limits.PAGE_BYTES + 1)
            bodies[path] = split_page(content).body or content.decode(errors="replace")
    distinct = list(_distinct(guides))
    # Use a low threshold, so that short pages match too. A matched guide is kept off the site, and a false
    # match does less harm than publishing a draft.
    similar = most_similar(bodies.values(), distinct, least=2)
    similar |= {guide.body: [guide] for guide in distinct if has_text(guide)}
    # Also match by file name and title, in case upstream has rewritten the guide since it was copied.
    namesakes = {_name_and_title(guide.path, guide.body): guide for guide in distinct}
    found = {
        path: namesakes.get(_name_and_title(path, body)) for path, body in bodies.items() if body.strip()
    }
    found |= {path: similar[body][0] for path, body in bodies.items() if body in similar}
    return {path: guide for path, guide in found.items() if guide}


def _hidden_pages(tree: Tree, folder: str) -> Iterator[str]:
    """Yield the Markdown files whose name or folder starts with a dot, apart from those of tools."""
    for path in filter(is_markdown, tree.files(folder, with_hidden=True)):
        hidden = [name for name in below(path, folder).split("/") if name.startswith(".")]
        if hidden and hidden[0] not in _TOOLS_FOLDERS:
            yield path


def _name_and_title(path: str, body: str) -> tuple[str, str]:
    return _plain_name(without_suffix(path)), body.strip().partition("\n")[0]


def _removed_by_hooks(book: Book) -> set[tuple[str, str]]:
    pages = (page for contents in book.catalog.editions.values() for page in contents.removed.values())
    return {file_key(page.guide) for page in guide_pages(pages)}


def _other_sources(book: Book, source: str) -> list[SourceVersion]:
    return [each for each in book.catalog.all_sources if each.name != source]


def other_pages(book: Book, source: str) -> dict[Guide, list[str]]:
    """Map each hand-written page of all other sources to the versions that contain it."""
    pages = defaultdict(list)
    for version, sources in book.catalog.sources.items():
        for page in (page for each in sources if each.name != source for page in each.guides):
            if page.is_whole_file and not page.reference and not page.compares_with:
                pages[page].append(version)
    return pages


def _distinct(guides: dict[GuideKey, dict[str, Guide]]) -> Iterator[Guide]:
    for versions in guides.values():
        yield from {guide.digests.body: guide for guide in versions.values()}.values()


def _likely_guides(
    page: Guide, similar: list[Guide], rival: GuideKey | None, languages: Sequence[str]
) -> list[GuideKey]:
    """Return the guides that a page may be a copy of.

    `rival` is the guide with the same page id as the page. If there is one, return only that guide. Otherwise
    return the guides in `similar`, starting with those whose file name matches the page's.
    """
    # A guide in another language shares its code blocks with a page that translates it, which is no copy.
    others = [each for each in languages if each != page.language and not is_written_in(page.body, each)]
    keys = [
        (guide.id, guide.language)
        for guide in similar
        if guide.language == page.language
        if not any(is_written_in(guide.body, each) for each in others)
    ]
    keys.sort(key=lambda key: not _plain_name(page.id).endswith(_plain_name(key[0])))
    return [rival] if rival else keys


def _plain_name(name: str) -> str:
    """Return the last part of a page id, in lower case and without punctuation.

    For an index page, use the name of its folder.
    """
    folder, last = posixpath.split(name)
    return re.sub(r"[\W_]", "", (posixpath.basename(folder) if is_index_name(last) else last).lower())


def _revisions(guides: dict[GuideKey, dict[str, Guide]]) -> dict[GuideKey, list[PageText | Guide]]:
    """Return every current and past text of each guide, from all versions."""
    files = [guide for versions in guides.values() for guide in versions.values()]
    past = Past(files, is_thorough=True)
    past.load((guide, each.blob) for guide in files for each in past.revisions(guide))
    for source, cause in past.failures.items():
        raise GuidebookError(f'the history of "{source}" is needed to tell its copies, and {cause}')
    revisions: dict[GuideKey, list[PageText | Guide]] = {}
    for key, versions in guides.items():
        earlier = (text for guide in versions.values() for text in past.texts(guide))
        revisions[key] = [*versions.values(), *{id(text): text for text in earlier}.values()]
    return revisions
