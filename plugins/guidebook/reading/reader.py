"""The reading steps that all formats share: selecting files, and turning them into guides."""

import posixpath
import re
from collections.abc import Callable, Container
from datetime import datetime
from typing import Any, TypeVar

from msgspec.structs import replace

from guidebook import limits
from guidebook.errors import GuidebookError, OptionError, TextError
from guidebook.findings import Finding, Origin
from guidebook.reading.front_matter import PageText, split_page
from guidebook.reading.model import (
    STANDALONE,
    Guide,
    GuideRoute,
    NavHint,
    Request,
    SourceVersion,
    TranslationHint,
    Visibility,
    Withheld,
)
from guidebook.reading.posts import moment_of
from guidebook.reading.selection import IGNORED, Selection
from guidebook.reading.translation_names import (
    Translation,
    folder_translations,
    ids_without_language,
    is_language,
    loose_translations,
)
from guidebook.reading.withholding import (
    UNREADABLE,
    draft_rule,
    is_switched_on,
    private_reason,
    with_inherited,
)
from guidebook.sources.tree import Tree, below, join
from guidebook.support.file_names import is_index_name, is_markdown, split_language, without_suffix
from guidebook.support.text import composed, decode, did_you_mean, humanize, line_at, one_line
from guidebook.support.values import number, sequence, text_of

T = TypeVar("T")
# Functions that return why a page must not be published, or None if it may be. A `PathRule` takes the file's
# name, and a `FrontMatterRule` takes its front matter.
PathRule = Callable[[str], Withheld | None]
FrontMatterRule = Callable[[dict[str, Any]], Withheld | None]


def require_folder(tree: Tree, folder: str) -> None:
    if not tree.is_folder(folder):
        parent, _, name = folder.rpartition("/")
        hint = did_you_mean(name, (entry for entry, is_folder in tree.entries(parent).items() if is_folder))
        raise OptionError(("sources", tree.source, "path"), f'the source has no folder "{folder}"{hint}')


class Reader:
    """Reads the files of one version of a source, and keeps the findings about them."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.tree = request.tree
        self.languages = request.languages
        self.findings: list[Finding] = []
        self.withheld: dict[str, Withheld] = {}
        self._withheld_originals: dict[str, Withheld] = {}
        self._unlisted_originals: set[str] = set()
        self.selects_pages = bool(request.options.include or request.options.exclude)
        self._selection = Selection(request)
        self._reported_as_ignored: set[str] = set()
        self._translations: dict[str, Translation] = {}
        # Maps an id such as `en/install` to `install`, where each language has its own folder.
        self._short_ids: dict[str, str] = {}

    def source(self, **fields: Any) -> SourceVersion:
        """Return the version that was read, with its findings and its withheld files."""
        return SourceVersion(
            tree=self.tree,
            options=self.request.options,
            withheld=self.withheld,
            findings=self.findings,
            **fields,
        )

    def find_translations(
        self, folder: str, unless: Container[str] = (), *, in_folders: bool = False
    ) -> None:
        """Find the translations with names such as `page_cn.md`. Call this before reading any page.

        If `in_folders` is set, also treat `zh/page.md` as a translation of `en/page.md` or `page.md`.
        """
        found = loose_translations(self.tree, folder, self.languages) if self.languages[1:] else {}
        others = (
            folder_translations(self.tree, folder, self.languages)
            if in_folders and self.languages[1:]
            else {}
        )
        if others:
            found = others | found
            self._short_ids = ids_without_language(self.tree, folder, self.languages[0], others.values())
        self._translations = {path: each for path, each in found.items() if path not in unless}

    def report(
        self, code: str, message: str, path: str, line: int = 1, hint: str = "", *, subject: str = ""
    ) -> None:
        self.findings.append(
            Finding(code, message, Origin(self.tree.source, path, line), hint, subject=subject)
        )

    def ignore(self, what: str, file: str, name: str, hint: str = "") -> None:
        """Report that Guidebook ignores a setting. The finding points to the first line containing `name`."""
        line = self.line_with(file, name)
        self.report("setting-ignored", f"{what} is not honoured", file, line, hint, subject=name)

    def line_with(self, file: str, words: str) -> int:
        """Return the first line of a file that has these words, in any letter case."""
        text = self.tree.text(file).lower()
        return line_at(text, max(text.find(words.lower()), 0))

    def withhold(self, path: str, why: Withheld, page_id: str = "", *, is_original: bool = True) -> None:
        """Record that a file is not published. If it is an original, its translations are withheld too."""
        self.withheld[path] = replace(why, page_id=page_id)
        if page_id and is_original:
            self._withheld_originals[page_id] = why

    def settings(self, path: str, parse: Callable[[str], T]) -> T:
        """Parse a configuration file, and record its path so that its later deletion can be reported."""
        self.tree.settings_files.add(path)
        return self.parse_or_stop(path, parse)

    def parse_or_stop(self, path: str, parse: Callable[[str], T]) -> T:
        """Parse a settings file.

        Raise an error if that fails, since skipping it could publish hidden pages.
        """
        try:
            return parse(decode(self.tree.read(path)))
        except TextError as error:
            raise GuidebookError(
                f"{self.tree.source}:{path}:{error.line}: {error.message}. "
                "This file can withhold pages, so nothing is published until it is fixed"
            ) from None

    def load(self, path: str, parse: Callable[[str], T]) -> T | None:
        """Load a data file. If it cannot be read, record a finding and return None."""
        try:
            return parse(decode(self.tree.read(path)))
        except TextError as error:
            message = f"this file is ignored: {error.message}"
            self.report("unsupported-syntax", message, path, error.line, "; correct its syntax")
            return None

    def pages(
        self,
        folder: str,
        rule: PathRule = lambda name: None,
        *,
        are_originals: bool = True,
        id_prefix: str = "",
        known_as: str = "",
    ) -> dict[str, str]:
        """Map page ids to paths for the Markdown files below `folder`.

        Files that `rule`, `include`, `exclude` or gitignore rejects are left out and recorded as withheld.

        The translations of a withheld page are withheld too, by the page id passed to `guide`. If the caller
        adds a prefix to the ids before calling `guide`, it must pass the same prefix as `id_prefix`.
        """
        names = []
        for path in filter(is_markdown, self.tree.files(folder)):
            name = below(path, folder)
            if why := rule(name) or self.page_rule(name, path, known_as):
                page_id = self.original_id(name, path)
                self.withhold(path, why, page_id and join(id_prefix, page_id), is_original=are_originals)
            else:
                names.append(name)
        return self.by_id(folder, names)

    def original_id(self, name: str, path: str) -> str:
        """Return the page id of a file, or "" if its name says that it is a translation."""
        page_id, language = self._split(composed(without_suffix(name)), path)
        return page_id if language in (None, self.languages[0]) else ""

    def by_id(self, folder: str, names: list[str]) -> dict[str, str]:
        paths: dict[str, str] = {}
        for name in names:
            path = f"{folder}/{name}" if folder else name
            if (first := paths.setdefault(composed(without_suffix(name)), path)) != path:
                self.report(
                    "address-conflict", f"this page is left out, because {first} has the same name", path
                )
        self.tree.prefetch(paths.values())
        return paths

    def text(self, path: str) -> PageText:
        return split_page(self.tree.read(path, limits.PAGE_BYTES + 1))

    def guide(
        self,
        page_id: str,
        language: str,
        path: str,
        rule: FrontMatterRule = draft_rule,
        inherited: dict[str, Any] | None = None,
    ) -> Guide | None:
        """Read a guide by the rules that all formats share. Return None if the page is withheld.

        Read each original before its translations, since they are withheld or unlisted if the original is.
        """
        text, is_original = self.text(path), language == self.languages[0]
        meta = with_inherited(text.meta, inherited) if inherited else text.meta
        if why := self._common_rule(page_id, is_original, path, text) or rule(meta):
            self.withhold(path, why, page_id, is_original=is_original)
            return None
        if is_unlisted := is_switched_on(meta.get("unlisted")):
            self.unlist(page_id, language)
        is_unlisted |= page_id in self._unlisted_originals
        folder, _, name = page_id.rpartition("/")
        is_index = is_index_name(name)
        aliases = tuple(filter(None, map(text_of, sequence(meta.get("aliases")))))
        label = text_of(meta.get("sidebar_label") or meta.get("linktitle"))
        return Guide(
            id=page_id,
            language=language,
            path=path,
            body=text.body,
            digests=text.digests,
            first_line=text.first_line,
            meta=meta,
            title=text_of(meta.get("title")),
            default_title=humanize(
                posixpath.basename(folder) if is_index and folder not in ("", STANDALONE) else name
            ),
            route=GuideRoute(folder if is_index else page_id, is_index, aliases=aliases),
            nav=NavHint(label=label, weight=self._weight(meta, path)),
            visibility=Visibility(is_in_nav=not is_unlisted, is_hidden=is_unlisted),
        )

    def unlist(self, page_id: str, language: str) -> None:
        """Record that an original is unlisted, so that its translations are unlisted too."""
        if language == self.languages[0]:
            self._unlisted_originals.add(page_id)

    def _common_rule(self, page_id: str, is_original: bool, path: str, text: PageText) -> Withheld | None:
        if not is_original and (original := self._withheld_originals.get(page_id)):
            return replace(original, reason="its original is withheld")
        # `page.fr.md` translates the draft `page.md` even if the site has no French edition.
        stem, suffix = posixpath.splitext(page_id)
        if (original := self._withheld_originals.get(stem)) and original.is_draft and is_language(suffix[1:]):
            return replace(original, reason="its original is withheld")
        real = self.tree.locate(path) or path
        shared = posixpath.commonpath([path, real]) if real != path else ""
        if real != path and (reason := private_reason(self.tree, real, [shared])):
            self.report("page-unreadable", f"the page is left out: it is a symlink, and {reason}", path)
            return Withheld(reason, is_draft=True)
        if text.error:
            self.report("page-unreadable", f"the page is left out: {text.error[0]}", path, text.error[1])
            return UNREADABLE
        return None

    def slug_from(self, guide: Guide, key: str, folder: str) -> str | None:
        """Return the page address that the front matter sets under `key`, or None if it sets no valid one.

        A value that does not start with `/` is relative to `folder`.
        """
        value = guide.meta.get(key)
        if value is None or value == "":
            return None
        written = str(value)
        slug = join("" if written.startswith("/") else folder, written)
        if slug.split("/")[0] == ".." or re.search(r"[\x00-\x1f\\]|://", slug) or len(slug) > 200:
            message = f'{key} "{one_line(written)[:100]}" is ignored: it is no address inside the site'
            self.report("front-matter", message, guide.path, self._line_of(key, guide.path), subject=key)
            return None
        return slug

    def guides_with_suffixes(
        self, paths: dict[str, str], inherited: Callable[[str], dict[str, Any]] = lambda path: {}
    ) -> list[Guide]:
        """Read the guides at `paths`, treating a file such as `page.zh.md` as a translation of `page.md`.

        `inherited` is a function that returns the front matter that a file inherits from its folders.
        """

        def rank(name: str) -> tuple[bool, bool, bool]:
            path = paths[name]
            has_suffix = "." in posixpath.basename(name)
            return not self.original_id(path, path), path in self._translations, has_suffix

        guides, taken = [], dict[tuple[str, str | None], str]()
        for name in sorted(paths, key=rank):
            path = paths[name]
            page_id, language = self._split(name, path)
            if (first := taken.setdefault((page_id, language), path)) != path and path in self._translations:
                message = f"this page is left out, because {first} translates the same page"
                self.report("address-conflict", message, path)
                continue
            if not (
                guide := self.guide(page_id, language or self.languages[0], path, inherited=inherited(path))
            ):
                continue
            if path in self._translations:
                guide = replace(guide, translation=TranslationHint(former_id=name))
            if (slug := self.slug_from(guide, "slug", posixpath.dirname(page_id))) is not None:
                guide = replace(guide, route=replace(guide.route, slug=slug))
            guides.append(guide)
        return guides

    def date_of_post(self, written: object, path: str) -> datetime | None:
        if not (date := moment_of(written)):
            fault = "its date is not written like 2026-05-30" if written else "it has no date"
            message = f"the post is listed last, and is in no feed: {fault}"
            self.report("front-matter", message, path, self._line_of("date", path), subject="date")
        return date

    def _weight(self, meta: dict[str, Any], path: str) -> float | None:
        for key in ("sidebar_position", "weight", "sort_rank", "nav_order", "order"):
            if meta.get(key) is not None:
                if (weight := number(meta[key])) is None and key != "order":
                    message = f"{key} is ignored: it is no number"
                    self.report("front-matter", message, path, self._line_of(key, path), subject=key)
                return weight
        return None

    def _line_of(self, key: str, path: str) -> int:
        lines = self.tree.text(path).lower().split("\n")
        return next((number for number, line in enumerate(lines, 1) if line.startswith(key)), 1)

    def selection_rule(self, name: str, path: str = "") -> Withheld | None:
        """Return why the source's `include` or `exclude` option withholds a file, or None.

        `name` is relative to the folder of pages. `exclude` is also matched against `path`, which is relative
        to the repository, since users write patterns both ways.
        """
        return self._selection.rule(self._names(name, path), path) if self.selects_pages else None

    def page_rule(self, name: str, path: str, known_as: str = "") -> Withheld | None:
        """Return why `include`, `exclude` or gitignore withholds a page, or None if none of them does.

        A git-ignored page also gets a finding. `known_as` is an optional folder name that patterns may put
        before `name`: if it is "blog", the pattern `blog/post.md` matches the name `post.md`.
        """
        names = self._names(name, path, known_as)
        if why := self._selection.rule(names, path):
            return why
        if not (ignored := self._selection.ignored_part(names, path)):
            return None
        if ignored not in self._reported_as_ignored:
            self._reported_as_ignored.add(ignored)
            what = "this page is" if ignored == path else f"the pages in {ignored} are"
            hint = "; to publish, name it in the source's `include`, or else in its `exclude`"
            self.report("page-withheld", f"{what} left out: git ignores it", path, hint=hint, subject=ignored)
        return IGNORED

    def _names(self, name: str, path: str, known_as: str = "") -> list[str]:
        """Return the names to match against `include` and `exclude`.

        A translation such as `page.zh.md` also goes by the name of its original, `page.md`.
        """
        original = self._split(without_suffix(name), path)[0] + posixpath.splitext(name)[1]
        names = [name, original] if original != name and is_markdown(name) else [name]
        return [*names, *(join(known_as, each) for each in names if known_as)]

    def _split(self, name: str, path: str) -> tuple[str, str | None]:
        """Split a page's name into the original's name and the language suffix, if any."""
        if found := self._translations.get(path):
            original = composed(posixpath.relpath(f"/{found.original}", f"/{posixpath.dirname(path)}"))
            page_id = join(posixpath.dirname(name), original)
            return self._short_ids.get(page_id, page_id), found.language
        page_id, language = split_language(name, self.languages)
        return self._short_ids.get(page_id, page_id), language
