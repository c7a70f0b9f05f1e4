"""A folder's pages, each at the address of its path."""

from guidebook.formats.model import LinkRules, Request, SourceVersion
from guidebook.formats.reader import Reader
from guidebook.formats.redirects_file import read_redirects
from guidebook.sources.tree import join


def read(request: Request, version: str) -> SourceVersion:
    reader = Reader(request)
    folder = join(request.options.path)
    return SourceVersion(
        tree=request.tree,
        options=request.options,
        guides=reader.guides_with_suffixes(reader.pages(folder)),
        folders=(folder,),
        links=LinkRules(roots=("",)),
        redirects=read_redirects(reader, "static/_redirects"),
        withheld=reader.withheld,
        findings=reader.findings,
    )
