"""Guidebook's own styles and script, under names that change with them."""

from functools import cache

from guidebook.text import digest
from guidebook_templates import FOLDER


@cache
def stylesheet(for_review: bool) -> tuple[str, bytes]:
    """`for_review` adds what only previews and `mkdocs serve` show."""
    names = ["guidebook", "diagrams", "queues", *(["preview", "report"] if for_review else [])]
    content = b"".join((FOLDER / f"guidebook/{name}.css").read_bytes() for name in names)
    return f"assets/stylesheets/guidebook.{digest(content)[:8]}.css", content


@cache
def menus_script() -> tuple[str, bytes]:
    content = (FOLDER / "guidebook/menus.js").read_bytes()
    return f"assets/javascripts/guidebook.{digest(content)[:8]}.js", content
