"""Check whether a text is in a given language, by its script or by its most common words."""

import re

from guidebook.support.languages import language_key

_SCRIPTS = {
    "zh": "\u3400-\u9fff",
    "ja": "\u3040-\u30ff",
    "ko": "\uac00-\ud7af",
    **dict.fromkeys(("ru", "uk", "bg"), "\u0400-\u04ff"),
    **dict.fromkeys(("ar", "fa", "ur"), "\u0600-\u06ff"),
    "el": "\u0370-\u03ff",
    "he": "\u0590-\u05ff",
    "hi": "\u0900-\u097f",
    "bn": "\u0980-\u09ff",
    "th": "\u0e00-\u0e7f",
}
# Frequent words of each language. The non-English lists leave out words that are also common in English.
_COMMON_WORDS = {
    "en": "the and of to is are for with that this you it be on from",
    "de": "der das und ist nicht sie ein eine einen für auf zu von wird werden den im",
    "es": "el la los las que de en una para por con es se del un y",
    "fr": "le la les des et est une pour dans que vous du de un sur avec",
    "id": "yang dan untuk dengan ini dari anda pada adalah di akan dapat tidak ke",
    "it": "il di che è una con non della del le la un gli sono si",
    "nl": "het een en van dat voor op niet zijn je te de wordt",
    "pl": "się nie na jest że z w aby dla oraz lub przez jak",
    "pt": "de que não uma para em um da é você dos ao na se",
    "tr": "ve bir bu için ile olarak veya da de daha gibi olan",
    "vi": "và của các là có để trong được một cho với bạn không",
}
_NO_PROSE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*+`|://\S++")
# The share of letters that must be in the language's script. It is low, since technical prose in any language
# is full of Latin names.
_LEAST_SHARE = 0.1
_LEAST_WORDS = 3


def is_written_in(markdown: str, language: str) -> bool:
    """Whether the text is clearly in this language. Always False for a language that is not listed above."""
    language = language_key(language).partition("-")[0]
    text = _NO_PROSE.sub(" ", markdown).lower()
    if script := _SCRIPTS.get(language):
        letters = sum(map(str.isalpha, text))
        return len(re.findall(f"[{script}]", text)) > letters * _LEAST_SHARE
    words = re.findall(r"\w+", text)
    own, english = (set(_COMMON_WORDS.get(each, "").split()) for each in (language, "en"))
    signs = [word for word in words if word in own]
    return len(set(signs)) >= _LEAST_WORDS and len(signs) >= sum(word in english for word in words)
