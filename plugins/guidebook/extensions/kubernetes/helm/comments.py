"""Read the comments of `values.yaml`, as helm-docs and Bitnami's readme generator do."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from textwrap import dedent

import yaml
from msgspec import Struct
from msgspec.structs import replace

from guidebook.support.similarity import plain

_COMMENT = re.compile(r"[ \t]*#+ ?(.*)")
# Match helm-docs' two comment forms: `# -- text` above a key, and `# a.b -- text` anywhere in the file.
# Dashes directly before a small letter start a command-line flag instead, as in `# --verbose`.
_MARKED = re.compile(r"[ \t]*# --(?![-a-z])(.*)")
# A capitalised word before the dashes is prose, as in `# WARNING -- text`.
_NAMED = re.compile(r"""[ \t]*#+ *+(?![A-Z][A-Za-z]*+ )((?:[\w.\[\]/-]|"[^"]*")++) +--(?![-a-z])(.*)""")
_BITNAMI = re.compile(r"[ \t]*#+ *@(param|extra|skip) +(\S+) *(?:\[([^\[\]]*)\](?!\())?(.*)")
# Matches a comment after a key, which may follow an anchor, an alias, a tag or the start of a longer value.
_AT_END = re.compile(r":?\s*(?:[&*!]\S++ ++)*(?:[|>][-+\d]* +|[\[{] +)?#+ *(?:-- )?(?!@| )(.+)")
_TYPE = re.compile(r"\(([^()]*)\)\s*")
_EMPTIED = {"array": "[]", "object": "{}", "string": '""'}
_IGNORED = re.compile(r"(?<!\w)@ignore")
# Matches a directive for another tool, such as `# renovate: ...`, up to the end of the line.
_DIRECTIVE = re.compile(
    r"(?:^\s*|#\s*)(?:(?:renovate|yaml-language-server|pragma|checkov|trivy|tfsec|gitleaks|c[sS]pell|vim):"
    r"|(?:noqa|NOQA|nosec|nolint|nosemgrep|NOSONAR|prettier-ignore|kics-scan|x-release-please)\b"
    r"""|yamllint (?:dis|en)able|\+kubebuilder|\+[a-z][\w-]*+[:=]|\{"\$imagepolicy").*"""
)

# Matches the text of a comment that looks like YAML: `key: value` or `- item`. Prose such as "Note: ..."
# matches too, so `_LABEL` lists the words that are not treated as keys.
_SWITCHED_OFF = re.compile(r"""\s*(?:- |(["']?)([\w./-]+)\1:(?:\s+(.*)|$))""")
_LABEL = re.compile(
    r"(?i)refs?|see|notes?|examples?|e\.?g\.?|i\.e\.?|todo|warning|important|deprecated|default"
)
# Matches one word, YAML's own punctuation, command-line flags or a cron schedule.
_ONE_VALUE = re.compile(r"""(?:["'\[{|>&].*|\S*(?:\s+#.*)?|--?\w.*|[\d*/,-]+(?: [\d*/,-]+){4})""")
# Matches the heading of a section of the file, such as `--- Storage ---`.
_BANNER = re.compile(r"[-=*]{3,}+ .* [-=*]{3,}+")
_ANNOUNCES_EXAMPLE = re.compile(r"(?i)\bexamples?\b|\be\.?g\b|:\s*$")


class Comment(Struct, frozen=True, kw_only=True):
    description: str = ""
    # The type and default that the comment states. The page shows these instead of the type and default of
    # the value in the YAML.
    type: str = ""
    default: str = ""
    example: str = ""


class Comments:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        # The comments that name the value they describe, keyed by that value's path.
        self._named: dict[str, Comment] = {}
        self._skipped: set[str] = set()
        # The comments of Bitnami's `@extra` tag, by path. They describe values that are not in the file.
        self.extras: dict[str, Comment] = {}
        # The lines that only look like `# a -- text`, since they explain a choice inside a longer comment.
        self._choices = set(_choices(self._lines))
        for number, line in enumerate(self._lines):
            if tag := _BITNAMI.fullmatch(line):
                if tag[1] == "skip":
                    self._skipped.add(re.sub(r'["\\]', "", tag[2]))
                else:
                    named = self.extras if tag[1] == "extra" else self._named
                    named[tag[2]] = _of_bitnami(tag[3] or "", tag[4], self._further_lines(number))
            elif line not in self._choices and (named_line := _NAMED.fullmatch(line)):
                path = named_line[1].replace('"', "")
                self._named[path] = _of_helm_docs(named_line[2], self._further_lines(number))

    def hides(self, path: str, key: yaml.Node, value: yaml.Node) -> bool:
        comments = (*(self._above(key) or self._before_gap(key)), *self._beside(key, value))
        return path in self._skipped or any(map(_IGNORED.search, comments))

    def _before_gap(self, key: yaml.Node) -> list[str]:
        """Return the comment that blank lines part from a key, unless it is about a commented-out value."""
        earlier = (
            self._lines[each] for each in range(min(key.start_mark.line, len(self._lines)) - 1, -1, -1)
        )
        lines = list(takewhile(_COMMENT.match, dropwhile(lambda line: not line.strip(), earlier)))
        is_own = all(line.find("#") == key.start_mark.column for line in lines)
        return lines if is_own and not any(_is_switched_off(_text_of(line)) for line in lines) else []

    def _beside(self, key: yaml.Node, value: yaml.Node) -> list[str]:
        """Return the comments at the end of a key's line, and of its value's last line."""
        if isinstance(value, yaml.ScalarNode):
            is_block = value.style in ("|", ">")
        else:
            is_block = not getattr(value, "flow_style", False)
        # If a list item is a map or a list, a comment on its first line belongs to its first child.
        ends = [] if key is value and not isinstance(value, yaml.ScalarNode) else [key.start_mark]
        if isinstance(value, yaml.ScalarNode) and is_block:
            ends.append(value.start_mark)
        elif not is_block and value.end_mark.index >= key.end_mark.index:
            ends.append(value.end_mark)
        columns = {each.line: each.column for each in ends}
        rests = ("".join(self._lines[line : line + 1])[column:] for line, column in columns.items())
        return [rest.partition("#")[2] for rest in rests]

    def is_marked(self, path: str, key: yaml.Node) -> bool:
        """Whether the value has a description in the syntax of helm-docs or of Bitnami's generator."""
        return path in self._named or any(map(_MARKED.fullmatch, self._above(key)))

    def of(self, path: str, key: yaml.Node, value: yaml.Node) -> Comment:
        comment = self._named.get(path) or self.extras.get(path) or self._unnamed(key, value)
        is_empty = value.value in ([], "", "~", "null")
        return replace(comment, example=(is_empty and self._example_below(key, value)) or comment.example)

    def _starts_comment(self, line: str) -> bool:
        is_named = _NAMED.fullmatch(line) and line not in self._choices
        return bool(is_named or _MARKED.fullmatch(line) or _BITNAMI.fullmatch(line))

    def _further_lines(self, number: int) -> list[str]:
        """Return the comment lines that continue line `number`, until another value's comment starts."""
        lines = (self._lines[each] for each in range(number + 1, len(self._lines)))
        own = takewhile(lambda line: _COMMENT.match(line) and not self._starts_comment(line), lines)
        return list(map(_text_of, own))

    def _above(self, key: yaml.Node) -> list[str]:
        number = key.start_mark.line
        line = self._lines[number] if number < len(self._lines) else "x"
        if line[: key.start_mark.column].strip(
            " \t" if isinstance(key, yaml.ScalarNode) and ":" in line else " \t-"
        ):
            return []
        earlier = (self._lines[each] for each in range(number - 1, -1, -1))
        return list(takewhile(_COMMENT.match, earlier))[::-1]

    def _unnamed(self, key: yaml.Node, value: yaml.Node) -> Comment:
        lines, name = self._above(key), str(key.value)
        if lines:
            # A comment that starts like `# --if true` merely lacks a space.
            lines[0] = re.sub(r"^([ \t]*# --)(?=[a-z]{2,} )", r"\1 ", lines[0])
        if marked := [number for number, line in enumerate(lines) if _MARKED.fullmatch(line)]:
            first, *further = map(_text_of, lines[marked[-1] :])
            if not _ends_in_other_value(first, further, name, value):
                return _of_helm_docs(first.removeprefix("--"), further)
        if self._continues_a_list(key, lines):
            lines = list(dropwhile(lambda line: _text_of(line).startswith((" ", "- ")), lines))
        # Ignore comments indented deeper than the key, which belong to the previous key. Also ignore a block
        # that explicitly describes another value.
        own = list(takewhile(lambda line: line.find("#") <= key.start_mark.column, reversed(lines)))[::-1]
        if not any(map(self._starts_comment, own)) and (
            comment := _of_prose(list(map(_text_of, own)), name, value)
        ):
            return comment
        return Comment(description=self._at_end_of_line(key, value))

    def _at_end_of_line(self, key: yaml.Node, value: yaml.Node) -> str:
        """Return the comment at the end of a key's line, with the lines that continue it below."""
        number = key.start_mark.line
        # An alias has the position of its anchor, which comes before the key.
        is_beside = value.end_mark.line == number and value.start_mark.index >= key.start_mark.index
        end = value.end_mark.column if is_beside else key.end_mark.column
        rest = re.sub(r"# *@schema\b.*?(?= # |$)", "", "".join(self._lines[number : number + 1])[end:])
        if not (after := _AT_END.match(rest)):
            return ""
        start = " " * self._lines[number].index("#", end) + "#"
        below = (self._lines[each] for each in range(number + 1, len(self._lines)))
        further = takewhile(lambda line: line.startswith(start), below)
        return "\n".join(
            _without_tags([_DIRECTIVE.sub("", after[1]).strip(), *map(_text_of, further)])
        ).strip()

    def _continues_a_list(self, key: yaml.Node, comments: list[str]) -> bool:
        """Whether the comments above a key start with commented-out items of the value before it."""
        number = key.start_mark.line - len(comments) - 1
        if number < 0 or not comments or not _text_of(comments[0]).lstrip().startswith("- "):
            return False
        before = self._lines[number]
        return bool(before.strip()) and len(before) - len(before.lstrip()) >= key.start_mark.column

    def _example_below(self, key: yaml.Node, value: yaml.Node) -> str:
        """Return the YAML that is commented out below an empty value."""
        column, texts, has_gap = key.start_mark.column, list[str](), False
        # A formatter may put `{}` or `[]` on a line of its own.
        last = max(key.start_mark.line, value.start_mark.line if value.value == [] else 0)
        for number in range(last + 1, len(self._lines)):
            line, following = self._lines[number], _text_of("".join(self._lines[number + 1 : number + 2]))
            if not line.strip():
                has_gap = True
                continue
            text, is_inside = _text_of(line), line.find("#") > column
            is_item = not has_gap and (text.startswith((" ", "- ", f"{key.value}:")) or (texts and not text))
            # A key with a slash is a label or an annotation, and so not another value of the chart.
            is_item = is_item or (not has_gap and bool(re.match(r"""["']?[\w.-]+/[\w.-]+["']?: """, text)))
            # A line of prose may introduce an example that repeats the key.
            is_item = is_item or (not has_gap and not texts and following.startswith(f"{key.value}:"))
            if not _COMMENT.match(line) or self._starts_comment(line) or not (is_inside or is_item):
                break
            if _IGNORED.search(line):
                break
            texts.append(" " * line.find("#") + text)
        return _example_in(texts)


def _choices(lines: list[str]) -> Iterator[str]:
    """Yield each line such as `# fast -- skips checks` that follows prose, and does not name the next key."""
    block = list[str]()
    for line in lines:
        if _COMMENT.match(line):
            block += [line] if re.search(r"\w", line) else []
            continue
        named = list(filter(None, map(_NAMED.fullmatch, block)))
        key = line.strip().partition(":")[0]
        is_prose = block and not _NAMED.fullmatch(block[0])
        if key and is_prose and not any(each[1] == key or "." in each[1] for each in named):
            yield from (each[0] for each in named)
        block = []


def _text_of(line: str) -> str:
    return comment[1].rstrip() if (comment := _COMMENT.match(line)) else ""


def _is_switched_off(text: str) -> bool:
    if not (found := _SWITCHED_OFF.match(text)):
        return False
    if not found[2]:
        return True
    is_label = _LABEL.fullmatch(found[2]) or re.fullmatch(r"[A-Z][a-z]+\.?", found[2])
    return not is_label and bool(_ONE_VALUE.fullmatch(found[3] or ""))


def _example_in(texts: list[str]) -> str:
    start = next((number for number, text in enumerate(texts) if _is_switched_off(text)), len(texts))
    return dedent("\n".join(texts[start:])).strip("\n")


def _is_about(name: str, value: yaml.Node, prose: list[str], example: str) -> bool:
    """Whether commented-out YAML above a key is an example for that key, rather than a separate value."""
    is_announced = bool(prose and _ANNOUNCES_EXAMPLE.search(prose[-1]))
    if example.startswith("- ") and not is_announced:
        return isinstance(value, yaml.SequenceNode) or value.value in ("", "~", "null")
    return example.startswith((f"{name}:", "- ")) or (is_announced and not isinstance(value, yaml.ScalarNode))


def _ends_in_other_value(first: str, further: list[str], name: str, value: yaml.Node) -> bool:
    """Whether a `# --` comment ends in a commented-out setting, such as `# port: 80`, and describes that.

    Such a comment does not belong to the real key below it.
    """
    last = further[-1] if further else ""
    if not _is_switched_off(last) or last.startswith((" ", "-", f"{name}:")):
        return False
    prose = plain("".join([first, *further[:-1]]))
    if len(name) > 2 and plain(name) in prose and plain(last.partition(":")[0]) not in prose:
        return False
    return isinstance(value, yaml.ScalarNode) and not any(
        map(_ANNOUNCES_EXAMPLE.search, [first, *further[:-1]])
    )


def _of_prose(texts: list[str], name: str, value: yaml.Node) -> Comment | None:
    """Parse a plain comment that uses neither helm-docs' nor Bitnami's syntax."""
    marks = re.compile(rf"^(?:{re.escape(name)} )?-- |(?<! ) ++#++$")
    worded = (each for each in _without_tags(texts) if re.search(r"\w", each) and not _BANNER.fullmatch(each))
    texts = [marks.sub("", each) for each in worded]
    # Find the lines of commented-out YAML. A line that starts with a dash may just be a bullet in prose.
    off = [
        number for number, text in enumerate(texts) if _is_switched_off(text) and not text.startswith("- ")
    ]
    if not off:
        is_list = all(each.startswith((" ", "- ")) for each in texts)
        return None if is_list else Comment(description="\n".join(texts))
    start = next(number for number, text in enumerate(texts) if _is_switched_off(text))
    end = next(
        (number for number in range(off[-1] + 1, len(texts)) if not texts[number].startswith((" ", "- "))),
        len(texts),
    )
    if _is_about(name, value, texts[:start], example := _example_in(texts[:end])):
        return Comment(description="\n".join(texts[:start] + texts[end:]), example=example)
    return Comment(description="\n".join(texts[end:])) if texts[end:] else None


def _without_tags(texts: list[str]) -> list[str]:
    """Remove other tools' directives, tags such as `@section -- x`, and blocks between `@schema` lines."""
    kept, is_schema = [], False
    for text in texts:
        is_schema ^= text == "@schema"
        if _DIRECTIVE.match(text):
            continue
        if not is_schema and not re.match(
            r"@(default|section|raw|notationType|ignored?|schema|type|recurse|description\w+)\b", text
        ):
            kept.append(text)
    return kept


def _of_helm_docs(first: str, further: list[str]) -> Comment:
    typed = _TYPE.match(first := first.strip())
    stated = [each.partition("--")[2].strip() for each in further if each.startswith("@default")]
    description = "\n".join([first[typed.end() if typed else 0 :], *_without_tags(further)]).strip()
    return Comment(
        description=description, type=typed[1] if typed else "", default=stated[-1] if stated else ""
    )


def _of_bitnami(written: str, text: str, further: list[str]) -> Comment:
    # Some charts write `@param name - type - optional`, and put the description on the lines below.
    prose = list(takewhile(lambda each: each and not _is_switched_off(each), further))
    description = "\n".join(prose) if text.startswith("- ") and prose else text.strip()
    comment = Comment(description=description, example=_example_in(further))
    modifiers = [each.strip() for each in written.split(",")]
    for each in modifiers:
        if each in _EMPTIED:
            comment = replace(
                comment, type=each, default="" if modifiers[-1] == "nullable" else _EMPTIED[each]
            )
        elif each.startswith("default:"):
            comment = replace(comment, default=each.removeprefix("default:").strip())
        elif each and each != "nullable":
            comment = replace(comment, description=f"[{each}] {comment.description}")
    return comment
