"""Parse the `helm` commands in a code block, following the shell's rules and then Helm's."""

import json
import re
import shlex
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from guidebook.extensions.kubernetes.go_yaml import Steps

_START = re.compile(r"\bhelm(?=[ \t])")
# A shell substitution or a placeholder, whose value is unknown.
_UNKNOWN = r"\$\((?:[^()]|\([^()]*+\))*+\)|\$\{[^{}]*+\}|`[^`\n]*+`|<[\w][^<>\n]{0,80}>"
_PART = rf"""'[^']*+'|"(?:\\.|[^"\\])*+"|{_UNKNOWN}|\\\S|\\\n(?=\S)|[^\s'"\\;&|<>()]"""
# The next word of a command, which may be on a continued line.
_WORD = re.compile(rf"(?s)(?:[ \t]|\\[ \t]*\n)++(?!#)((?:{_PART})++)")
_SETS = ("--set", "--set-string", "--set-file", "--set-json", "--set-literal")
# Helm's flags that take no value.
_SWITCH = re.compile(
    r"-[ig]|--(install|wait.*|atomic|debug|devel|create-namespace|dry-run|force.*|replace|verify|validate|enable-dns|"
    r"(no|skip|hide|include|is|disable|cleanup|rollback|insecure)-.*|re.*-values|generate-name|dependency-update|"
    r"take-ownership|render-subchart-notes|pass-credentials|plain-http|server-side|release-name)"
)
_KEY = re.compile(r"(?s)(?:\\.|[^=,\\])*+")
_STEP = re.compile(r"(?s)\[(\d{1,9})\]|((?:\\.|[^.\[\\])++)")
_VALUE = re.compile(r"(?s)\{(?:\\.|[^}\\])*+\}|(?:\\.|[^,\\])*+")


class Setting(Struct, frozen=True):
    steps: Steps
    # The offset in the code block of the argument that contains this setting.
    offset: int
    has_value: bool = True


class Command(Struct, frozen=True):
    # The chart, which is the command's last positional argument.
    chart: str
    settings: list[Setting]


def commands_in(text: str) -> Iterator[Command]:
    """Yield the commands that install, upgrade or render a chart."""
    end = 0
    while start := _START.search(text, end):
        words, end = [], start.end()
        while word := _WORD.match(text, end):
            words.append((_unquoted(word[1]), word.start(1)))
            end = word.end()
        if command := _command(words):
            yield command


def _unquoted(word: str) -> str:
    try:
        return " ".join(shlex.split(re.sub(_UNKNOWN, "$_", word.replace("\\\n", ""))))
    except ValueError:
        return "$_"


def _command(words: list[tuple[str, int]]) -> Command | None:
    arguments, settings, pending = [], list[Setting](), iter(words)
    for word, offset in pending:
        flag, has_value, value = word.partition("=")
        if not flag.startswith("-"):
            arguments.append(word)
            continue
        if not has_value and not _SWITCH.fullmatch(flag) and (flag.startswith("--") or len(flag) == 2):
            value, offset = next(pending, ("", offset))
        if flag in _SETS:
            settings += (Setting(steps, offset, is_whole) for steps, is_whole in keys_set_by(flag, value))
    if len(arguments) < 2 or arguments[0] not in ("install", "upgrade", "template"):
        return None
    # Skip arguments with `=`. After a stray space, as in `--set a=1, b=2`, a setting looks positional.
    return Command(next(each for each in reversed(arguments) if "=" not in each), settings)


def keys_set_by(flag: str, argument: str) -> Iterator[tuple[Steps, bool]]:
    """Yield each key that a `--set` or `--set-*` argument sets, and whether the key has a value."""
    if flag == "--set-literal":
        key, has_value, _ = argument.partition("=")
        yield _steps_of(key.replace("\\", "\\\\")), bool(has_value)
        return
    at = 0
    while at < len(argument):
        is_object = flag == "--set-json" and argument[at:].lstrip().startswith("{")
        key = "" if is_object else _matched(_KEY, argument, at)
        at += len(key)
        if not is_object and argument[at : at + 1] != "=":
            yield _steps_of(key), False
            return
        at += not is_object
        if flag != "--set-json":
            yield _steps_of(key), True
            at += len(_matched(_VALUE, argument, at)) + 1
            continue
        try:
            value, length = json.JSONDecoder().raw_decode(rest := argument[at:].lstrip())
        except (ValueError, RecursionError):
            # The value is not JSON. It may be a variable or a placeholder, so check only the key.
            yield _steps_of(key), True
            return
        yield from ((each, True) for each in _leaves(_steps_of(key), value))
        at = len(argument) - len(rest[length:].lstrip().removeprefix(","))


def _matched(pattern: re.Pattern[str], text: str, at: int) -> str:
    return found[0] if (found := pattern.match(text, at)) else ""


def _steps_of(key: str) -> Steps:
    return tuple(
        int(index) if index else re.sub(r"(?s)\\(.)", r"\1", name) for index, name in _STEP.findall(key)
    )


def _leaves(steps: Steps, value: Any) -> list[Steps]:
    if not isinstance(value, dict) or not value:
        return [steps]
    return [each for name, inner in value.items() for each in _leaves((*steps, name), inner)]
