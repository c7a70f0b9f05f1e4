"""Render the HTML page of a preview's report."""

from collections.abc import Callable
from functools import partial

from guidebook.book import Book
from guidebook.compose.model import Report
from guidebook.compose.urls import encoded
from guidebook.errors import GuidebookError
from guidebook.publish.manifest import faults_of, finding_key
from guidebook.review.diff import Pair, compare
from guidebook.review.preview import Preview
from guidebook.review.report.changed_pages import PageChange, page_changes
from guidebook.review.report.decisions import change_decisions, error_decisions
from guidebook.review.report.site_changes import by_page, moves, nav_comparisons
from guidebook.stored.manifest import Manifest, ManifestPage, read_manifest
from guidebook.support.credentials import without_credentials
from guidebook.support.templating import render_template
from guidebook.support.text import counted

# Limits in characters. A change starts collapsed if it is longer than `_LONG_CHANGE`, or if expanding it
# would bring the total of the expanded changes above `_UNFOLDED`.
_LONG_CHANGE, _UNFOLDED = 3000, 12_000
# The most pages to compare among those that changed only because of another file or a setting. The rest are
# just listed.
_COMPARED_AFFECTED = 20


def report_of(book: Book, manifest: Manifest, preview: Preview, read_page: Callable[[str], bytes]) -> Report:
    """Compare the new site with the old one and return the report.

    `read_page` takes a file name, such as `install/index.html`, and returns that file of the new site.
    """
    warnings = [each for each in book.open_findings if each.severity != "error"]
    render = partial(
        render_template,
        "guidebook/report.html",
        href=lambda address: f"..{encoded(address)}",
        titles={each.address: each.title for each in manifest.pages if each.digest},
        edition_of=lambda page: manifest.shown_name(page.edition),
        counted=counted,
        review=preview.review,
    )
    decisions = list(error_decisions(manifest.errors))
    try:
        if not preview.old_site:
            raise GuidebookError("neither `site_url` nor `preview.baseline` is set")
        old = read_manifest(preview.old_site)
    except GuidebookError as error:
        return Report(render(failure=str(error), decisions=decisions, warnings=faults_of(book, warnings)))

    diff, known = compare(old, manifest), set(old.findings)
    positions = {f"/{page.address}": number for number, page in enumerate(book.pages)}

    def position(page: ManifestPage) -> tuple[bool, int]:
        """Return a key that sorts pages in site order, with those that lack a translation last."""
        return bool(page.shown_in), positions[page.address]

    def in_order(pairs: list[Pair]) -> list[Pair]:
        return sorted(pairs, key=lambda pair: position(pair[1]))

    changes_of = partial(page_changes, book, preview.old_site, read_page)
    changes = changes_of(in_order(diff.edited))
    affected = in_order(diff.affected)
    written = list(dict.fromkeys(now.id for _, now in affected if now.digest))[:_COMPARED_AFFECTED]
    effects = [each for each in changes_of([pair for pair in affected if pair[1].id in written]) if each.html]
    shown = {page.address for change in effects for page in change.pages}
    html = render(
        failure=None,
        old_site=without_credentials(preview.old_site) if "://" in preview.old_site else "",
        decisions=[*decisions, *change_decisions(book, diff)],
        diff=diff,
        changes=changes,
        unfolded=_unfolded(changes),
        effects=effects,
        other_affected=by_page(now for _, now in affected if now.address not in shown),
        navigation=nav_comparisons(diff.navigation),
        knows_navigation=bool(old.navigation),
        knows_shared=old.shared is not None,
        added=by_page(sorted(diff.added, key=position)),
        moves=moves(in_order(diff.moved)),
        removed=by_page(diff.removed),
        led_to=manifest.redirects,
        warnings=faults_of(book, [each for each in warnings if finding_key(each) not in known]),
    )
    return Report(html, {page.address: change.anchor for change in changes for page in change.pages})


def _unfolded(changes: list[PageChange]) -> set[str]:
    """Return the anchors of the changes that are shown expanded. The first change always is."""
    anchors, room = {change.anchor for change in changes[:1]}, _UNFOLDED
    for change in changes:
        if change.anchor in anchors or change.size <= min(room, _LONG_CHANGE):
            anchors.add(change.anchor)
            room -= change.size
    return anchors
