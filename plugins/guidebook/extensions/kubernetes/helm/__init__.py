"""Helm charts: a reference page for the values of each."""

from guidebook.extensions.kubernetes.helm.reader import read
from guidebook.reading.format import Format
from guidebook.reading.generated import html_syntax

FORMAT = Format(name="helm", read=read, syntax=html_syntax)
