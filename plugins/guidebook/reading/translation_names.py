"""Recognise translations by their file names: `page.zh.md`, and looser spellings such as `page_cn.md`."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from guidebook import limits
from guidebook.reading.front_matter import split_page
from guidebook.sources.tree import Tree, below, join
from guidebook.support.file_names import is_markdown, split_language, without_suffix
from guidebook.support.language_signs import is_written_in
from guidebook.support.languages import match_language
from guidebook.support.text import composed

# Patterns for a language suffix. The longer comes first, so that `page_zh-CN` is not split as `page_zh` +
# `CN`.
_SUFFIXES = (re.compile(r"(?i)(.+)[-_.]([a-z]{2}[-_][a-z]{2,4})"), re.compile(r"(?i)(.+)[-_.]([a-z]{2,10})"))
_LANGUAGE_FOLDER = re.compile(r"(?i)[a-z]{2,3}([-_][a-z]{2,4})?")
# Common substitutes for language codes: country codes, and the languages' English names.
_ALIASES = {
    "cn": "zh",
    "chs": "zh",
    "tw": "zh-TW",
    "cht": "zh-TW",
    "jp": "ja",
    "kr": "ko",
    "ua": "uk",
    "vn": "vi",
    "chinese": "zh",
    "dutch": "nl",
    "french": "fr",
    "german": "de",
    "italian": "it",
    "japanese": "ja",
    "korean": "ko",
    "polish": "pl",
    "portuguese": "pt",
    "russian": "ru",
    "spanish": "es",
    "turkish": "tr",
}
# Matches the file name suffixes that can only be a language code. Others are ambiguous: `user_id.md` is
# probably not Indonesian.
_UNMISTAKABLE = re.compile(r"(?i)zh([-_](cn|tw|hk|hans|hant))?|pt[-_]br|ja[-_]jp|ko[-_]kr")


class Translation(Struct, frozen=True):
    # The original's path, without the extension.
    original: str
    language: str


def loose_translations(tree: Tree, folder: str, languages: tuple[str, ...]) -> dict[str, Translation]:
    """Return, by path, the translations into `languages` that have informal names such as `page_cn.md`."""
    found = {}
    for path, original, code in _candidates(tree.files(folder), languages[0]):
        language = match_language(_code_of(code), languages)
        is_loose = not split_language(without_suffix(path), languages)[1]
        if language and language != languages[0] and is_loose and _translates(tree, path, original, code):
            found[path] = Translation(_original_name(original, languages[0]), language)
    return found


def translations_of(tree: Tree, original: str, folder: str, languages: tuple[str, ...]) -> dict[str, str]:
    """Return one file's translations by language. They may be beside the file, or anywhere in `folder`."""
    found: dict[str, str] = {}
    for each in (posixpath.dirname(original), folder):
        for path, code in _named_after(tree, original, each):
            if (language := match_language(code, languages)) and language != languages[0]:
                found.setdefault(language, path)
    twin = join(folder, posixpath.basename(original))
    if languages[1:] and not tree.is_file(twin):
        for path, translation in folder_translations(tree, folder, languages).items():
            if translation.original == without_suffix(twin):
                found.setdefault(translation.language, path)
    return found


def languages_with(tree: Tree, original: str, folder: str, languages: list[str]) -> list[str]:
    """Return `languages`, plus any language in which `folder` contains a translation of `original`."""
    return _with_codes(languages, (code for _, code in _named_after(tree, original, folder)))


def _named_after(tree: Tree, original: str, folder: str) -> Iterator[tuple[str, str]]:
    """Yield the path and the language of each file in a folder that translates `original`."""
    twin = join(folder, posixpath.basename(original))
    if twin != original and tree.is_file(twin):
        return
    paths = (join(folder, name) for name, is_folder in tree.entries(folder).items() if not is_folder)
    for path, other, code in _candidates([twin, *paths], "en"):
        if other == twin and (
            without_suffix(path).endswith(f".{code}") or _translates(tree, path, original, code)
        ):
            yield path, _code_of(code)


def folder_translations(tree: Tree, folder: str, languages: tuple[str, ...]) -> dict[str, Translation]:
    """Return, by path, the translations in a language's folder, such as `zh/page.md`."""
    return {
        path: Translation(without_suffix(original), language)
        for code, pairs in _language_folders(tree, folder, languages[0]).items()
        if (language := match_language(_code_of(code), languages)) and language != languages[0]
        if _is_translated(tree, code, pairs)
        for path, original in pairs.items()
    }


def ids_without_language(
    tree: Tree, folder: str, default: str, translations: Iterable[Translation]
) -> dict[str, str]:
    """Map each page id such as `en/install` to `install`, unless another page has that id."""
    paths = [
        *map(without_suffix, filter(is_markdown, tree.files(folder))),
        *(each.original for each in translations),
    ]
    ids = {composed(below(each, folder)) for each in paths}
    short = {each: below(each, default) for each in ids if each.startswith(f"{default}/")}
    return {each: name for each, name in short.items() if name not in ids}


def _language_folders(tree: Tree, folder: str, default: str) -> dict[str, dict[str, str]]:
    """Pair the pages in folders such as `zh/` with their originals, as `{"zh": {"zh/a.md": "a.md"}}`.

    The originals are in `en/` if there is such a folder.
    """
    pages = [below(path, folder).partition("/") for path in sorted(filter(is_markdown, tree.files(folder)))]
    originals = join(folder, default) if any(code == default for code, _, _ in pages) else folder
    found: dict[str, dict[str, str]] = {}
    for code, _, rest in pages:
        if _LANGUAGE_FOLDER.fullmatch(code) and code != default and is_language(_code_of(code)):
            found.setdefault(code, {})[join(folder, code, rest)] = join(originals, rest)
    return found


def _is_translated(tree: Tree, code: str, pairs: dict[str, str]) -> bool:
    return any(tree.is_file(pairs[path]) and _translates(tree, path, pairs[path], code) for path in pairs)


def suffix_languages(tree: Tree, folder: str) -> list[str]:
    """Return English, plus each language with a translation beside its original or in its own folder."""
    paths = list(filter(is_markdown, tree.files(folder)))
    ids = set(map(without_suffix, paths))
    codes = Counter(
        suffix[1:]
        for stem, suffix in map(posixpath.splitext, sorted(ids))
        if suffix and (stem in ids or f"{stem}.en" in ids)
    )
    codes.update(
        _code_of(code)
        for path, original, code in _candidates(paths, "en")
        if _translates(tree, path, original, code)
    )
    for code, pairs in _language_folders(tree, folder, "en").items():
        if _is_translated(tree, code, pairs):
            codes[_code_of(code)] += len(pairs)
    return _with_codes(["en"], (code for code, _ in codes.most_common()))


def is_language(code: str) -> bool:
    from babel.localedata import exists

    return bool(code) and exists(code.replace("_", "-").partition("-")[0].lower())


def _with_codes(known: list[str], codes: Iterable[str]) -> list[str]:
    """Return `known`, plus each of `codes` that is a valid code for a further language."""
    languages = list(known)
    for code in codes:
        if is_language(code) and not match_language(code, languages):
            languages.append(code)
    return languages


def _candidates(paths: Iterable[str], default: str) -> Iterator[tuple[str, str, str]]:
    """Yield the files that may be translations, judging by a suffix in their names.

    Each result has the file's path, the original's path and the suffix, such as `("a_cn.md", "a.md", "cn")`.
    """
    pages = list(filter(is_markdown, paths))
    originals = {_key(_original_name(path, default)): path for path in pages}
    for path in pages:
        for pattern in _SUFFIXES:
            named = pattern.fullmatch(without_suffix(path))
            if named and _key(named[1]) in originals and len(_code_of(named[2]).partition("-")[0]) <= 3:
                yield path, originals[_key(named[1])], named[2]
                break


def _key(name: str) -> tuple[str, str]:
    folder, file = posixpath.split(composed(name))
    return folder, file.lower()


def _original_name(path: str, default: str) -> str:
    return split_language(without_suffix(path), [default])[0]


def _code_of(suffix: str) -> str:
    """Return the language's code in its usual spelling: `zh_cn` gives `zh-CN`, and `CN` gives `zh`."""
    language, _, rest = suffix.lower().replace("_", "-").partition("-")
    if not rest:
        return _ALIASES.get(language, language)
    return f"{language}-{rest.title() if len(rest) == 4 else rest.upper()}"


def _translates(tree: Tree, path: str, original: str, suffix: str) -> bool:
    """Whether the file at `path` really translates `original` into the language that `suffix` names.

    A suffix that can only be a language code, such as `zh`, is enough. For other suffixes, the file must be
    written in that language, and the original must not be.
    """
    if _UNMISTAKABLE.fullmatch(suffix):
        return True
    language = _code_of(suffix)
    bodies = (split_page(tree.read(each, limits.PAGE_BYTES + 1)).body for each in (path, original))
    return is_written_in(next(bodies), language) and not is_written_in(next(bodies), language)
