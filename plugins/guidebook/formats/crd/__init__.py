"""Kubernetes CustomResourceDefinitions: a reference page for each kind."""

from guidebook.formats.crd.reader import read
from guidebook.formats.model import Format
from guidebook.formats.reference.pages import SYNTAX

FORMAT = Format(name="crd", read=read, syntax=lambda: SYNTAX)
