"""Find the characters of a line that a sure answer replaces."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from guidebook.findings import Mend
from guidebook.support.file_names import is_markdown, without_suffix

# What stands before a URL in Markdown, in HTML, and as a value of front matter.
_OPENING = r"""(\]\(\s*<?|\b(?:href|src|poster|to)\s*=\s*["']?|<|^[\s-]*\w+:\s+["']?)"""
_CODE_OR_COMMENT = re.compile(r"(`+).+?\1|<!--.*?-->")


def line_of(text: str, number: int) -> str:
    return "".join(text.split("\n")[number - 1 : number])


def link_mend(line: str, url: str, new: str) -> Mend | None:
    """Return the mend that changes a link's target and not its text, or None if the line is unclear."""
    spellings = "|".join(map(re.escape, (url, unquote(url))))
    found = set(re.findall(rf"""{_OPENING}({spellings})([\s)>"']|$)""", line))
    if len(found) != 1:
        return None
    [(opening, written, closing)] = found
    old = opening + written + closing
    if line.count(old) != _CODE_OR_COMMENT.sub("", line).count(old):
        return None
    if written.isascii() and "%" in written:
        new = quote(new, safe="/#?&=:@%+,;~")
    elif " " not in written:
        new = new.replace(" ", "%20")
    return Mend(old, opening + new + closing)


def redirect_mend(line: str, path: str, addresses: Iterable[str]) -> Mend | None:
    """Return the mend for a redirect to `path`, if that is one address in another letter case."""
    same = [each for each in addresses if each.lower() == path.lower()]
    # The first word is the redirect's source.
    for opening, written in (
        re.findall(r"""(?<=\S)(\s+["']?)([^\s"',}#?]+)""", line) if len(same) == 1 else ()
    ):
        name = (without_suffix(written) if is_markdown(written) else written).strip("/")
        if f"/{path}".endswith(f"/{name}") and (new := recased(written, same[0])) != written:
            return Mend(opening + written, opening + new) if line.count(opening + written) == 1 else None
    return None


def recased(written: str, real: str) -> str:
    """Return a written path with the letter case that the end of the real path has."""
    steps = written.rstrip("/").split("/")
    for number, name in enumerate(reversed(real.split("/")), 1):
        if number > len(steps):
            break
        step = steps[-number]
        # Either may leave out the suffix.
        if step.lower() in (name.lower(), without_suffix(name).lower()):
            steps[-number] = name[: len(step)]
        elif without_suffix(step).lower() == name.lower():
            steps[-number] = name + step[len(name) :]
        else:
            break
    return "/".join(steps) + written[len(written.rstrip("/")) :]
