"""Report problems with files that are not published because another source's page replaces them.

Someone may have edited such a file, or the file may contain text that its replacement lacks.
"""

from collections.abc import Iterable, Iterator

from guidebook.catalog.model import Catalog, Edition, Replaced
from guidebook.findings import Finding
from guidebook.render.articles import Articles
from guidebook.stored.lock import ReplacedFile
from guidebook.support.text import counted
from guidebook.translations.pairs import text_of_guide, wording_of
from guidebook.translations.sections import sections_of, words_of


def record_of(catalog: Catalog, each: Replaced) -> ReplacedFile:
    version = catalog.stored_name(each.edition.version)
    return ReplacedFile(version, each.edition.language, each.id, wording_of(each.guide))


def replaced_findings(
    catalog: Catalog, editions: list[Edition], recorded: Iterable[ReplacedFile]
) -> Iterator[Finding]:
    records = set(recorded)
    known = {(each.version, each.language, each.id) for each in records}
    for each in catalog.replaced:
        now = record_of(catalog, each)
        is_edited = (now.version, now.language, now.id) in known and now not in records
        # Do not report an edit that leaves the replaced file with the same text as the published page.
        if is_edited and each.edition in editions and each.guide.digests.wording != each.by.digests.wording:
            hint = f"; edit {each.by.source.name}:{each.by.path}"
            if each.guide.source.options.keep_copies:
                hint += f", or give that copy up with `guidebook adopt {each.guide.source.name}`"
            yield Finding(
                "page-replaced",
                "this file was edited, but is not published: another source replaces it",
                each.guide.origin(),
                hint,
                (str(each.edition),),
                state=now.digest,
            )


def only_in_replaced(copies: Iterable[Replaced], articles: Articles) -> Iterator[str]:
    """Yield a message for each replaced guide that contains text which its replacement lacks.

    Versions that lose the same text share one message.
    """
    losses: dict[tuple[str, str], list[Replaced]] = {}
    for each in copies:
        if lost := ", ".join(_lost(each, articles)):
            losses.setdefault((each.id, lost), []).append(each)
    for (_, lost), (first, *others) in losses.items():
        versions = f" (and in {', '.join(each.edition.version for each in others)})" if others else ""
        yield f"{first.guide.path} is replaced, and only it has {lost}{versions}"


def _lost(replaced: Replaced, articles: Articles) -> Iterator[str]:
    title = articles.title(replaced.guide)
    if words_of(title) != words_of(articles.title(replaced.by)):
        yield f'the title "{title}"'
    published = "".join(words_of(replaced.by.body))
    for number, section in enumerate(sections_of(text_of_guide(replaced.guide))):
        lines = ["".join(words_of(line)) for line in section.text.split("\n") if number or line[:2] != "# "]
        own = sum(line not in published for line in lines)
        if own and number and own == len(list(filter(None, lines))):
            yield f'the section "{section.title}"'
        elif own:
            yield f"{counted(own, 'line')} in " + (f'"{section.title}"' if number else "the opening")
