"""Pages whose file name, title and sidebar label disagree."""

import posixpath
import re

from guidebook.catalog.model import GuidePage
from guidebook.findings import Finding
from guidebook.support.similarity import plain
from guidebook.support.text import slug


def name_mismatch(page: GuidePage, title: str) -> Finding | None:
    if page.is_translation or page.guide.route.is_index:
        return None
    label = page.guide.nav.label or (page.place and page.place.labels.get("")) or title
    stem, suffix = posixpath.splitext(posixpath.basename(page.guide.path))
    # A number before the name only sets the order.
    if plain(title) == plain(label) and plain(title) in (plain(stem), plain(re.sub(r"^\d+", "", stem))):
        return None
    message = f'the file name "{stem}", the title "{title}" and the label "{label}" disagree'
    suggested = re.sub("-+", "-", slug(title)).strip("-")
    hint = (
        f'; name it "{suggested}{suffix}"' if suggested != stem else "; give the label the words of the title"
    )
    return Finding("name-mismatch", message, page.guide.origin(), hint, (str(page.edition),))
