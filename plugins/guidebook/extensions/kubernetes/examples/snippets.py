"""Find the YAML documents in a code block, and distinguish complete documents from excerpts."""

import re
from collections.abc import Iterator
from textwrap import dedent

from msgspec import Struct

from guidebook.reading.markdown.model import Example

_HEREDOC = re.compile(r"""<<(-?)[ \t]*['"\\]?([A-Za-z_]\w*)['"]?""")
_MANIFEST = (re.compile(r"^apiVersion: *\S", re.M), re.compile(r"^kind: *\S", re.M))
_PROMPT = re.compile(r"(\$|%|[^\s@]++@\S+[#$]|\[.*\][#$]) |(kubectl|helm|vcctl|cat|vim?) ")
# Matches a label in a command's output, such as "Name:" or "WARNING:".
_LABEL = re.compile(r"[A-Z][A-Za-z ]*:")
_KEY_OR_ITEM = re.compile(r"""\s*(- |["']?[\w./-]+["']?:(\s|$))""")
_INCOMPLETE = re.compile(
    r"""(^|[\s\[{,])(\.{3,}|…+)($|[\s\]},])  # an ellipsis
    | [\[<]\.*snip\.*[\]>]
    | :\ (\*{3,}|\[[A-Z_]+\][^\s,\]}])       # a hidden value, or a placeholder at the start of one
    | ^[ \t]*(-\ )?\[\ *(-\ +<|(-\ )?[\w.<>"-]+:(\ .*<\w|\ .*\|\ *default|\ *\]?$))  # an optional setting
    | :\ \[?\ *<[^>\n]+>\ *\|\ *default\b     # `<type> | default` in a syntax summary
    | \{\{ | \{%                             # a template
    | ^\+ | ^@@ | ^-\ \ +[\w./-]+:.*\n\ \ (?!\ ) | ^[<>]\   # a diff
    | (^|\s)//(\s|[A-Z])                     # a comment from another language
    | ^[ \t]*(-\ )?(<[^>\n]+>|\$\{?\w+\}?|\$\(.*\))[ \t]*$  # a placeholder for whole lines""",
    re.M | re.X,
)


class Snippet(Struct, frozen=True):
    text: str
    # The snippet's first line number: `Example.line` plus the snippet's offset within the code block.
    line: int


def snippets_in(example: Example) -> Iterator[list[Snippet]]:
    """Return the YAML documents of a code block, or of each heredoc in it."""
    may_have_heredocs = "<<" in example.text and not _is_manifest(dedent(example.text).partition("<<")[0])
    heredocs = list(_heredocs(example.text.split("\n"))) if may_have_heredocs else []
    for start, body, command in heredocs:
        if _is_manifest(body) or re.search(r"\.ya?ml\b", command):
            yield _documents(body, example.line + start)
    if not heredocs:
        # Blank out command lines, such as `$ kubectl get ...` above its output,
        # which are not part of the YAML.
        body = "\n".join("" if _PROMPT.match(line) else line for line in dedent(example.text).split("\n"))
        if example.language in ("yaml", "yml") or (_is_manifest(body) and not _has_other_output(body)):
            yield _documents(body, example.line)


def is_checkable(text: str) -> bool:
    """Whether a snippet looks like complete YAML."""
    code = [line for line in text.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    # A first line that ends in a comma indicates an excerpt of JSON or JavaScript.
    if not code or not _KEY_OR_ITEM.match(code[0]) or code[0].rstrip().endswith(","):
        return False
    if _LABEL.match(code[0]) and not _is_manifest(text):
        return False
    indents = [len(line) - len(line.lstrip()) for line in code]
    starts_midway = indents[0] > min(indents) and not code[0].lstrip().startswith("apiVersion")
    return not starts_midway and not _INCOMPLETE.search("\n".join(code))


def _is_manifest(text: str) -> bool:
    return all(pattern.search(text) for pattern in _MANIFEST)


def _has_other_output(text: str) -> bool:
    unindented = (
        line for line in text.split("\n") if line[:1].strip() and not line.startswith(("#", "---", "..."))
    )
    return not all(map(_KEY_OR_ITEM.match, unindented))


def _heredocs(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    opening, start = None, 0
    for index, line in enumerate(lines):
        if not opening:
            opening, start = _HEREDOC.search(line), index + 1
        elif line.strip().removeprefix("> ") == opening[2]:
            prefix = "> " if line.lstrip().startswith(">") else ""
            body = (
                each.lstrip("\t") if opening[1] else each.removeprefix(prefix) for each in lines[start:index]
            )
            yield start, dedent("\n".join(body)), opening.string
            opening = None


def _documents(text: str, line: int) -> list[Snippet]:
    documents = []
    # In YAML that is not a manifest, also split at a blank line followed by a comment. Authors separate
    # alternative settings that way.
    separator = r"^---[ \t]*(?:#.*)?$" + (
        "" if "kind:" in text or "&" in text else r"|^(?=\n(?:#.*\n)+[^\s#-])"
    )
    for part in re.split(separator, text, flags=re.M):
        if is_checkable(part):
            documents.append(Snippet(part, line))
        line += part.count("\n")
    return documents
