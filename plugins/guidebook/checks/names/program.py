"""Collect the names in all files of one version's code into a `Program`."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice, product

from msgspec import Struct

from guidebook.checks.names.kinds import LONGEST, family_of, kind_of, squeezed
from guidebook.checks.names.scanning import HOLE, FileNames

# The most values to keep for one constant. Constants are looked up without their package, so one name can
# have several values.
_MOST_VALUES = 32
_DEEPEST = 4
_COMMAND = re.compile(r"(?:^|/)(?:cmd|bin)/([\w-]+)")


class Program(Struct, frozen=True, kw_only=True):
    # Every word in a string literal, and every string that the code builds by joining constants.
    words: set[str]
    # The names that the code defines, grouped by prefix: `PUMP_` maps to `PUMP_SIZE`, for example. A name
    # counts only if it is an entire string, and not one word in a longer string.
    families: dict[str, set[str]]
    # The fixed start and end of each name that the code builds at run time, grouped by prefix. For example,
    # `"pump.%s.size"` gives the pair ("pump.", ".size").
    templates: dict[str, set[tuple[str, str]]]
    constants: dict[str, list[str]]
    # Identifiers that a library may turn into flags or environment variables, as a field `MaxSize` becomes
    # `--max-size`. They are stored in lower case and without separators (`maxsize`).
    fields: set[str]
    borrows_flags: bool
    # The prefixes of the settings that the program writes for other programs, such as `spark.` if the code
    # contains `conf["spark.master"] = url`.
    passed_on: set[str]
    # The names of the project and of its commands, in lower case and without separators.
    titles: set[str]
    commands: set[str]
    folders: set[str]
    modules: set[str]
    # The Go packages that the program imports from other modules. The standard library is left out.
    dependencies: set[str]


def program_of(files: Iterable[tuple[str, FileNames]], titles: Iterable[str]) -> Program:
    """Merge the names from one version's files into a `Program`. `titles` are the repositories' names."""
    words, strings, imports, modules, paths = set[str](), set[str](), set[str](), set[str](), set[str]()
    families: dict[str, set[str]] = defaultdict(set)
    definitions: dict[str, list[list[str]]] = defaultdict(list)
    sums: set[tuple[str, ...]] = set()
    borrows_flags, assigned, fields = False, set[str](), set[str]()
    for path, file in files:
        paths.add(path)
        words |= file.words
        strings |= file.strings
        imports |= file.imports
        assigned |= file.assigned
        fields |= file.fields
        families["--"] |= file.flags
        modules.update(filter(None, [file.module]))
        sums.update(map(tuple, file.sums))
        borrows_flags |= file.borrows_flags
        for name, terms in file.constants:
            definitions[name].append(terms)
    values = _constant_values(definitions)
    strings.update(text for terms in sums for text in _joined(terms, values))
    for name in strings:
        # Do not count a flag in a string as defined, since the program may pass it to another program.
        if (kind := kind_of(name)) and kind != "flag":
            families[family_of(name, kind)].add(name)
    words |= strings | families["--"]
    words.update([each.strip("./*") for each in words])
    words.update("/".join(each.split("/")[:2]) for each in imports)
    folders = set(map(posixpath.dirname, paths))
    names = [*titles, *(re.sub(r"/v\d+$", "", each).rpartition("/")[2] for each in _outermost(modules))]
    return Program(
        words=words,
        families=families,
        templates=_templates(strings),
        constants={name: each for name, each in values.items() if name[0].isupper()},
        fields=fields,
        borrows_flags=borrows_flags,
        passed_on={family_of(each, "dotted") for each in assigned},
        titles=set(map(squeezed, names)),
        commands={squeezed(found[1]) for path in paths if (found := _COMMAND.search(path))},
        folders=set(map(posixpath.basename, folders)),
        modules=modules,
        dependencies={each for each in imports if "." in each and not _is_among(each, modules, folders)},
    )


def _outermost(modules: set[str]) -> list[str]:
    return [each for each in modules if not any(each.startswith(f"{other}/") for other in modules)]


def _is_among(package: str, modules: set[str], folders: set[str]) -> bool:
    if modules:
        return any(f"{package}/".startswith(f"{each}/") for each in modules)
    steps = package.split("/")
    return any("/".join(steps[start:]) in folders for start in range(1, len(steps)))


def _constant_values(definitions: Mapping[str, list[list[str]]]) -> dict[str, list[str]]:
    """Return the possible values of each constant. Each pass resolves one more level of references."""
    values: dict[str, list[str]] = {}
    pending = definitions
    for _ in range(_DEEPEST):
        values |= {
            name: sorted({text for terms in each for text in _joined(terms, values)})[:_MOST_VALUES]
            for name, each in pending.items()
        }
        pending = {name: each for name, each in pending.items() if any(HOLE in one for one in values[name])}
    return values


def _joined(terms: Iterable[str], values: Mapping[str, list[str]]) -> list[str]:
    choices = [[term[1:]] if term.startswith('"') else values.get(term) or [HOLE] for term in terms]
    return ["".join(each)[: LONGEST + 1] for each in islice(product(*choices), _MOST_VALUES)]


def _templates(strings: set[str]) -> dict[str, set[tuple[str, str]]]:
    templates = defaultdict(set)
    for text in (each for each in strings if HOLE in each or each.endswith(("-", "_", ".", "/"))):
        start, end = text.partition(HOLE)[0], text.rpartition(HOLE)[2] if HOLE in text else ""
        for sample in (f"{start}x_x", f"{start}X"):
            family = family_of(sample, kind) if (kind := kind_of(sample)) else ""
            # Skip a template that is only a prefix, such as `PUMP_*`. It would match every name with that
            # prefix.
            if family and start.startswith(family) and (start != family or end):
                templates[family].add((start, end))
    return templates
