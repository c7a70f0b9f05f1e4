"""What all formats do alike: choosing files, and making guides of them."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

import pathspec

from guidebook import limits
from guidebook.errors import OptionError, TextError
from guidebook.file_names import is_markdown, split_language, without_suffix
from guidebook.findings import Finding, Origin
from guidebook.formats.front_matter import split_page
from guidebook.formats.model import Guide, Request
from guidebook.formats.posts import moment_of
from guidebook.sources.tree import Tree, below, join
from guidebook.text import composed, decode, did_you_mean, humanize, line_at, one_line
from guidebook.values import number, sequence, text_of
from guidebook.words import match_language

T = TypeVar("T")


def require_folder(tree: Tree, folder: str) -> None:
    if not tree.is_folder(folder):
        parent, _, name = folder.rpartition("/")
        hint = did_you_mean(name, (entry for entry, is_folder in tree.entries(parent).items() if is_folder))
        raise OptionError(("sources", tree.source, "path"), f'the source has no folder "{folder}"{hint}')


def suffix_languages(tree: Tree, folder: str) -> list[str]:
    """English, and each language in which a `page.xx.md` stands beside a `page.md`."""
    from babel.localedata import exists

    ids = {without_suffix(path) for path in tree.files(folder) if is_markdown(path)}
    codes = Counter(
        suffix[1:]
        for stem, suffix in map(posixpath.splitext, sorted(ids))
        if suffix and (stem in ids or f"{stem}.en" in ids)
    )
    languages = ["en"]
    for code, _ in codes.most_common():
        if exists(code.replace("_", "-").partition("-")[0].lower()) and not match_language(code, languages):
            languages.append(code)
    return languages


class Reader:
    """Reads the files of one version of a source, and keeps the findings about them."""

    def __init__(self, request: Request) -> None:
        self.tree = request.tree
        self.languages = request.languages
        self.findings: list[Finding] = []
        self.drafts: set[str] = set()
        self._include = _patterns(request.options.include)
        self._exclude = _patterns(request.options.exclude)

    def report(
        self, code: str, message: str, path: str, line: int = 1, hint: str = "", *, subject: str = ""
    ) -> None:
        self.findings.append(
            Finding(code, message, Origin(self.tree.source, path, line), hint, subject=subject)
        )

    def ignore(self, what: str, file: str, name: str, hint: str = "") -> None:
        """Name a setting that is not honoured, at the first line of its file that has `name` in it."""
        text = self.tree.read(file).decode(errors="replace").lower() if self.tree.is_file(file) else ""
        line = line_at(text, max(text.find(name.lower()), 0))
        self.report("setting-ignored", f"{what} is not honoured", file, line, hint, subject=name)

    def is_left_out(self, page_id: str) -> bool:
        """Whether the page is absent on purpose: a draft, or not selected by the options."""
        return page_id in self.drafts or not self.is_selected(f"{page_id}.md")

    def load(self, path: str, parse: Callable[[str], T]) -> T | None:
        """A data file, or None and a finding when it cannot be read."""
        try:
            return parse(decode(self.tree.read(path)))
        except TextError as error:
            self.report("unsupported-syntax", f"this file is ignored: {error.message}", path, error.line)
            return None

    def pages(self, folder: str, keep: Callable[[str], bool] = bool) -> dict[str, str]:
        """The Markdown files below a folder that the options select: their ids and paths."""
        names = [below(path, folder) for path in self.tree.files(folder) if is_markdown(path)]
        return self.by_id(folder, [name for name in names if keep(name) and self.is_selected(name)])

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

    def fields(self, page_id: str, language: str, path: str) -> dict[str, Any]:
        """The fields of a guide by the common rules, for a reader to adjust."""
        text = split_page(self.tree.read(path, limits.PAGE_BYTES + 1))
        meta = text.meta
        if text.problem:
            self.report(text.problem.code, text.problem.message, path, text.problem.line)
        folder, _, name = page_id.rpartition("/")
        is_index = name.lower() in ("index", "readme", "_index")
        return {
            "id": page_id,
            "language": language,
            "path": path,
            "body": text.body,
            "body_digest": text.digest,
            "wording_digest": text.wording_digest,
            "first_line": text.first_line,
            "meta": meta,
            "slug": folder if is_index else page_id,
            "is_index": is_index,
            "aliases": tuple(filter(None, map(text_of, sequence(meta.get("aliases"))))),
            "title": text_of(meta.get("title")),
            "default_title": humanize(posixpath.basename(folder) if is_index and folder else name),
            "label": text_of(meta.get("sidebar_label") or meta.get("linktitle")),
            "weight": self._weight(meta, path),
        }

    def slug_from(self, fields: dict[str, Any], key: str, folder: str) -> str | None:
        """The address that a front matter key gives, from `folder` unless it starts with a slash."""
        value = fields["meta"].get(key)
        if value is None or value == "":
            return None
        written = str(value)
        slug = join("" if written.startswith("/") else folder, written)
        if slug.split("/")[0] == ".." or re.search(r"[\x00-\x1f\\]|://", slug) or len(slug) > 200:
            message = f'{key} "{one_line(written)[:100]}" is ignored: it is no address inside the site'
            self.report(
                "front-matter", message, fields["path"], self._line_of(key, fields["path"]), subject=key
            )
            return None
        return slug

    def guides_with_suffixes(self, paths: dict[str, str]) -> list[Guide]:
        """Guides by the common rules, where `page.zh.md` translates `page.md`."""
        guides = []
        for name, path in paths.items():
            page_id, language = split_language(name, self.languages)
            fields = self.fields(page_id, language or self.languages[0], path)
            if (slug := self.slug_from(fields, "slug", posixpath.dirname(page_id))) is not None:
                fields["slug"] = slug
            guides.append(Guide(**fields))
        return guides

    def date_of_post(self, written: object, path: str) -> datetime | None:
        if not (date := moment_of(written)):
            fault = "its date is not written like 2026-05-30" if written else "it has no date"
            message = f"the post is listed last, and is in no feed: {fault}"
            self.report("front-matter", message, path, self._line_of("date", path), subject="date")
        return date

    def _weight(self, meta: dict[str, Any], path: str) -> float | None:
        for key in ("sidebar_position", "weight"):
            if meta.get(key) is not None:
                if (weight := number(meta[key])) is None:
                    message = f"{key} is ignored: it is no number"
                    self.report("front-matter", message, path, self._line_of(key, path), subject=key)
                return weight
        return None

    def _line_of(self, key: str, path: str) -> int:
        lines = self.tree.read(path).lower().split(b"\n")
        return next((number for number, line in enumerate(lines, 1) if line.startswith(key.encode())), 1)

    def is_selected(self, name: str) -> bool:
        if not self._include and not self._exclude:
            return True
        # A translation follows its original.
        spellings = {
            name,
            split_language(without_suffix(name), self.languages)[0] + posixpath.splitext(name)[1],
        }
        included = not self._include or any(map(self._include.match_file, spellings))
        return included and not (self._exclude and any(map(self._exclude.match_file, spellings)))


def _patterns(lines: tuple[str, ...]) -> pathspec.GitIgnoreSpec | None:
    return pathspec.GitIgnoreSpec.from_lines(lines) if lines else None
