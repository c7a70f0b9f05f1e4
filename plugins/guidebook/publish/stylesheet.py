"""Guidebook's own styles, under a name that changes with them."""

from functools import cache

from guidebook.text import digest
from guidebook_templates import FOLDER


@cache
def stylesheet(for_review: bool) -> tuple[str, bytes]:
    """`for_review` adds what only previews and `mkdocs serve` show."""
    names = ["guidebook", "diagrams", "queues", *(["preview", "report"] if for_review else [])]
    content = b"".join((FOLDER / f"guidebook/{name}.css").read_bytes() for name in names)
    return f"assets/stylesheets/guidebook.{digest(content)[:8]}.css", content
