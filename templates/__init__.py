"""Jinja templates, theme overrides and styles, installed as `guidebook_templates`."""

from pathlib import Path

FOLDER = Path(__file__).parent
