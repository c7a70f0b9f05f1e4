"""Find the names that a page mentions in its examples, code spans and tables."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from guidebook.checks.names.kinds import Kind, kind_of
from guidebook.reading.markdown.code_spans import CODE
from guidebook.reading.markdown.fences import exempted_codes
from guidebook.reading.markdown.model import Example

CODE_NAME = "unknown-name"

_SHELLS = ("sh", "bash", "zsh", "shell", "shellscript", "console", "shell-session", "")
_SETTINGS = ("yaml", "yml", "json", "toml", "ini", "properties", "conf", "env", "dotenv", "promql")
_CODE_OR_COMMENT = re.compile(rf"{CODE}|<!--(?s:.*?)(?:-->|\Z)|\{{/\*(?s:.*?)(?:\*/\}}|\Z)", re.M)
# Matches a whole word that contains a separator, unless it is part of a URL, a path or a placeholder.
_NAME = re.compile(
    r"(?<![\w./@$<{%\\*-])(?:--|[A-Za-z0-9]++[._-])[\w./-]++(?<![a-z]-[NX])(?![<{*$@(\\]|\[(?!\d+[smhd]\]))",
    re.ASCII,
)
_NAMED_COMMAND = re.compile(r"\b(?:to|with|of|for) `([a-z][\w-]++) [a-z][a-z -]*+`")
_KEY_START = re.compile(r"""[\s>-]*+["']?|.*[{,]\s*+["']""")
_KEY_END = re.compile(r"""["']?(?::(?:\s|$)| *=)|":""")
_NAMING_KEY = re.compile(r"""[\s>-]*+"?(?:name|key)"?: *["']?""")
_VALUE = re.compile(r""":(?<!\bname:)(?<!\bkey:) ++["']?([a-z0-9.-]++/[\w.-]++)["']?(?: *+$| ++#)""", re.M)
_SECRET_KEY = re.compile(r"""key: ["']?([A-Z\d]++_\w++)""")
_PROGRAM = re.compile(r"(?s)```(?:go|golang|python|rust|java|javascript|typescript)\b(.*?)(?:```|\Z)")
# Matches a shell's prompt, such as `$ `, `user@host:~$ ` or `[root@host ~]# `.
_PROMPT = re.compile(
    r"\s*(?:\([\w.-]++\) )?(?:[$%❯➜]|PS [^>]{0,80}+>|\[?[\w.-]++@[\w.-]++[: ][^\s$#]*+[$#]) "
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*")
_COMMAND = re.compile(
    r"\s*(?:[$%] +)?(?:(?:sudo(?: +-[ug] +\S+| +-[EHi])*+"
    r"|exec|nohup|timeout +\d\S*|time|env|go run|\w+=\S*) +)*+"
    r"(?:\S*/)?([A-Za-z][\w-]*)(?:\.exe)?(?:\s|$)"
)
# Matches a finished quotation or substitution, whose separators do not start another command.
_ENCLOSED = re.compile(r""""[^"]*+"|'[^']*+'|`[^`]*+`|\([^()]*+\)""")
_CELL = re.compile(r"(?:\||<br ?/?>|<td>|<code>)[ *]*+([\w./-]++)[ *]*+(?=\||<br|</td|</code)")
_MADE_UP = re.compile(
    r"(?i)(?<![a-z])(?:my|your|foo|bar|x{2,}|example|sample|demo|test|e2e)(?![a-z])|my[A-Z]"
)
_PAST = re.compile(
    r"(?i)deprecat|\b(?:removed|renamed|replace[sd]|no longer|formerly|previous(?:ly)?|legacy)\b|弃用|废弃"
    r"|unsupported|supersede|obsolete|planned|\bnot (?:yet|exist|supported|implemented)\b"
)
_SELECTOR = re.compile(
    r"(?m)^( *+)(?:- )?(?:\w*[sS]elector|matchLabels|matchExpressions|tolerations):.*(?:\n\1[ -].*)*+"
    r"| (?:-l|--selector)[ =]\S++"
)


class Mention(Struct, frozen=True):
    name: str
    kind: Kind
    line: int
    include: str = ""
    # Whether an example sets the name, as a key or a flag. Otherwise the page only mentions it.
    is_set: bool = False
    # For a flag: the command that it is passed to, if the page shows one.
    command: str = ""
    # Whether the page uses the name in a label selector. A selector may use any label that the reader makes
    # up.
    is_selected: bool = False


def mentions_in(body: str, included: list[Example], codes: list[str]) -> list[Mention]:
    """Return the names in a page's Markdown and in its included examples.

    `codes` lists all finding codes. It is needed to parse `guidebook-ignore` comments.
    """
    lines = body.split("\n")
    found = list(_in_markdown(body, lines, codes))
    found += (each for example in included for each in _in_example(example))
    # Collect the names that the page itself makes up, which the code need not contain: variables that its
    # scripts read, values of options, and keys of secrets.
    own = {*re.findall(r"\$[{(]?(\w+)", body), *_VALUE.findall(body), *_SECRET_KEY.findall(body)}
    # Also skip the strings in the page's own sample programs.
    own.update(name for code in _PROGRAM.findall(body) for name in re.findall(r'"([\w./-]++)"', code))
    # Also skip `host/path` from URLs. Link text often repeats it, and it looks like a label.
    own.update(re.findall(r"://(?:www\.)?([\w.-]++/[\w.-]*\w)", body))
    texts = [body, *(each.text for each in included)]
    selected = {
        name for text in texts for each in _SELECTOR.finditer(text) for name in _NAME.findall(each[0])
    }
    return [
        replace(each, is_selected=each.name in selected)
        for each in found
        if each.name not in own and not _MADE_UP.search(_tail(each))
    ]


def _tail(mention: Mention) -> str:
    return mention.name.rpartition("/")[2]


def _in_markdown(body: str, lines: list[str], codes: list[str]) -> Iterator[Mention]:
    prose = _checked_lines(lines, codes)
    line, position = 1, 0
    for found in _CODE_OR_COMMENT.finditer(body):
        line, position = line + body.count("\n", position, found.start()), found.start()
        if found["ticks"] and line in prose:
            yield from _in_span(found[0].strip("` "), line, lines[line - 1])
        elif found["fence"]:
            info, _, code = found[0].partition("\n")
            language = re.split(r"[\s{}:,]", info.partition(found["fence"])[2].lstrip("{ ."))[0].lower()
            exempt = exempted_codes(lines, line, codes)
            yield from _in_example(Example(language, code, line + 1, exempt=exempt))
        if not found["ticks"]:
            first = line if found["fence"] else line + 1
            prose.difference_update(range(first, line + found[0].count("\n") + 1))
    for number in sorted(each for each in prose if "|" in lines[each - 1] or "</" in lines[each - 1]):
        for name in _CELL.findall(lines[number - 1].replace("\\_", "_")):
            if kind := kind_of(name):
                yield Mention(name, kind, number)


def _checked_lines(lines: list[str], codes: list[str]) -> set[int]:
    """Return the numbers of the lines to check.

    Paragraphs marked `guidebook-ignore` are left out, as are lines that call something deprecated or removed.
    """
    checked, is_exempt = set(), False
    for number, text in enumerate(lines, 1):
        if "guidebook-ignore" in text or text.strip() == "-->":
            is_exempt = CODE_NAME in exempted_codes(lines, number + 1, codes)
        elif text.startswith("#") and is_exempt:
            is_exempt = False
        elif not text.strip():
            is_exempt = is_exempt and lines[number - 2].rstrip().endswith(("-->", "*/}"))
        elif not is_exempt and ("`" in text or "|" in text or "</" in text) and not _PAST.search(text):
            checked.add(number)
    return checked


def _in_span(text: str, line: int, whole_line: str) -> Iterator[Mention]:
    command = _COMMAND.match(text) if " " in text else None
    for found in _NAME.finditer(text):
        rest = text[found.end() :]
        if not (kind := kind_of(found[0])):
            continue
        if kind == "flag":
            if command or re.match(r"(?:-\w,? )?--", text):
                # A flag that stands alone belongs to a command that its sentence names, if there is one.
                named = _NAMED_COMMAND.search(whole_line[:2000])
                receiver = _receiver(text[: found.start()]) or (named[1] if named else "")
                yield Mention(found[0], kind, line, command=receiver)
        elif (not found.start() and (not rest or _KEY_END.match(rest))) or (
            kind == "qualified" and rest.startswith("=")
        ):
            yield Mention(found[0], kind, line)


def _receiver(before: str) -> str:
    """Return the command that receives a flag, given the text before the flag.

    Return "" if there is no command, and "?" if it is unclear, as inside quotes or after `--`.
    """
    is_in_text = any(before.count(quote) % 2 and not before.endswith(quote) for quote in "'\"")
    *earlier, last = re.split(r"[|;&(]", _ENCLOSED.sub("x", before))
    if is_in_text or re.search(r"`| -- ", last):
        return "?"
    command = _COMMAND.match(last)
    return command[1] if command else "?" if earlier else ""


def _in_example(example: Example) -> Iterator[Mention]:
    is_shell = example.language in _SHELLS
    if CODE_NAME in example.exempt or not (is_shell or example.language in _SETTINGS):
        return
    for number, text, statement in _input_lines(example.text, is_shell):
        for found in _NAME.finditer(text):
            if not (kind := kind_of(found[0])):
                continue
            line, before, rest = example.line + number, text[: found.start()], text[found.end() :]
            if kind != "flag":
                if _is_given(kind, before, rest, example.language):
                    yield Mention(found[0], kind, line, example.include, is_set=kind != "metric")
            elif is_shell and (receiver := _receiver(statement + before)):
                yield Mention(found[0], kind, line, example.include, True, receiver)
            elif re.fullmatch(r"""\s*- +["']?|.*[\[,] *["']""", before):
                yield Mention(found[0], kind, line, example.include, True)


def _input_lines(code: str, is_shell: bool) -> Iterator[tuple[int, str, str]]:
    """Yield an example's input lines, skipping a command's output.

    Each item contains the line's index, its text, and the earlier lines of the same command.
    """
    lines = code.split("\n")
    has_prompts = is_shell and any(map(_PROMPT.match, lines))
    statement, heredoc_end = "", ""
    for number, line in enumerate(lines):
        if has_prompts and not (statement or heredoc_end or _PROMPT.match(line)):
            continue
        if is_shell and (prompt := _PROMPT.match(line)):
            line = line[prompt.end() :]
        # Skip very long lines: they are data, and slow to search. Also skip a line whose comment calls it
        # outdated.
        if len(line) < 1000 and not ("#" in line and _PAST.search(line)):
            yield number, _COMMENT.sub("", line) if "#" in line or "//" in line else line, statement
        statement = (statement + line[:-1])[:1000] if line.endswith("\\") else ""
        if "<<" in line and (opening := re.search(r"""<<-?\s*['"]?(\w+)""", line)):
            heredoc_end = opening[1]
        elif line.strip() == heredoc_end:
            heredoc_end = ""


def _is_given(kind: Kind, before: str, rest: str, language: str) -> bool:
    """Whether an example uses the name as a key or in a query, where the program has to recognise it.

    A name that is only a value does not count, since the example's author may have made it up.
    """
    is_key = bool(_KEY_END.match(rest) and _KEY_START.fullmatch(before))
    if kind == "metric":
        return language == "promql" or bool(re.match(r"[\s-]*(?:expr|query):", before))
    if kind == "dotted":
        # Ignore `a.b=c` in a shell example. It usually sets a value of another program, as after `--set`.
        return is_key and not (language in _SHELLS and rest.startswith("="))
    return is_key or rest.startswith("=") or bool(_NAMING_KEY.fullmatch(before) and not rest.strip("\"', "))
