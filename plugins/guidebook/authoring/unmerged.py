"""Find the pages that the website has and a checkout lacks only because its branch is behind."""

from guidebook.authoring.recognition import Match
from guidebook.book import assemble
from guidebook.config.project import Project
from guidebook.errors import GuidebookError
from guidebook.review.earlier import OpenProject, earlier_book


def unmerged_pages(project: Project, match: Match, open_project: OpenProject) -> set[str]:
    """Return the ids of the published pages that were missing already at the checkout's merge base.

    The checkout's author did not remove these pages, so their addresses must not be reported as lost.
    """
    if not match.is_behind:
        return set()
    try:
        now = assemble(project.with_external_check(False).with_task(editions=match.editions))
        if not now.redirects.moves.lost:
            return set()
        with earlier_book(now, {match.checkout: match.base}, open_project) as before:
            return {record.id for record in before.redirects.moves.lost}
    except GuidebookError:
        # The server shows this error itself, and goes on running so that the author can mend it.
        return set()
