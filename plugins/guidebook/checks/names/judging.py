"""Decide which names in a version's guides belong to the project but are missing from its code.

A name's "family" is its prefix, such as `pond.example/`, `pump.`, `PUMP_` or `--`.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import product

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from guidebook.checks.names.kinds import Kind, family_of, squeezed
from guidebook.checks.names.mentions import Mention
from guidebook.checks.names.program import Program
from guidebook.checks.names.scanning import HOLE

# The suffixes that a metrics library appends to a metric's name.
_SERIES = re.compile(r"_(?:bucket|sum|count|total|created)$")
# Libraries add these flags to every command.
_BUILT_IN_FLAGS = ("--help", "--version")
_NUMBER = re.compile(r"[._-]\d+$")
# Matches a flag's name whose middle is filled in at run time. `*` marks that part, as in `pump*.config`.
_FLAG_PATTERN = re.compile(r"[a-z][a-z.-]{3,}\*[a-z.-]{4,}")
# An unknown metric is reported only if it is at least this similar, out of 100, to one of the program's
# metrics. Libraries add further metrics under the program's prefix, which the code never mentions.
_LIKE_OWN_METRIC = 80
# Prefixes of a manifest's field paths, such as `spec.replicas`. These are not checked, because code accesses
# them as struct fields, and never contains the path as a string.
_FIELD_PATHS = ("spec.", "status.", "metadata.")
# If at least this many names with one prefix are missing from the code, and they outnumber the names that are
# present, assume that another project defines that prefix.
_MANY_MISSING = 4
# A program must have at least this many names with a prefix to count as the prefix's owner. With only one or
# two, it may just be using another program's names.
_SEVERAL = 3
# If the guides use this many of the code's names with one prefix, they describe that family of names.
_DOCUMENTED = 8


class Lookup:
    """Looks up whether a program's code contains a name, as one string or as concatenated strings."""

    def __init__(self, program: Program) -> None:
        self.program = program

    def has(self, name: str, kind: Kind) -> bool:
        words, family = self.program.words, family_of(name, kind)
        # Also try the name without a trailing number, since `pump.port.2` may be a repeat of `pump.port`.
        if name in words or _NUMBER.sub("", name) in words or self._is_open(name, family):
            return True
        if kind == "flag":
            positive = name[2:].removeprefix("no-")
            spellings = [name[2:], name[1:], positive, f"--{positive}/{name}", positive.replace("-", "_")]
            # Several libraries add `--no-pause` for a flag `--pause`.
            spellings.append(f"--{positive}")
            return (
                name in _BUILT_IN_FLAGS or not words.isdisjoint(spellings) or self._is_derived_flag(positive)
            )
        if kind == "variable":
            # A library may derive the variable `PUMP_MAX_SIZE` from a flag or setting `max-size`. So accept
            # the variable if the code contains both the prefix and the rest of the name.
            has_prefix = not words.isdisjoint((family, family[:-1], family[:-1].lower(), f"{family}*"))
            rest = squeezed(name.removeprefix(family))
            return has_prefix and (rest in self._squeezed or rest in self.program.fields)
        if kind == "metric":
            return any(self._is_joined(each, "_", 3) for each in (name, _SERIES.sub("", name)))
        # Code may match names such as `pond.example/duck.NAME.fed` with a regular expression. Only the start,
        # `pond.example/duck`, then appears among the program's words.
        if kind == "qualified" and family + name.removeprefix(family).partition(".")[0] in words:
            return True
        if kind == "qualified" and re.sub(r"\W", "_", name) in self._relabelled:
            return True
        return self._is_joined(name, "/" if kind == "qualified" else "", 2)

    @cached_property
    def _relabelled(self) -> set[str]:
        """The labels that the code reads through Prometheus, which spells them as in `pond_example_zone`."""
        words = (each for each in self.program.words if each.startswith("__meta_"))
        return {re.split("_(?:label|annotation)(?:present)?_", each)[-1] for each in words}

    def defines(self, name: str, kind: Kind) -> bool:
        """Whether the program certainly defines the name, and does not merely mention it in some string."""
        is_listed = name in self.program.families.get(family_of(name, kind), ())
        return is_listed or (kind == "metric" and name not in self.program.words and self.has(name, kind))

    def _is_open(self, name: str, family: str) -> bool:
        """Whether the name fits a pattern in the code, such as a test for a prefix or `"pump.%s.size"`."""
        templates = self.program.templates.get(family, ())
        if any(name.startswith(start) and name.endswith(end) for start, end in templates):
            return True
        # The code may keep the name's prefix in a variable, as in `options.prefix + "aws-"`. So also look for
        # the words that follow the prefix, here `aws-`.
        rest = name.removeprefix(family)
        starts = [rest[: found.end()] for found in re.finditer("[_.-]", rest)]
        forms = map("".join, product(("", "/", "*", "*/"), starts, ("", "*")))
        if family.endswith("."):
            # Accept a nested setting such as `policy.a.b` if the code tests keys for the prefix `policy.`.
            return f"{family}{HOLE}" in self.program.words and rest.count(".") > 0
        return family.endswith("/") and not self.program.words.isdisjoint(forms)

    def _is_derived_flag(self, name: str) -> bool:
        """Whether the program may define this flag without spelling out its name.

        The flag may be derived from a field name, match a pattern such as `pump*.config`, or be one of the
        program's strings with an optional `-file` suffix.
        """
        if squeezed(name) in self.program.fields:
            return True
        stem = name.removesuffix("-file")
        is_passed_on = stem in self.program.words and f"--{stem}" not in self.program.families.get("--", ())
        return is_passed_on or any(fnmatchcase(stem, each) for each in self._flag_patterns)

    @cached_property
    def _flag_patterns(self) -> list[str]:
        return [each for each in self.program.words if HOLE in each and _FLAG_PATTERN.fullmatch(each)]

    def _is_joined(self, name: str, glue: str, most: int) -> bool:
        """Whether the name can be built by joining at most `most` of the program's strings.

        The strings may be joined directly, or with `glue` between them.
        """
        words = self.program.words
        if name in words or f"*{name}" in words:
            return True
        for found in re.finditer("[./_-]", name) if most > 1 else ():
            head, mark, tail = name[: found.start()], found[0], name[found.end() :]
            is_marked = f"{head}{mark}" in words or f"{head}{mark}*" in words
            if (is_marked or (mark == glue and head in words)) and self._is_joined(tail, glue, most - 1):
                return True
            if head in words and self._is_joined(mark + tail, glue, 1):
                return True
        return False

    @cached_property
    def _squeezed(self) -> set[str]:
        return {squeezed(each) for each in self.program.words}


class Judge:
    """Decides which names in one version's guides are mistakes.

    `own` looks names up in this version's code, and `others` in the code of each other version.
    """

    def __init__(
        self, own: Lookup, others: Mapping[str, Lookup], mentions: Sequence[Mention], foreign: Sequence[str]
    ) -> None:
        self._own, self._program, self._others, self._foreign = own, own.program, others, foreign
        self._set = {each.name for each in mentions if each.is_set}
        self._exists = {name: own.has(name, kind) for name, kind in {(m.name, m.kind) for m in mentions}}
        self._present: dict[str, set[str]] = defaultdict(set)
        self._missing: dict[str, set[str]] = defaultdict(set)
        for each in mentions:
            (self._present if self._exists[each.name] else self._missing)[_group(each)].add(each.name)
        self._verdicts: dict[tuple[str, str, bool], tuple[str, list[str]] | None] = {}

    def verdict(self, mention: Mention) -> tuple[str, list[str]] | None:
        """Return None if the mentioned name is no mistake.

        Otherwise return the most similar name in the code, or "", and the other versions that define the
        name.
        """
        key = (mention.name, mention.command, mention.is_selected)
        if key not in self._verdicts:
            self._verdicts[key] = None if self._exists[mention.name] else self._judged(mention)
        return self._verdicts[key]

    def _judged(self, mention: Mention) -> tuple[str, list[str]] | None:
        name, kind, family = mention.name, mention.kind, family_of(mention.name, mention.kind)
        if family in _FIELD_PATHS or self._is_in_dependency(family, kind) or self._is_others_flag(mention):
            return None
        is_own, known = self._is_own(mention, family), self._known(family, kind)
        is_passed_on = kind == "dotted" and self._is_passed_on(family)
        if is_passed_on or (kind == "qualified" and not is_own and self._is_foreign(family)):
            # The prefix may be another program's. Look for typos only, and only if the guides describe it.
            meant = _slip_of(name, family, known) if len(self._present[family]) >= _DOCUMENTED else ""
            return (meant, []) if meant and not _differs_in_case(name, meant) else None
        if kind == "metric" and not (self._present[family] or self._has_title(family)):
            return None
        others = {version: each for version, each in self._others.items() if each.defines(name, kind)}
        largest = max((len(each.program.families.get(family, ())) for each in others.values()), default=0)
        is_borrowed = kind in ("qualified", "variable") and largest < _SEVERAL and not self._has_title(family)
        if others and not is_borrowed:
            return "", list(others)
        meant = self._misread(name, kind) or _slip_of(name, family, known)
        # Do not report a setting that is mentioned in prose and differs from the known name in case. Some
        # libraries read settings case-insensitively.
        if kind == "dotted" and not mention.is_set and meant and _differs_in_case(name, meant):
            return None
        # A name that differs from a known one only in case or separators (`--dry_run`, `--dry-run`) may be
        # another program's spelling. Report it as a typo only if the project owns the prefix.
        is_variant = kind in ("flag", "variable") and squeezed(meant) == squeezed(name)
        if meant and (is_own or not is_variant):
            return meant, []
        # Two kinds of name are often valid although the code lacks them, so they are not reported below. An
        # environment variable may be derived by a library, or belong to another of the project's programs. A
        # label in a selector may be one that the reader makes up.
        is_uncertain = kind == "variable" or mention.is_selected
        if is_own and not is_uncertain and not self._is_mostly_missing(mention, known):
            nearest = _nearest(name, family, known)
            if kind != "metric" or fuzz.ratio(name, nearest) >= _LIKE_OWN_METRIC:
                return nearest, []
        return None

    def _known(self, family: str, kind: Kind) -> list[str]:
        names = self._program.families.get(family, set())
        if kind == "metric" and family[:-1] in self._program.words:
            groups = (each for start, each in self._program.families.items() if re.match("[a-z].*_$", start))
            names = names | {family + name for each in groups for name in each if not name.startswith(family)}
        return sorted(names)

    def _misread(self, name: str, kind: Kind) -> str:
        """Return the setting that a guide meant if it wrongly put a package's name in front, or else "".

        For example, a guide may write `config.pump.size` for `pump.size`. It may also write `pump.SizeKey`,
        where `SizeKey` is a constant whose value is the setting.
        """
        package, _, rest = name.partition(".")
        if kind != "dotted" or name not in self._set or package not in self._program.folders:
            return ""
        if rest in self._program.families.get(f"{rest.partition('.')[0]}.", ()):
            return rest
        values = self._program.constants.get(rest, ()) if rest[0].isupper() else ()
        return next((each for each in values if each.startswith(package)), "")

    def _is_own(self, mention: Mention, family: str) -> bool:
        """Whether the project owns this prefix, so that its code should define every name with the prefix."""
        names, present = self._program.families.get(family, ()), self._present[_group(mention)]
        if mention.kind == "flag":
            return bool(mention.command and names and present) and not self._program.borrows_flags
        if mention.kind == "dotted":
            return len(names) > 1 and mention.name in self._set and bool(present or self._is_main(family))
        if mention.kind == "qualified":
            return bool(names or present) and (self._has_title(family) or self._is_main(family))
        # Compare every prefix of the name with the project's name, since that can have several words. For
        # `POND_AGENT_PORT`, try `POND` and `POND_AGENT`.
        starts = (mention.name[: found.start()] for found in re.finditer("_", mention.name))
        return bool(present) and not self._program.titles.isdisjoint(map(squeezed, starts))

    def _has_title(self, family: str) -> bool:
        labels = family[:-1].split(".")
        return not self._program.titles.isdisjoint(map(squeezed, [*labels, family[:-1]]))

    def _is_main(self, family: str) -> bool:
        """Whether `family` is the program's main prefix.

        Only prefixes that end in the same separator are compared. `family` must have more names than the
        others together. If any of these prefixes contains the project's name, the answer is False.
        """
        rivals = {
            other: len(names)
            for other, names in self._program.families.items()
            if other[-1] == family[-1] and not self._is_foreign(other)
        }
        fewest = 2 if family.endswith(".") else _SEVERAL
        is_largest = rivals.get(family, 0) >= fewest and 2 * rivals[family] > sum(rivals.values())
        return is_largest and not any(map(self._has_title, rivals))

    def _is_foreign(self, family: str) -> bool:
        return f".{family}".endswith(tuple(f".{domain}/" for domain in self._foreign))

    def _is_passed_on(self, family: str) -> bool:
        """Whether the settings with this prefix belong to another program.

        That is assumed if the code writes such a setting (`conf["a.b"] = 1`), or contains a deeply nested one
        (`a.b.c.d`). It is never assumed for a prefix that contains the project's name.
        """
        is_deep = any(name.count(".") > 2 for name in self._program.families.get(family, ()))
        return not self._has_title(family) and (is_deep or family in self._program.passed_on)

    def _is_mostly_missing(self, mention: Mention, known: list[str]) -> bool:
        # For a dotted setting, count all the code's names with this prefix as present, and not only those
        # that the guides mention. Other repositories often share a label's or a variable's prefix, but rarely
        # a setting's.
        present = known if mention.kind == "dotted" else self._present[_group(mention)]
        return len(self._missing[_group(mention)]) >= max(_MANY_MISSING, len(present) + 1)

    def _is_others_flag(self, mention: Mention) -> bool:
        command = squeezed(mention.command)
        return bool(command) and command not in self._program.commands | self._program.titles

    def _is_in_dependency(self, family: str, kind: Kind) -> bool:
        """Whether labels with this prefix, such as `pond.example/`, may be defined in an imported package."""
        if kind != "qualified":
            return False
        owners = {each.rpartition("/")[0] for each in self._program.modules}
        # Look for an API module from the same owner as the program, such as `birds/api` or `birds/pond-api`.
        names = [f"{title}api" for title in (*self._program.titles, "")]
        siblings = tuple(
            squeezed(f"{owner}/{name}{end}/") for owner in owners for name in names for end in ("", "s")
        )
        for package in self._program.dependencies:
            host, *steps = package.split("/")
            # The package is named after the domain, as `github.com/birds/pond` is after `pond.example`.
            if steps[1:2] == family.split(".")[-2:-1]:
                return True
            if f".{family}".endswith(f".{host}/") or squeezed(f"{package}/").startswith(siblings):
                return True
        return False


def _group(mention: Mention) -> str:
    """Return the key that groups related names: their prefix, and for a flag also its command."""
    return mention.command + family_of(mention.name, mention.kind)


def _differs_in_case(one: str, other: str) -> bool:
    return OSA.distance(one, other) > OSA.distance(one, other, processor=str.lower)


def _slip_of(name: str, family: str, known: list[str]) -> str:
    """Return the known name of which `name` is probably a misspelling, or ""."""
    length = len(name) if family.endswith(".") else len(name) - len(family)
    most = 0 if length < 6 else 1 if length < 14 else 2
    found = process.extractOne(name, known, scorer=OSA.distance, processor=str.lower, score_cutoff=most)
    if not found:
        return ""
    # Two changed letters can turn a short word into another real word, such as `min` into `max`. So do not
    # count a distance of two as a typo if all the differing words are short.
    words = set(re.split("[./_-]", name)) - set(re.split("[./_-]", found[0]))
    if found[1] > 1 and all(len(each) < 6 for each in words):
        return ""
    # Two names that differ only in a number, or two flags that differ in a plural `s`, are usually both real.
    ending = r"\d+|s$" if family == "--" else r"\d[A-Za-z\d]{0,4}"
    return "" if re.sub(ending, "", name) == re.sub(ending, "", found[0]) else found[0]


def _nearest(name: str, family: str, known: list[str]) -> str:
    words = sorted(re.split("[./_-]", name))
    if reordered := [each for each in known if sorted(re.split("[./_-]", each)) == words]:
        return reordered[0]
    tails = [each.removeprefix(family) for each in known]
    found = process.extractOne(name.removeprefix(family), tails, scorer=fuzz.ratio, score_cutoff=70)
    return family + found[0] if found else ""
