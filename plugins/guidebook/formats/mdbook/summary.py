"""The entries of a book's `SUMMARY.md`."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from msgspec import Struct

from guidebook import limits
from guidebook.sources.tree import join

_PART = re.compile(r"#+[ \t]++(.+)")
_LINK = re.compile(r"([ \t]*+)([-*+][ \t]++|\d++\.[ \t]++)?\[(.*)\]\(([^()]*(?:\([^()]*\)[^()]*)?)\)\s*")
_UNLINKED = re.compile(r"([ \t]*+)[-*+][ \t]++(\w[^][]*+)")
_DEFINITION = re.compile(r"(?m)^ {0,3}\[([^][\n]++)\]:[ \t]*+(<[^<>\n]*+>|\S++)")
_REFERENCE = re.compile(r"(?m)\[([^][\n]++)\](?:\[([^][\n]*+)\])?[ \t]*+$")


class Entry(Struct, frozen=True):
    label: str
    # Empty for the title of a part, and for a chapter that is not written yet.
    target: str
    line: int
    children: "list[Entry]"


def read_summary(text: str) -> list[Entry]:
    top = Entry("", "", 0, [])
    # The stack of enclosing entries, each with its indentation. A part title (a `# Heading` line) is given
    # the indentation -1, so that the chapters after it become its children.
    parents = [(-2, top)]
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), text)
    text = _with_inline_links(text)
    title = text.lstrip().partition("\n")[0]
    for number, line in enumerate(text.split("\n"), 1):
        if link := _LINK.fullmatch(line[:2000]):
            target = unquote(link[4].strip("<> "))
            depth = len(link[1].expandtabs(4)) if link[2] else -1
            entry = Entry(_plain(link[3]), target if "://" in target else join(target), number, [])
        # A heading starts a new part, unless it is the first line, which is the title of `SUMMARY.md`.
        elif (part := _PART.fullmatch(line.strip())) and (top.children or line.lstrip() != title):
            depth, entry = -1, Entry(_plain(part[1]), "", number, [])
        elif group := _UNLINKED.fullmatch(line[:2000]):
            depth, entry = len(group[1].expandtabs(4)), Entry(_plain(group[2]), "", number, [])
        else:
            continue
        while parents[-1][0] >= depth or len(parents) > limits.DATA_NESTING:
            parents.pop()
        parents[-1][1].children.append(entry)
        if not link or link[2]:
            parents.append((depth, entry))
    return top.children


def _with_inline_links(text: str) -> str:
    """Rewrite each reference link that ends a line, such as `[Label][name]`, as `[Label](target)`."""
    targets = {name.lower(): target for name, target in _DEFINITION.findall(text)}

    def inline(link: re.Match[str]) -> str:
        target = targets.get((link[2] or link[1]).lower())
        return f"[{link[1]}]({target})" if target else link[0]

    return _REFERENCE.sub(inline, text) if targets else text


def all_entries(entries: list[Entry]) -> Iterator[Entry]:
    for entry in entries:
        yield entry
        yield from all_entries(entry.children)


def _plain(label: str) -> str:
    return re.sub(r"\\(.)|`|\*\*", lambda found: found[1] or "", label).strip()
