"""List what `unknown-name` finds in a folder of guides, and count the planted misspellings that it finds.

    python benchmarks/names.py GUIDES CHECKOUT [PATTERN]...

Without patterns, it takes those that `init` offers.
A misspelling is planted in a name that the guides give, and that the program has as a string.
The names are chosen by their shape alone, so some are of families on which the check stays silent.
"""

import random
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from guidebook.checks.names.check import UNCHECKED_PAGES
from guidebook.checks.names.judging import Judge, Lookup
from guidebook.checks.names.kinds import family_of
from guidebook.checks.names.mentions import Mention, mentions_in
from guidebook.checks.names.program import program_of
from guidebook.checks.names.scanning import names_in_file
from guidebook.extension import extensions
from guidebook.sources.code_files import code_patterns, suitable_patterns

PLANTED = 30
_TWO_LETTERS = r"(?=([A-Za-z])(?!\1)[A-Za-z])"
FOREIGN = [domain for each in extensions() for domain in each.foreign_domains]


def read_program(root: Path, patterns: Sequence[str]) -> Lookup:
    paths = [file.relative_to(root).as_posix() for file in sorted(root.rglob("*")) if file.is_file()]
    chosen = filter(code_patterns((*(patterns or suitable_patterns(paths)), "**/go.mod")).matches, paths)
    files = [(path, names_in_file(Path(path).name, (root / path).read_bytes())) for path in chosen]
    return Lookup(program_of(files, [root.name]))


def mistakes(program: Lookup, pages: dict[str, list[Mention]]) -> dict[tuple[str, str], tuple[int, str]]:
    judge = Judge(program, {}, [each for mentions in pages.values() for each in mentions], FOREIGN)
    found: dict[tuple[str, str], tuple[int, str]] = {}
    for path, mentions in pages.items():
        for each in mentions:
            if verdict := judge.verdict(each):
                found.setdefault((each.name, path), (each.line, verdict[0]))
    return found


def misspelt(name: str, start: int, chance: random.Random) -> str:
    """Drop, double or swap a letter after the family."""
    places = [each.start() for each in re.finditer(_TWO_LETTERS, name)]
    at = chance.choice([each for each in places if each >= start] or places)
    slip = chance.choice([name[at + 1], name[at] + name[at : at + 2], name[at + 1] + name[at]])
    return name[:at] + slip + name[at + 2 :]


def main(guides: str, checkout: str, *patterns: str) -> None:
    program = read_program(Path(checkout).resolve(), patterns)
    files = {file.relative_to(guides).as_posix(): file for file in sorted(Path(guides).rglob("*.md*"))}
    texts = {path: file.read_text() for path, file in files.items() if not UNCHECKED_PAGES.search(path)}
    pages = {path: mentions_in(text, [], []) for path, text in texts.items()}
    for (name, path), (line, nearest) in sorted(mistakes(program, pages).items()):
        print(f"{name}  {path}:{line}  {nearest}")
    true = {
        each.name: (path, each.kind)
        for path, mentions in pages.items()
        for each in mentions
        if program.defines(each.name, each.kind) and re.search(_TWO_LETTERS, each.name)
    }
    chance, missed = random.Random(1), []
    chosen = chance.sample(sorted(true), min(PLANTED, len(true)))
    for name in chosen:
        path, kind = true[name]
        wrong = misspelt(name, len(family_of(name, kind)), chance)
        planted = pages | {path: mentions_in(texts[path].replace(name, wrong), [], [])}
        if (wrong, path) not in mistakes(program, planted):
            missed.append(wrong)
    print(f"{len(chosen) - len(missed)} of {len(chosen)} planted misspellings found; missed:", *missed)


if __name__ == "__main__":
    main(*sys.argv[1:])
