"""An original and its translation, with their record in the lock file."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from guidebook.catalog.model import Catalog, GuidePage
from guidebook.reading.front_matter import PageText
from guidebook.reading.model import Guide
from guidebook.sources.releases import version_key
from guidebook.stored.lock import DEVELOPMENT, TranslationState
from guidebook.support.languages import language_key
from guidebook.support.text import digest
from guidebook.support.values import grouped, text_of
from guidebook.translations.sections import Text
from guidebook.translations.staleness import Verdict

COMMIT_KEY = "default_lang_commit"


class Pair(Struct, frozen=True, eq=False):
    page: GuidePage
    original: Guide
    # The page's version as the lock file stores it: "" for the development version.
    version: str
    # The digests of the original and of the translation.
    digests: tuple[str, str]
    record: TranslationState | None

    @property
    def commit(self) -> str:
        """Return the commit that was translated, from `default_lang_commit` in the front matter, or ""."""
        return text_of(self.page.guide.meta.get(COMMIT_KEY)) or ""

    @property
    def is_in_one_tree(self) -> bool:
        return self.original.source.tree.identity == self.page.guide.source.tree.identity

    @property
    def texts(self) -> tuple[Text, Text]:
        return text_of_guide(self.original), text_of_guide(self.page.guide)

    def state(self, verdict: Verdict) -> TranslationState:
        # If it is unknown which sections are outdated, keep the original's old digest, so that a later run
        # can find that revision in git's history.
        unknown = self.record.original if self.record and not verdict.links else ""
        return TranslationState(
            self.version,
            self.page.guide.language,
            self.page.id,
            unknown if verdict.behind else self.digests[0],
            self.digests[1],
            verdict.wording,
            verdict.links,
            self.commit,
        )


def pairs_of(
    catalog: Catalog, pages: Iterable[GuidePage], recorded: Sequence[TranslationState]
) -> Iterator[Pair]:
    by_text = grouped(recorded, lambda each: (language_key(each.language), each.translation))
    by_id = grouped(recorded, lambda each: (language_key(each.language), each.id))
    for page in pages:
        if page.original and page.is_translation and page.edition.language != catalog.default.language:
            language, version = language_key(page.guide.language), catalog.stored_version(page)
            digests = wording_of(page.original), wording_of(page.guide)
            # Look up by the translation's text first, so that the record survives a rename and a new release.
            record = _best(by_text[language, digests[1]], version, page.id, digests[0]) or _best(
                by_id[language, page.id], version, page.id, None
            )
            yield Pair(page, page.original, version, digests, record)


def wording_of(guide: Guide, earlier: PageText | None = None) -> str:
    """Return a digest of a guide's title, text and included files, ignoring white space.

    If `earlier` is given, take the title and text from that older revision of the guide.
    """
    title = text_of(earlier.meta.get("title")) if earlier else guide.title
    others = "".join(f"{title or ''}{''.join(guide.includes.values())}".split())
    return digest((earlier or guide).digests.wording, others)[:12]


def text_of_guide(guide: Guide, earlier: PageText | None = None) -> Text:
    text = earlier or guide
    return Text(text_of(text.meta.get("title")) or "", text.body, tuple(guide.includes.items()))


def _best(
    records: list[TranslationState], version: str, page_id: str, original: str | None
) -> TranslationState | None:
    """Choose the lock record for a translation.

    Prefer the one for this page and version, then one that matches the original's digest, then any of this
    version, and finally the page's record in the development version.
    """
    same_version = [record for record in records if version_key(record.version) == version_key(version)]
    own = [record for record in same_version if record.id == page_id]
    matching = [record for record in records if record.original == original]
    copied = [each for each in records if (each.version, each.id) == (DEVELOPMENT, page_id)]
    # A git merge can leave two records for a page. Prefer the one that matches the current original.
    return next(iter([r for r in own if r in matching] or own or matching or same_version or copied), None)
