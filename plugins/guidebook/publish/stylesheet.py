"""Guidebook's own styles, under a name that changes with them."""

from functools import cache

from guidebook.text import digest
from guidebook_templates import FOLDER


@cache
def stylesheet() -> tuple[str, bytes]:
    content = (FOLDER / "guidebook/guidebook.css").read_bytes()
    return f"assets/stylesheets/guidebook.{digest(content)[:8]}.css", content
