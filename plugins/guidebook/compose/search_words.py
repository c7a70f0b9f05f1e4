"""Split a text into words and stems for the search index, and list each language's stop words.

The browser has no stemmer. The index lists the words of each stem, and the browser looks a query's words up
there. `templates/guidebook/search-engine.js` must normalise and split a query exactly as this module does.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import chain
from operator import itemgetter

import Stemmer
import stopwords

from guidebook.support.languages import words_for

# Thai, Lao, Burmese, Khmer, kana and Han have no spaces between words, and Hangul attaches endings to words.
# These scripts are indexed as overlapping pairs of characters, which match however a browser splits a query.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Soft hyphens, characters without width, marks of direction and word joiners.
_INVISIBLE = "\u00ad\u034f\u061c\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
# The zero-width space and the zero-width non-joiner, which may also separate two words.
_INVISIBLE_GAP = re.compile("[\u200b\u200c]")
# Matches a run of text in those scripts. It includes half-width kana, which are later normalised to
# full-width kana.
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}\uff66-\uff9f][{_UNSPACED}\uff66-\uff9f{_INVISIBLE}]*)")
# Matches each overlapping pair of characters, or a single character between spaces.
_PAIR = re.compile("(?=([^ ]{2}|(?<![^ ])[^ ](?![^ ])))")
# A table for `bytes.translate` that turns ASCII punctuation into spaces. It keeps the characters that occur
# in names such as `spec.replicas` and `C++`.
_SPACES = bytes(
    code if code > 127 or chr(code).isalnum() or chr(code) in "._/-+#" else 32 for code in range(256)
)
# Combining marks. `\w` does not match them, but they are part of a word, as the vowels of Indic scripts are.
_MARKS = "".join(each for each in map(chr, range(0x300, 0xE00)) if unicodedata.category(each)[0] == "M")
_WORD = rf"(?:[^\W_]++|[{_MARKS}])++"
# Matches a letter followed by `++` or `#`, such as `C++` or `F#`.
_SIGNED = r"[A-Za-z](?:\+\+|#(?![A-Za-z0-9]))"
# A word, or a name such as `spec.minAvailable`, `--leader-elect` or `example.org/gpu-memory`.
_NAME = re.compile(rf"{_SIGNED}|{_WORD}(?:[._/-](?!{_SIGNED}){_WORD})*+")
_JOINT = re.compile("[._/-]")
_HUMP = re.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Accents, the vowel marks of Hebrew and Arabic, the hamza, the tatweel, and the nukta of Indic scripts.
_ACCENT = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\u093c\u09bc\u0a3c\u0abc\u0b3c]"
)
# The Arabic article, with the conjunction and the preposition that are joined to it.
_ARTICLE = re.compile("^[وف]?(?:[بك]?ال|لل)(?:ال)?(?=..)")
# Plain spellings of the letters that Unicode does not decompose into a base letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
# Writers of Arabic script use these forms of alef, yeh, kaf and heh for one another.
_PLAIN_LETTERS |= {0x671: "\u0627", 0x649: "\u064a", 0x6CC: "\u064a", 0x6A9: "\u0643", 0x629: "\u0647"}
_LONGEST_TERM = 64
# Do not split a camelCase word that is longer than this. It is probably data, such as a Base64 key.
_LONGEST_CAMEL_CASE = 48
_REMEMBERED_CHUNKS = 100_000

# The result of analysing a piece of text: its stems, and a "STEM WORD" string for each word.
_Analysis = tuple[tuple[str, ...], tuple[str, ...]]


def terms_of(text: str, language: str) -> tuple[Counter[str], set[str]]:
    """Count a text's search terms, and return the counts with a "STEM WORD" string for each word.

    The terms are word stems, whole names such as `spec.replicas`, and character pairs in scripts without
    spaces.
    """
    # This processes every word of the site, so it must be fast. It uses `map` and other built-ins instead of
    # Python loops, and `_analyser` caches its result for each space-separated chunk.
    counts = Counter[str]()
    if not text.isascii():
        parts = _UNSPACED_RUN.split(text)
        text, runs = " ".join(parts[::2]), unicodedata.normalize("NFKC", " ".join(parts[1::2]))
        counts.update(_PAIR.findall(_visible(runs)))
    chunks = text.encode(errors="replace").translate(_SPACES).split()
    analyses = list(map(_analyser(_primary(language)), chunks))
    counts.update(chain.from_iterable(map(itemgetter(0), analyses)))
    return counts, set(chain.from_iterable(map(itemgetter(1), analyses)))


def stop_words(languages: Iterable[str]) -> list[str]:
    """Return the stop words, such as "the" and "how", of these languages and of English."""
    found = set[str]()
    for language in {"en", *map(_primary, languages)}:
        if language in ("zh", "ja"):
            # Use `stopwordsiso` for Chinese and Japanese, because `stopwords` lacks their question words. Do
            # not use it for other languages, where it lists too much: its English list contains "http" and
            # "test".
            import stopwordsiso

            found |= stopwordsiso.stopwords(language)
        else:
            found.update(stopwords.safe_get_stopwords(language))
    return sorted({_folded(each) for each in found if each and " " not in each})


@cache
def common_endings(language: str) -> frozenset[str]:
    """Return common word endings that the language's stemmer removes, such as "ing" in English.

    The browser has no stemmer, and a small site's index has too few words to infer the endings from. So they
    are collected here, by stemming the language's stop words and Guidebook's interface texts.
    """
    sample = [*stopwords.safe_get_stopwords(_primary(language)), *words_for(language, {}).values()]
    forms = (each.split(" ") for each in terms_of(" ".join(sample), language)[1])
    return frozenset(word.removeprefix(stem) for stem, word in forms if word.startswith(stem))


def _primary(language: str) -> str:
    return re.split("[-_]", language.lower())[0]


@cache
def _analyser(language: str) -> Callable[[bytes], _Analysis]:
    """Return a function that analyses the text between two spaces."""
    try:
        stemmer = Stemmer.Stemmer({"nb": "no", "nn": "no"}.get(language, language), 0)
    except KeyError:
        # The language has no stemmer. Use the English one, since most Latin-script words there are English.
        return _analyser("en")
    # A stem that equals an English stop word gets a language suffix below. Otherwise the stem of German
    # "ändern" would match "and" in the edition's English pages.
    foreign = frozenset(() if language == "en" else stop_words(["en"]))

    def of_arabic(word: str) -> _Analysis:
        # Strip the definite article first, or the stemmer would give the same word two different stems.
        bare = _ARTICLE.sub("", word)
        stem = stemmer.stemWord(bare) or bare
        return ((stem,), (f"{stem} {word}", f"{stem} {bare}")) if word else ((), ())

    @lru_cache(_REMEMBERED_CHUNKS)
    def of_word(written: str) -> _Analysis:
        if len(written) > _LONGEST_TERM:
            return (), ()
        word = written.lower()
        if "\u0600" <= word[:1] <= "\u06ff":
            return of_arabic(_folded(word))
        # Stem before removing accents, since the stemmer needs them.
        stem = stemmer.stemWord(word) or word
        if not word.isascii():
            stem, word = _folded(stem), _folded(word)
        if not word:
            return (), ()
        if stem in foreign and stem != word:
            stem = f"{stem}:{language}"
        terms: tuple[str, ...] = (stem,)
        forms: tuple[str, ...] = (f"{stem} {word}",)
        if written[1:] != word[1:] and len(word) <= _LONGEST_CAMEL_CASE:
            for part in _HUMP.split(written):
                if 1 < len(part) < len(written):
                    more_terms, more_forms = of_word(part.lower())
                    terms, forms = terms + more_terms, forms + more_forms
        return terms, forms

    @lru_cache(_REMEMBERED_CHUNKS)
    def of_chunk(chunk: bytes) -> _Analysis:
        if chunk.isalnum():
            return of_word(chunk.decode())
        # Fast path for the next most common case: one word with punctuation around it, such as a full stop.
        if (bare := chunk.strip(b"._/-")).isalnum():
            return of_word(bare.decode())
        terms, forms = [], list[str]()
        text = chunk.decode()
        if not text.isascii():
            if _INVISIBLE_GAP.search(text):
                text += " " + _INVISIBLE_GAP.sub(" ", text)
            text = unicodedata.normalize("NFKC", _visible(text))
        for name in _NAME.findall(text):
            words = _JOINT.split(name)
            if len(words) > 1 and len(name) <= _LONGEST_TERM:
                terms.append(_folded(name))
            for more_terms, more_forms in map(of_word, words):
                terms += more_terms
                forms += more_forms
        return tuple(terms), tuple(forms)

    return of_chunk


def _visible(text: str) -> str:
    for each in _INVISIBLE:
        text = text.replace(each, "")
    return text


def _folded(word: str) -> str:
    """Return a word in lower case and without accents."""
    if word.isascii():
        return word.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", word).lower())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)
