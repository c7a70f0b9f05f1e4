"""Find the state of every translation, from the lock file or else from git's history."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.model import Catalog, GuidePage
from guidebook.config.project import Project
from guidebook.stored.lock import TranslationState
from guidebook.stored.migrations import whole_page_state
from guidebook.support.cache import Cache
from guidebook.support.languages import words_for
from guidebook.translations.pairs import COMMIT_KEY, Pair, pairs_of, text_of_guide, wording_of
from guidebook.translations.past import Past
from guidebook.translations.sections import Text
from guidebook.translations.staleness import Behind, Verdict, as_all_behind, as_current, judge

_BATCH = 40
_Texts = tuple[Text, Text]


class Translations(Struct, frozen=True):
    pairs: dict[GuidePage, Pair]
    verdicts: dict[GuidePage, Verdict]
    # Messages about history that could not be read.
    notes: list[str]

    @property
    def states(self) -> list[TranslationState]:
        return [
            self.pairs[page].state(each) for page, each in self.verdicts.items() if not each.is_untranslated
        ]

    def behind(self, page: GuidePage) -> list[Behind]:
        return self.verdicts[page].behind if page in self.verdicts else []

    def is_untranslated(self, page: GuidePage) -> bool:
        return self.verdicts[page].is_untranslated if page in self.verdicts else not page.is_translation


class _Job(Struct, frozen=True):
    """The input for checking one translation.

    `steps` has the successive (original, translation) texts, oldest first. The last step is the current text.
    """

    steps: list[_Texts]
    has_own_script: bool
    # `before` is the verdict from before the first step, if known. `was_current` tells whether the
    # translation was fully up to date at that point.
    before: Verdict | None = None
    was_current: bool = False
    # True if the first pair in `steps` is known to match: that translation said what that original said.
    starts_current: bool = False
    # True if the translation is known to be outdated, but it is unknown which sections are.
    is_behind: bool = False
    has_history: bool = False


def track(
    project: Project, catalog: Catalog, pages: Iterable[GuidePage], recorded: Sequence[TranslationState]
) -> Translations:
    # Skip the generated "what changed" pages. They are generated in each
    # language, so they cannot be outdated.
    pairs = list(pairs_of(catalog, (page for page in pages if not page.guide.compares_with), recorded))
    verdicts = {
        each: Verdict(each.record.wording, each.record.sections)
        for each in pairs
        if each.record and _is_as_recorded(each)
    }
    is_latin = {each: _is_latin(words_for(each, {})["language_name"]) for each in catalog.languages}
    own_scripts = {each for each in is_latin if is_latin[catalog.default.language] and not is_latin[each]}
    jobs = {
        each: _job(each, each.page.guide.language in own_scripts)
        # Sort by page id, so that one worker gets all versions of a page and parses shared sections once.
        for each in sorted(pairs, key=lambda pair: pair.page.id)
        if each not in verdicts
    }
    verdicts |= _verdicts(jobs, project.cache)

    notes: list[str] = []
    if wanted := [each for each in jobs if _wants_history(each, verdicts[each], project.task.reads_history)]:
        guides = (guide for each in wanted for guide in (each.original, each.page.guide))
        past = Past(guides, is_thorough=project.task.reads_history)
        verdicts |= _verdicts(
            dict(_with_history({each: jobs[each] for each in wanted}, past, notes)), project.cache
        )
        notes += (
            f"translations were compared without the history of {name}: {why}"
            for name, why in past.failures.items()
        )
    return Translations(
        {each.page: each for each in pairs}, {each.page: verdicts[each] for each in pairs}, notes
    )


def _is_latin(text: str) -> bool:
    return any(each.isascii() and each.isalpha() for each in text)


def _is_as_recorded(pair: Pair) -> bool:
    if not (record := pair.record) or not record.sections:
        return False
    return (record.original, record.translation) == pair.digests and record.commit == pair.commit


def _has_new_commit(pair: Pair) -> bool:
    return bool(pair.commit) and pair.commit != (pair.record.commit if pair.record else "")


def _job(pair: Pair, has_own_script: bool) -> _Job:
    job, record = _Job([pair.texts], has_own_script), pair.record
    if not record:
        return job
    if record.sections:
        return replace(
            job, before=Verdict(record.wording, record.sections), was_current=bool(record.original)
        )
    state = whole_page_state(record, pair.digests)
    return replace(job, starts_current=state == "current", is_behind=state == "behind")


def _wants_history(pair: Pair, verdict: Verdict, is_thorough: bool) -> bool:
    if verdict.is_untranslated:
        return False
    if pair.record and pair.record.sections:
        return verdict.is_assumed or _has_new_commit(pair)
    return is_thorough and (
        not pair.record or pair.record.original != pair.digests[0] or _has_new_commit(pair)
    )


def _with_history(jobs: dict[Pair, _Job], past: Past, notes: list[str]) -> Iterator[tuple[Pair, _Job]]:
    named = {pair: past.blob_at(pair.original, pair.commit) for pair in jobs if _has_new_commit(pair)}
    # If the lock file has no record of a translation, use git's history only if the original is in the same
    # repository. Across two repositories, commit dates cannot show which revision was translated.
    replayed = (pair for pair in jobs if pair.record or pair.is_in_one_tree)
    moments = {pair: past.moments(pair) for pair in replayed if not named.get(pair)}
    blobs = [(pair.original, blob) for pair, blob in named.items() if blob]
    for pair, states in moments.items():
        for ours, theirs in states:
            blobs += [(pair.original, ours), (pair.page.guide, theirs)]
    past.load(blobs)
    for pair, job in jobs.items():
        if earlier := past.text(named.get(pair)):
            steps = [(text_of_guide(pair.original, earlier), pair.texts[1]), pair.texts]
            yield pair, _Job(steps, job.has_own_script, starts_current=True, has_history=True)
            continue
        if pair in named:
            notes.append(
                f"{pair.page.guide.path}: its {COMMIT_KEY} is ignored: the history lacks that commit"
            )
        if longer := _replayed(pair, job, past, moments.get(pair, [])):
            yield pair, longer


def _replayed(pair: Pair, job: _Job, past: Past, moments: list[tuple[str, str]]) -> _Job | None:
    """Return the job with a step for each revision since the lock file's record, or None if none is found.

    The result is then the same as if `guidebook update` had run after each of those commits.
    """
    original, guide, record = pair.original, pair.page.guide, pair.record
    texts = [
        (ours, theirs)
        for moment in moments
        if (ours := past.text(moment[0])) and (theirs := past.text(moment[1]))
    ]
    if record:
        wordings = (wording_of(guide, theirs) for _, theirs in texts)
        since = [number for number, each in enumerate(wordings) if each == record.translation]
        texts = texts[since[-1] :] if since else []
    steps = [(text_of_guide(original, ours), text_of_guide(guide, theirs)) for ours, theirs in texts]
    if record and steps and not record.sections:
        matched = (each for each in past.texts(original) if wording_of(original, each) == record.original)
        if not (start := next(matched, None)):
            return None
        steps.insert(0, (text_of_guide(original, start), steps[0][1]))
        job = replace(job, starts_current=True, is_behind=False)
    return replace(job, steps=[*steps, pair.texts], has_history=True) if steps else None


def _verdicts(jobs: dict[Pair, _Job], cache: Cache) -> dict[Pair, Verdict]:
    return dict(zip(jobs, cache.map(Verdict, _run, [(job,) for job in jobs.values()], _BATCH), strict=True))


def _run(job: _Job) -> Verdict:
    verdict = as_current(*job.steps[0]) if job.starts_current else job.before
    is_current = job.starts_current or job.was_current
    for (original, translation), _ in groupby(job.steps):
        before = verdict
        verdict = judge(
            before, original, translation, has_own_script=job.has_own_script, is_next=job.has_history
        )
        # If the wording is unchanged and only the section boundaries moved, the
        # translation is still up to date.
        if is_current and before and before.wording == verdict.wording and _is_recut(before, verdict):
            verdict = as_current(original, translation)
        is_current = not verdict.behind
    assert verdict
    if job.is_behind and not verdict.is_untranslated:
        whole = as_all_behind(job.steps[-1][0])
        return replace(whole, behind=verdict.behind or whole.behind)
    return verdict


def _is_recut(before: Verdict, after: Verdict) -> bool:
    matched = {link[:8] for link in before.links.split()}
    return any(each.key[:8] not in matched for each in after.behind)
