"""Build the automatic fix (`Mend`) for a link or redirect, by finding the text to replace on its line."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from msgspec.structs import replace

from guidebook.findings import Mend
from guidebook.support.file_names import is_markdown, without_suffix

# Matches the syntax that precedes the URL in a Markdown or HTML link.
_IN_LINK = r"""(?<!\\)\]\(\s*<?|\b(?:href|src|poster|to)\s*=\s*["']?"""
# Matches the syntax before an autolink or a front matter value. It is tried last, as prose can match it too.
_BARE = r"""<|^[\s-]*\w+:\s+["']?"""
_DEFINITION = re.compile(r"[\s>]*\[([^\[\]]+)\]:")
_CODE_OR_COMMENT = re.compile(r"(`+).+?\1|<!--.*?-->")


def line_of(text: str, number: int) -> str:
    return "".join(text.split("\n")[number - 1 : number])


def link_mend(text: str, number: int, url: str, new: str) -> Mend:
    """Return the fix that changes `url` to `new` on line `number` of the text. The link's label is kept."""
    line = line_of(text, number)
    return (
        _target_mend(line, _IN_LINK, url, new)
        or _definition_mend(text, line, url, new)
        or _target_mend(line, _BARE, url, new)
        or _wrapped_mend(text, number, url, new)
        or Mend("", new)
    )


def _wrapped_mend(text: str, number: int, url: str, new: str) -> Mend | None:
    """Return a fix for a link whose label starts on line `number` and ends on the next."""
    is_open = re.search(r"\[[^\[\]]*+$", line_of(text, number))
    mend = _target_mend(line_of(text, number + 1), r"^[^\[\]]*+\]\(\s*<?", url, new) if is_open else None
    return mend and replace(mend, line=number + 1)


def _definition_mend(text: str, line: str, url: str, new: str) -> Mend | None:
    """Return a fix that edits a reference link's `[label]: url` definition, if exactly one matches."""
    labels = set(map(_label, re.findall(r"([^\[\]]*+)\]", line)))
    mends = [
        replace(mend, line=number)
        for number, each in enumerate(text.split("\n"), 1)
        if (found := _DEFINITION.match(each)) and _label(found[1]) in labels
        if (mend := _target_mend(each, r"\]:\s*<?", url, new))
    ]
    return mends[0] if len(mends) == 1 else None


def _label(written: str) -> str:
    return " ".join(written.casefold().split())


def _target_mend(line: str, opening: str, url: str, new: str) -> Mend | None:
    """Return a fix that replaces `url` with `new` on a line, except in code spans and comments.

    The regex `opening` matches the syntax that must come just before the URL, such as `](`.
    """
    spellings = "|".join(map(re.escape, (url, unquote(url))))
    prose = _CODE_OR_COMMENT.sub(lambda found: "`" * len(found[0]), line)
    places = list(re.finditer(rf"""(?:{opening})({spellings})(?=[\s)>"']|$)""", prose))
    if not places:
        return None
    written = places[0][1]
    if written.isascii() and "%" in written:
        new = quote(new, safe="/#?&=:@%+,;~")
    elif " " not in written:
        new = new.replace(" ", "%20")
    starts = (each.start(1) for each in places if each[1] == written)
    return Mend(written, new, tuple(line.count(written, 0, start) for start in starts))


def redirect_mend(line: str, path: str, addresses: Iterable[str]) -> Mend | None:
    """Return a fix for the letter case of a redirect's target `path`.

    There is a fix only if exactly one of `addresses` equals `path` when case is ignored.
    """
    same = [each for each in addresses if each.lower() == path.lower()]
    # Skip the line's first word, which is the redirect's source.
    for found in re.finditer(r"""(?<=\S)\s+["']?([^\s"',}#?]+)""", line) if len(same) == 1 else ():
        written = found[1]
        name = (without_suffix(written) if is_markdown(written) else written).strip("/")
        if f"/{path}".endswith(f"/{name}") and (new := recased(written, same[0])) != written:
            # Replace the target only if it occurs once on the line. If the line has several redirects,
            # another occurrence could be the source of one of them.
            is_clear = line.partition(" #")[0].count(found[0]) == 1
            return (
                Mend(written, new, (line.count(written, 0, found.start(1)),)) if is_clear else Mend("", new)
            )
    return None


def recased(written: str, real: str) -> str:
    """Correct the letter case of the path `written`, to match the last segments of the path `real`."""
    steps = written.rstrip("/").split("/")
    for number, name in enumerate(reversed(real.split("/")), 1):
        if number > len(steps):
            break
        step = steps[-number]
        # Either path may omit the file extension.
        if step.lower() in (name.lower(), without_suffix(name).lower()):
            steps[-number] = name[: len(step)]
        elif without_suffix(step).lower() == name.lower():
            steps[-number] = name + step[len(name) :]
        else:
            break
    return "/".join(steps) + written[len(written.rstrip("/")) :]
