"""Load Guidebook's interface texts in each language, and match equivalent language codes."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache

from guidebook_templates import FOLDER

Words = Mapping[str, str]


@cache
def language_key(code: str) -> str:
    """Return a key that is equal for zh, zh-CN and zh-Hans, and different for zh-TW."""
    primary, *rest = re.split("[-_]", code.lower())
    if primary == "zh":
        return "zh-hant" if {"hant", "tw", "hk", "mo"} & set(rest) else "zh"
    return "-".join([primary, *rest])


def language_tag(code: str) -> str:
    """Spell a language code as HTML and feeds require: `pt_BR` is `pt-BR`."""
    return code.replace("_", "-")


def match_language(code: str, languages: Iterable[str]) -> str | None:
    """Return the item of `languages` that matches `code`. `pt` matches `pt-BR` if `pt` is not listed."""
    keys = {language_key(language): language for language in languages}
    key = language_key(code)
    if key in keys or key.startswith("zh"):
        return keys.get(key)
    related = (
        name for other, name in keys.items() if key == other.split("-")[0] or other == key.split("-")[0]
    )
    return next(related, None)


@cache
def built_in_words(language: str) -> Words:
    path = FOLDER / "words" / f"{language}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


def words_for(language: str, configured: Mapping[str, Words]) -> dict[str, str]:
    own = {**built_in_words(language_key(language)), **configured.get(language, {})}
    return {**built_in_words("en"), "language_name": own.get("language_name") or _own_name(language), **own}


def say(words: Words, key: str, /, **values: object) -> str:
    """Return the message `words[key]` with its `{name}` placeholders filled in.

    Unlike `str.format`, this does not fail on a stray brace in a translated message.
    """
    return re.sub(r"\{(\w+)\}", lambda match: str(values.get(match[1], match[0])), words[key])


def _own_name(language: str) -> str:
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(language.replace("-", "_")).get_display_name() or language
    except (UnknownLocaleError, ValueError):
        return language


def direction_of(code: str) -> str:
    """Return `rtl` for a language that is written from right to left, and else `ltr`."""
    language = language_tag(code).partition("-")[0].lower()
    return "rtl" if language in ("ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi") else "ltr"


def by_language(text: str | Mapping[str, str] | None, first_language: str) -> dict[str, str]:
    """Return an option's text for each language. A plain string is in the site's first language."""
    if not text:
        return {}
    return {first_language: text} if isinstance(text, str) else dict(text)
