"""Folders of Markdown, written to be read on GitHub or GitLab."""

from guidebook.formats.model import LinkRules, Request, Volume
from guidebook.formats.reading import Reading
from guidebook.formats.redirects_file import read_redirects
from guidebook.sources.tree import join


def versions(request: Request) -> list[str]:
    return []


def read(request: Request, version: str) -> Volume:
    reading = Reading(request, "github")
    folder = join(request.options.path)
    return Volume(
        tree=request.tree,
        options=request.options,
        guides=reading.guides_with_suffixes(reading.pages(folder)),
        folders=(folder,),
        links=LinkRules(roots=("",)),
        redirects=read_redirects(reading, "static/_redirects"),
        findings=reading.findings,
    )
