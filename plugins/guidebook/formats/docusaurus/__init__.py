"""Docusaurus sites: their configuration, documents, sidebars and MDX."""

from guidebook.formats.docusaurus.detection import detect
from guidebook.formats.docusaurus.reader import read, versions
from guidebook.formats.model import Format
from guidebook.markdown.context import Syntax


def _syntax() -> Syntax:
    from guidebook.formats.docusaurus.syntax import SYNTAX

    return SYNTAX


FORMAT = Format(name="docusaurus", read=read, syntax=_syntax, versions=versions, detect=detect)
