"""Report the names that a guide mentions but that the code of the guide's version does not contain."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from guidebook.catalog.model import Catalog, GuidePage
from guidebook.checks.names.judging import Judge, Lookup
from guidebook.checks.names.loading import Code, code_of, programs_of
from guidebook.checks.names.mentions import CODE_NAME, Mention, mentions_in
from guidebook.checks.severity import severity_of
from guidebook.config.config_file import option_origin
from guidebook.config.project import Project
from guidebook.extension import default_severities, extensions
from guidebook.findings import Finding
from guidebook.reading.markdown.model import Example
from guidebook.reading.model import SourceVersion
from guidebook.render.articles import Articles, origin_of
from guidebook.support.cache import key_of
from guidebook.support.values import grouped

# Pages that are not checked, because they discuss other versions or the tools that build the program.
UNCHECKED_PAGES = re.compile(
    r"(?i)change-?log|release[-_]?notes|roadmap|migrat|upgrad|deprecat|proposal|contribut|develop(?:er|ment)"
    r"|(?:^|/)(?:changes|history|news|whats?[-_]?new)(?:$|[./])"
    r"|(?:^|/)(?:releases|designs?(?:[-_]?docs)?|enhancements|plans|blog|(?:[a-z]?kep|[gcv]ep|rfc|adr)s?)/"
)
# Used in place of a version name for the old code, from before the change that is being checked.
_BEFORE = ""


class _Mistake(Struct, frozen=True):
    # The index of the page in the list that was passed to `_Checker.mistakes`.
    page: int
    mention: Mention
    nearest: str
    # The other versions whose code defines the name.
    versions: list[str]


def unknown_names(
    project: Project,
    catalog: Catalog,
    pages: Sequence[GuidePage],
    articles: Articles,
    before: Catalog | None = None,
) -> Iterator[Finding]:
    """Report the names on the pages that are missing from the code.

    `before` is the site before a change. Its code is used to detect the names that the change removes.
    """
    has_code = any(each.code for each in project.options.sources.values())
    if not has_code or severity_of(project, CODE_NAME) == "ignore":
        return
    known = _known_code(project, catalog)
    yield from _unused_options(project, known)
    earlier = _known_code(project, before) if before else {}
    checked = (each for each in pages if _is_checked(each))
    for series, own_pages in grouped(checked, lambda page: page.series).items():
        codes = _code_by_version(catalog, series, known)
        former = _code_by_version(before, series, earlier) if before else {}
        checker = _Checker(project, articles, codes)
        found: list[tuple[GuidePage, _Mistake]] = []
        for version, judged in grouped(own_pages, catalog.version_name).items():
            if version in codes:
                mistakes = checker.mistakes(version, judged, former.get(version, []))
                found += ((judged[each.page], each) for each in mistakes)
        yield from _findings(catalog, found)


def _is_checked(page: GuidePage) -> bool:
    guide = page.guide
    return not (guide.post or guide.reference or guide.compares_with or UNCHECKED_PAGES.search(page.id))


def _known_code(project: Project, catalog: Catalog) -> dict[SourceVersion, Code]:
    """Return the program code of each version of each source.

    A release that is only a folder of guides, and not a git ref, has no code and is left out.
    """
    sources = (
        each
        for each in catalog.all_sources
        if each.options.code and (each.is_development or each.tree.version)
    )
    codes: dict[SourceVersion, Code] = {}
    for same in grouped(sources, lambda each: each.tree).values():
        codes |= dict.fromkeys(same, code_of(same[0], project.cache))
    return codes


def _unused_options(project: Project, known: Mapping[SourceVersion, Code]) -> Iterator[Finding]:
    for name, versions in grouped(known, lambda each: each.name).items():
        if not any(known[each].stamps for each in versions):
            origin = option_origin(project.config_file, ("sources", name, "code"))
            message = f'`code` matches no file of a program in the source "{name}"'
            hint = "; its patterns start at the repository's root, and tests do not count"
            yield Finding("setting-ignored", message, origin, hint, subject=f"{name} code")


def _code_by_version(
    catalog: Catalog, series: str, known: Mapping[SourceVersion, Code]
) -> dict[str, list[Code]]:
    """Return the code to check each version against.

    If `series` is "", the versions are the site's, and each is checked against the code of all its sources.
    Otherwise `series` names a source with its own version numbers, and only that source's code is used.
    """
    versions, codes = catalog.series[series], {}
    for name in versions.names:
        sources = catalog.sources[catalog.edition_in(versions, name, "").version]
        own = [each for each in sources if series in ("", each.name) and each in known and known[each].stamps]
        # Check a release only if at least one source has that release's own code. An unversioned source has
        # the same code in every version, so it cannot show which names existed in the release.
        follows = (each.options.versioned and bool(each.options.versions) == bool(series) for each in own)
        if own and (name == versions.development or any(follows)):
            codes[name] = list(dict.fromkeys(known[each] for each in own))
    return codes


class _Checker:
    """Checks the pages of the site, or of one separately versioned source, against each version's code.

    The code is read only if a version's result is not cached.
    """

    def __init__(self, project: Project, articles: Articles, codes: dict[str, list[Code]]) -> None:
        self._cache, self._articles, self._codes = project.cache, articles, codes
        self._mentions: dict[tuple[str, tuple[Example, ...]], list[Mention]] = {}

    def mistakes(self, version: str, pages: list[GuidePage], former: list[Code]) -> list[_Mistake]:
        included = [
            tuple(each for each in self._articles[page.guide].examples if each.include) for page in pages
        ]
        texts = [(page.guide.body, examples) for page, examples in zip(pages, included, strict=True)]
        stamps = {name: [each.fingerprint for each in codes] for name, codes in self._codes.items()}
        digests = [page.guide.digests.body for page in pages]
        key = key_of(__name__, version, stamps, [each.fingerprint for each in former], digests, included)
        if (found := self._cache.get(key, list[_Mistake])) is None:
            self._cache.put(key, found := list(self._judged(version, texts, former)))
        return found

    @cached_property
    def _lookups(self) -> dict[str, Lookup]:
        return {name: Lookup(each) for name, each in programs_of(self._codes, self._cache).items()}

    def _judged(
        self, version: str, texts: list[tuple[str, tuple[Example, ...]]], former: list[Code]
    ) -> Iterator[_Mistake]:
        for text in texts:
            if text not in self._mentions:
                self._mentions[text] = mentions_in(text[0], list(text[1]), list(default_severities()))
        others = {name: each for name, each in self._lookups.items() if name != version}
        if former:
            others[_BEFORE] = Lookup(programs_of({_BEFORE: former}, self._cache)[_BEFORE])
        foreign = [domain for each in extensions() for domain in each.foreign_domains]
        mentions = [each for text in texts for each in self._mentions[text]]
        judge = Judge(self._lookups[version], others, mentions, foreign)
        for index, text in enumerate(texts):
            first: dict[str, _Mistake] = {}
            for mention in sorted(self._mentions[text], key=lambda each: (each.include, each.line)):
                if verdict := judge.verdict(mention):
                    first.setdefault(mention.name, _Mistake(index, mention, *verdict))
            yield from first.values()


def _findings(catalog: Catalog, found: list[tuple[GuidePage, _Mistake]]) -> Iterator[Finding]:
    """Yield a finding for each mistake.

    Findings about the same name in the same guide get the same message and path, even if each release has its
    own file. That lets them be merged into one finding later.
    """
    faults: dict[tuple[str, ...], list[tuple[GuidePage, _Mistake]]] = defaultdict(list)
    for page, mistake in found:
        # An unversioned page may describe any version, so report a name there only if no version defines it.
        if page.versioned or page.series or set(mistake.versions) <= {_BEFORE}:
            guide = page.guide
            faults[guide.source.name, page.id, guide.language, mistake.mention.name].append((page, mistake))
    for (*_, name), sightings in faults.items():
        names = catalog.series[sightings[0][0].series].names
        sightings.sort(key=lambda each: names.index(catalog.version_name(each[0])))
        lacking = ", ".join(dict.fromkeys(catalog.version_name(page) for page, _ in sightings))
        message = f'"{name}" is not in the code' + (f" of {lacking}" if names[1:] else "")
        origins = [origin_of(page.guide, each.mention.line, each.mention.include) for page, each in sightings]
        for (page, _), origin in zip(sightings, origins, strict=True):
            place = origin if origin.path == origins[0].path else origins[0]
            yield Finding(CODE_NAME, message, place, _hint(sightings[0][1]), (str(page.edition),), name)


def _hint(mistake: _Mistake) -> str:
    if _BEFORE in mistake.versions:
        known = "; this change removes it"
    else:
        known = f"; it is in {', '.join(mistake.versions)}" if mistake.versions else ""
    return known + (f'; did you mean "{mistake.nearest}"?' if mistake.nearest else "")
