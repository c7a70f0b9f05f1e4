"""Helm charts: a reference page for the values of each."""

from guidebook.formats.helm.reader import read
from guidebook.formats.model import Format
from guidebook.formats.reference.pages import SYNTAX

FORMAT = Format(name="helm", read=read, syntax=lambda: SYNTAX)
