"""Format the output of `add` and `adopt`. A page's copies in several versions share one entry."""

import os
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from rapidfuzz.distance import Prefix

from guidebook.book import Book
from guidebook.checks.reporting import as_line
from guidebook.editing.adding.adoption import Adoption, Task
from guidebook.editing.adding.carrying import reordered_chapters
from guidebook.editing.adding.copies import Copy, copies_in_other_languages, file_key
from guidebook.editing.adding.own_lines import front_matter_comments, idle_keys, outdated_lines, own_urls
from guidebook.editing.adding.shown_content import other_links
from guidebook.findings import Finding
from guidebook.reading.model import Guide
from guidebook.support.text import counted, first_of
from guidebook.support.values import grouped
from guidebook.support.yaml_text import as_yaml

# Output limits: the lines shown for each copy, the characters shown of each line, and the findings listed.
SHOWN_LINES, _WIDTH, _FINDINGS = 5, 160, 10


def name_of(copy: Copy) -> str:
    """Return the copy's path from the current folder, or else from its repository's root."""
    return os.path.relpath(copy.file) if copy.file else copy.page.path


def kind_of(copy: Copy) -> tuple[object, ...]:
    """Return a key that is equal for copies of one page that have the same added lines."""
    return copy.page_id, copy.page.language, *(each.text for each in copy.own_lines)


def options_lines(result: Adoption) -> Iterator[str]:
    if result.options:
        yield f"Set under `guidebook` in {result.site.config_file.name}:"
        yield from (f"  {line}" for line in as_yaml(result.options).split("\n"))


def withheld_lines(withheld: dict[str, Guide]) -> Iterator[str]:
    if withheld:
        yield ""
        yield "Leave out these guides by `exclude`, since the site withholds pages that are like them:"
        for guide, paths in grouped(withheld, lambda path: withheld[path].path).items():
            yield f"  {guide}, like {first_of(paths, 3)}"


def copies_lines(task: Task, result: Adoption) -> Iterator[str]:
    """Yield the lines that list the removed and the kept copies, with the text that only they contain."""
    leaving = [*result.deleted, *result.hidden]
    has_own = any(each.own_lines for each in leaving)
    what = "with the lines that only they have" if has_own else "whose lines were all upstream's"
    if task.corrections:
        what = f"and keep their own lines in {', '.join(map(os.path.relpath, task.corrections))}"
    for copies, verb in ((result.deleted, "Delete"), (result.hidden, "Publish the guides in the place of")):
        if copies:
            yield from ("", f"{verb} {counted(len(copies), 'file')}, {what}:")
            for group in _grouped(copies, kind_of):
                yield from _leaving_lines(task, result, group)
    if keys := Counter(key for each in leaving for key in idle_keys(each.page, each.guide)):
        names = ", ".join(f"{key} ({count})" for key, count in keys.most_common())
        yield f"This front matter goes with them, and no page showed it: {names}."
    for name in reordered_chapters(task.before, result.book):
        yield f'The order of the chapter "{name or "/"}" changes; the option `chapters` can restore it.'
    if result.hidden and not task.deletes:
        yield f"`guidebook adopt {shlex.quote(task.source)}` deletes those that are in this checkout."
    staying = [each for each in (task.wanted if task.are_chosen else task.copies) if each not in leaving]
    if staying:
        yield from _staying_lines(task, result, staying)
    if others := {} if task.are_chosen else copies_in_other_languages(result.book, task.source):
        yield from ("", "These translations stay. Each is like a guide that translates no other guide:")
        yield from (f"  {path}, like {guide.path}" for path, guide in others.items())


def _leaving_lines(task: Task, result: Adoption, group: list[Copy]) -> Iterator[str]:
    """Yield the lines that name one page's removed copies, and say what is lost with them."""
    copy = group[0]
    outdated = outdated_lines(copy.page, copy.guide, copy.own_lines)
    note = f": upstream has since dropped or changed {counted(len(outdated), 'line')}" if outdated else ""
    yield f"  {_names(group)}{note}"
    yield from (f"    < {line}" for line in outdated if task.are_chosen)
    yield from _diff(copy, is_whole=True)
    reworded = {each.upstream for each in copy.own_lines}
    cut = [line for line in copy.cut_lines if line not in reworded]
    if task.corrections and copy.own_lines:
        yield from (f"    - {line}" for line in cut)
    elif cut:
        yield f"    ! its guide has {counted(len(cut), 'line')} that it left out, from: {cut[0][:_WIDTH]}"
    reasons = dict.fromkeys(each.reason for each in result.losses if each.copy in group)
    yield from (f"    ! {reason}" for reason in list(reasons)[:SHOWN_LINES])
    for comment in front_matter_comments(copy.page, copy.guide):
        yield f"    ! its front matter has a comment: {comment[:_WIDTH]}"
    for url in [*own_urls(copy.page, copy.guide), *_lost_page_links(copy, task.before, result.book)]:
        if not (task.corrections and any(url in each.text for each in copy.own_lines)):
            yield f"    ! its guide does not link to {url}"


def _lost_page_links(copy: Copy, before: Book, after: Book) -> list[str]:
    old = next((each for each in before.links if file_key(each.guide) == copy.key), None)
    new = after.catalog.page_at(old.address) if old else None
    return (
        other_links(old, new, before, after)
        if old and new and new.kind == "guide" and new in after.links
        else []
    )


def _staying_lines(task: Task, result: Adoption, staying: list[Copy]) -> Iterator[str]:
    unpublished = {file_key(each.guide) for each in result.book.catalog.replaced}
    beside = [
        each for each in staying if each.has_guide and not each.is_rival and each not in result.obstacles
    ]
    if kept := [each for each in staying if each not in beside]:
        yield from ("", f"Keep {counted(len(kept), 'file')} on the site:")
    for group in _grouped(kept, lambda each: (kind_of(each), result.obstacles.get(each))):
        copy = group[0]
        reason = result.obstacles.get(copy) or _own_text(copy)
        if copy.key in unpublished:
            reason += ". The source's `replace` keeps it off the site"
        yield f"  {_names(group)}: {reason}"
        yield from _diff(copy, is_whole=False)
    if beside:
        yield from ("", "These pages resemble a guide. They stay, and the guide is published too:")
    for group in _grouped(beside, lambda each: (each.page_id, each.page.language)):
        yield f"  {_names(group)}: {_own_text(group[0])}"
        # Show no diff for a page with more differing lines, since it is probably about another topic.
        if len(group[0].own_lines) <= SHOWN_LINES:
            yield from _diff(group[0], is_whole=False)
    if not task.are_chosen and any(each.has_guide and not each.is_standalone for each in staying):
        command = f"guidebook adopt {shlex.quote(task.source)} FILE"
        yield ""
        yield f"`{command}` deletes a file for its guide. --dry-run shows every line that would go."
        yield "With --keep-lines, its changes become a correction, if they merge with upstream's."


def _own_text(copy: Copy) -> str:
    if not copy.own_lines:
        return f"it is the same as {copy.guide.path}" if copy.is_proven else "it has only headings"
    place = (
        ", and is outside the documentation, where no guide can take its place" if copy.is_standalone else ""
    )
    return f"it has {counted(len(copy.own_lines), 'line')} that {copy.guide.path} never had{place}"


def findings_lines(inherited: list[Finding], caused: list[Finding]) -> Iterator[str]:
    """Yield lines that count the accepted findings, and list the open findings that the change causes."""
    stale = [each for each in caused if each.code == "translation-stale"]
    others = sorted((each for each in caused if each not in stale), key=lambda each: each.severity != "error")
    if inherited or caused:
        yield ""
    if inherited:
        count = counted(len(inherited), "finding")
        yield f"Accept {count} of faults that were there already; `guidebook check --all` lists them."
    if stale:
        count = counted(len(stale), "translation")
        yield f"{count} will be behind the guides; `guidebook translations` lists them."
    if others:
        effect = ". The build fails until the errors are fixed" if others[0].severity == "error" else ""
        yield f"This change brings {counted(len(others), 'finding')} that it does not accept{effect}:"
        yield from (f"  {as_line(each)}" for each in others[:_FINDINGS])
    if others[_FINDINGS:]:
        yield f"  and {len(others) - _FINDINGS} more; `guidebook check` lists them"


def _grouped(copies: Iterable[Copy], key: Callable[[Copy], object]) -> list[list[Copy]]:
    return sorted(grouped(copies, key).values(), key=lambda group: group[0].page_id)


def _names(group: list[Copy]) -> str:
    versions = ", ".join(version for each in group[1:] for version in each.versions)
    return name_of(group[0]) + (f" (and in {versions})" if versions else "")


def _diff(copy: Copy, *, is_whole: bool) -> Iterator[str]:
    """Yield a `+` line for each line that only the copy has.

    If the guide has a similar line, that line comes first, marked with `-`.
    """
    shown = copy.own_lines if is_whole else copy.own_lines[:SHOWN_LINES]
    for line in shown:
        # Start a long line near the place where the two differ.
        same = Prefix.similarity(line.upstream, line.text)
        start = 0 if is_whole or same < _WIDTH // 2 else same - _WIDTH // 4
        for sign, text in (("-", line.upstream), ("+", line.text)):
            if text:
                end = len(text) if is_whole else start + _WIDTH
                yield f"    {sign} {'…' if start else ''}{text[start:end]}{'…' if text[end:] else ''}"
    if len(shown) < len(copy.own_lines):
        yield f"    and {len(copy.own_lines) - len(shown)} more"
