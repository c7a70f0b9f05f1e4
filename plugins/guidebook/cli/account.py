"""What `init` tells of the site that it has written: what is published, what is not, and what to do."""

from collections import defaultdict
from collections.abc import Iterator

from guidebook.book import Book
from guidebook.checks.reporting import DAMAGE, damaged_files
from guidebook.cli.starters import Component
from guidebook.findings import Finding
from guidebook.formats.model import Detected
from guidebook.text import counted, one_line

_SHOWN = 8
_CAUSES = (
    ("unsupported-syntax", "syntax that is not read; mend it upstream"),
    ("page-unreadable", "a page that cannot be read; mend it upstream"),
    ("diagram-error", "a diagram that cannot be drawn; mend it, or set `diagrams.fallback`"),
    ("missing-image", "an image that does not exist; add it upstream"),
    ("address-conflict", "an address that another page has; give one a `slug`"),
)


def account(book: Book, detected: Detected, components: dict[str, Component]) -> Iterator[str]:
    unknown = {name for name, each in components.items() if not each.is_built_in}
    if damaged := damaged_files(book.findings):
        yield from _listed(
            f"{counted(len(damaged), 'file')} lost something:", _losses(book.findings, unknown)
        )
    ignored = [
        f"{each.origin.path}: {each.message}{each.hint}"
        for each in book.findings
        if each.code == "setting-ignored"
    ]
    yield from _listed("Not honoured:", ignored)
    yield from _listed(
        "Shown by a built-in template, though upstream has its own:",
        [
            f"{name}; compare a page with {each.definition}, and write components/{name}.j2 if it differs"
            for name, each in components.items()
            if each.is_built_in and each.definition
        ],
    )
    yield from _listed("Translations:", book.translations.notes)
    no_url = [] if detected.site_url else ["the sitemap, as the site's address is not known; set `site_url`"]
    yield from _listed("Left out:", [*detected.left_out, *no_url])
    if book.findings:
        yield f"Accepted {counted(len(book.findings), 'finding')}; `guidebook check --all` lists them."


def _losses(findings: list[Finding], unknown: set[str]) -> list[str]:
    files = defaultdict(set)
    for finding in (each for each in findings if each.code in DAMAGE):
        cause = dict(_CAUSES)[finding.code]
        if finding.subject in unknown:
            cause = f"{finding.subject}, which has no template; fill in components/{finding.subject}.j2"
        files[cause].add(finding.origin.path)
    return [
        f"{len(paths):,} through {cause} (such as {min(paths)})"
        for cause, paths in sorted(files.items(), key=lambda pair: -len(pair[1]))
    ]


def _listed(heading: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield heading
        yield from (f"  - {one_line(line)}" for line in lines[:_SHOWN])
    if len(lines) > _SHOWN:
        yield f"  - and {len(lines) - _SHOWN} more"
