"""Kubernetes CustomResourceDefinitions: a reference page for each kind."""

from guidebook.extensions.kubernetes.crd.reader import read
from guidebook.reading.format import Format
from guidebook.reading.generated import html_syntax

FORMAT = Format(name="crd", read=read, syntax=html_syntax)
