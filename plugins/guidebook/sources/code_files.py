"""Match files against the `code` option, and suggest patterns for that option."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from pathspec import GitIgnoreSpec

from guidebook.sources.tree import Tree, below, is_below, join

_TEST = re.compile(
    r"(?:^|/)(?:tests?|testdata|e2e|__tests__|fixtures)/|(?:^|/)(?:test_[^/]*|conftest\.py|tests\.rs)$"
    r"|(?:[._](?:test|spec)\.(?!go$|ya?ml$|json$)\w+|_test\.go|Tests?\.(?:java|kt|scala|cs))$"
)
# Folders such as `vendor/` and `docs/`, whose files do not count as the project's code. A pattern that names
# the folder, such as `vendor/lib/**`, overrides this. Shell scripts in `examples/` do count, since readers
# run them.
_OTHERS = re.compile(
    r"(?:^|/)(?:(?:vendor|third_party|node_modules|docs?|\.[^/]+)/|(?:ex|s)amples?/(?!.*\.sh$))"
)
_NO_CODE = re.compile(r"(?i)\.(?:mdx?|markdown|rst|adoc|txt|png|jpe?g|gif|svg|webp|avif|ico|pdf|mp4|webm)$")
_PROGRAM_SUFFIXES = ".go .rs .py .java .kt .scala .c .cc .cpp .cs .rb .ts .js"
_NOT_THE_PROGRAM = re.compile(r"(?:^|/)(?:website|site|static|themes?|assets|hack|scripts)/|config\.\w+$")
# Patterns for scripts, build files, manifests and templates. Like source code, these can define names that
# guides mention, such as environment variables and labels.
_BESIDE_THE_PROGRAM = (
    "**/*.sh",
    "**/Makefile*",
    "**/*.mk",
    "**/Dockerfile*",
    "**/*.proto",
    "**/templates/**",
    "**/values.yaml",
    # Match YAML only in these folders. A file that `code` matches is never published, so `**/*.yaml` would
    # also hide the example files that guides link to.
    "charts/**/*.yaml",
    "config/**/*.yaml",
    "deploy*/**/*.yaml",
    "install*/**/*.yaml",
    "manifests/**/*.yaml",
)
# The fewest JavaScript or TypeScript files that count as a program. A docs website alone has a few.
_FEWEST_SCRIPTS = 20


class CodePatterns:
    """The patterns of one source's `code` option. A later pattern that starts with `!` excludes files."""

    def __init__(self, patterns: tuple[str, ...]) -> None:
        wanted = [join(each) for each in patterns if not each.startswith("!")]
        self.folders = sorted({posixpath.dirname(re.split(r"[*?\[]", f"{each}/")[0]) for each in wanted})
        self._spec = GitIgnoreSpec.from_lines(
            f"!/{join(each[1:])}" if each.startswith("!") else f"/{join(each) or '**'}" for each in patterns
        )

    def matches(self, path: str) -> bool:
        """Whether the file is part of the program. Tests, prose and images never are."""
        return (
            any(is_below(path, each) and not _OTHERS.search(below(path, each)) for each in self.folders)
            and not _TEST.search(path)
            and not _NO_CODE.search(path)
            and self._spec.match_file(path)
        )


@lru_cache(maxsize=64)
def code_patterns(patterns: tuple[str, ...]) -> CodePatterns:
    return CodePatterns(patterns)


def suitable_patterns(files: Iterable[str]) -> list[str]:
    """Return `code` patterns for a repository with these files, or none if it contains no program."""
    paths = list(filter(code_patterns(("**",)).matches, files))
    counts = Counter(posixpath.splitext(path)[1] for path in paths if not _NOT_THE_PROGRAM.search(path))
    patterns = [
        f"**/*{suffix}"
        for suffix in _PROGRAM_SUFFIXES.split()
        if counts[suffix] >= (_FEWEST_SCRIPTS if suffix in (".ts", ".js") else 1)
    ]
    for pattern in _BESIDE_THE_PROGRAM if patterns else ():
        if any(map(code_patterns((pattern,)).matches, paths)):
            patterns.append(pattern)
    return patterns


def code_offers(tree: Tree) -> list[str]:
    """Return a hint to set the `code` option if the tree contains source code, or else an empty list."""
    patterns = suitable_patterns(tree.files(""))
    option = f"`code: {json.dumps(patterns)}`"
    return (
        [f"to find settings and flags that the program lacks, give the source {option}"] if patterns else []
    )
