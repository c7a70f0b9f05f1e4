"""Guidebook's own styles, under a name that changes with them."""

from functools import cache

from guidebook.text import digest
from guidebook_templates import FOLDER


@cache
def stylesheet(is_preview: bool) -> tuple[str, bytes]:
    names = ["guidebook", "diagrams", "queues", *(["preview"] if is_preview else [])]
    content = b"".join((FOLDER / f"guidebook/{name}.css").read_bytes() for name in names)
    return f"assets/stylesheets/guidebook.{digest(content)[:8]}.css", content
