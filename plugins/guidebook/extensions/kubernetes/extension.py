"""Register the Kubernetes extension's formats, checks and finding codes."""

from collections.abc import Callable

from guidebook.book import Book
from guidebook.catalog.model import Contents, GuidePage
from guidebook.extension import Extension
from guidebook.extensions.kubernetes.crd import reader as crd
from guidebook.extensions.kubernetes.examples.notes import TooNewNotes
from guidebook.extensions.kubernetes.examples.stage import check_chart_values, check_examples
from guidebook.extensions.kubernetes.helm import reader as helm
from guidebook.extensions.kubernetes.reference.history import with_history
from guidebook.extensions.kubernetes.reference.linking import ReferenceLinks
from guidebook.extensions.kubernetes.reference.offers import crd_patterns, reference_offers
from guidebook.extensions.kubernetes.reference.upgrades import reference_changes
from guidebook.reading.format import Format
from guidebook.reading.generated import html_syntax
from guidebook_templates import FOLDER


def _page_filter(book: Book, contents: Contents) -> Callable[[str, GuidePage], str]:
    links, notes = ReferenceLinks(book, contents), TooNewNotes(book, contents)
    return lambda html, page: links.added_to(notes.added_to(html, page), page)


EXTENSION = Extension(
    formats=(
        Format(name="crd", read=crd.read, syntax=html_syntax),
        Format(name="helm", read=helm.read, syntax=html_syntax),
    ),
    checks=(check_examples, check_chart_values),
    codes={
        "example-syntax": "warning",
        "example-schema": "warning",
        "example-too-new": "warning",
        "example-values": "warning",
        "example-scheduler": "warning",
        "example-placeholder": "ignore",
    },
    after_reading=with_history,
    page_filter=_page_filter,
    reference_changes=reference_changes,
    source_options=lambda tree: {"schemas": crd_patterns(tree)},
    offers=reference_offers,
    foreign_domains=("kubernetes.io", "k8s.io", "x-k8s.io", "helm.sh"),
    stylesheet=FOLDER / "guidebook/reference.css",
    scripts={".gb-tree": FOLDER / "guidebook/reference.js"},
)
