"""`adopt --keep-lines`: save the edits in a copied page as a patch for its guide, or raise an error."""

from guidebook.book import Book
from guidebook.checks.baseline import not_in
from guidebook.editing.adding.adoption import Adoption
from guidebook.editing.adding.copies import Copy, guides_by_version
from guidebook.editing.adding.merging import MergeError, merged_body
from guidebook.editing.adding.own_lines import with_html_comments
from guidebook.editing.adding.summary import name_of
from guidebook.editing.correcting import Files, plan_changes
from guidebook.errors import GuidebookError
from guidebook.reading.model import Guide
from guidebook.sources.corrections.patches import saved_like
from guidebook.sources.tree import Tree


def corrections_for(copies: list[Copy], book: Book, source: str) -> Files:
    """Return patch files that apply each copy's changes to its guide, in every version that has the copy."""
    wanted: dict[tuple[Tree, str], bytes] = {}
    guides = guides_by_version(book, source)
    for copy in (each for each in copies if each.own_lines):
        versions = guides[copy.guide.id, copy.guide.language]
        for guide in dict.fromkeys(filter(None, map(versions.get, copy.versions))):
            try:
                content = _corrected(copy, guide)
            except MergeError as error:
                raise _refusal(copy, str(error)) from None
            if wanted.setdefault((guide.source.tree, guide.path), content) != content:
                raise _refusal(copy, "another copy changes the same guide differently")
    return plan_changes(book, wanted)


def refuse_new_faults(copies: list[Copy], plain: Adoption, corrected: Adoption) -> None:
    """Raise an error if the corrections cause a new finding, reveal hidden text, or lose page content.

    `plain` is the result of adopting without the corrections, and `corrected` the result with them.
    """
    changed = [each for each in copies if each.own_lines]
    for finding in not_in(plain.book.findings, corrected.book.findings, corrected.book.catalog):
        if finding.code != "translation-stale":
            copy = next((each for each in changed if each.guide.path == finding.origin.path), changed[0])
            raise _refusal(copy, f"its changes would bring the finding {finding.code}: {finding.message}")
    for loss in corrected.losses:
        if loss.is_of_content or (loss.reveals_text and loss not in plain.losses):
            raise _refusal(loss.copy, loss.reason)


def _corrected(copy: Copy, guide: Guide) -> bytes:
    tree = guide.source.tree
    if not guide.is_whole_file or not (text := tree.text(guide.path)).endswith(guide.body):
        raise MergeError("its guide is generated from another text")
    is_mdx = guide.path.endswith(".mdx") or with_html_comments(guide.body) != guide.body
    respelled = str if is_mdx else with_html_comments
    body = merged_body(respelled(copy.page.body), guide.body, copy.revisions)
    for line in (each.text for each in copy.own_lines):
        if line not in body and respelled(line) not in body:
            raise MergeError(f"no correction can keep this line: {line}")
    return saved_like(tree.read(guide.path), text.removesuffix(guide.body) + body)


def _refusal(copy: Copy, reason: str) -> GuidebookError:
    return GuidebookError(
        f"{name_of(copy)} has to stay, and nothing is changed: {reason}. Adopt it without --keep-lines to "
        "give its lines up; that prints them, and `guidebook edit` then puts back those that you want"
    )
