"""Choose a source's pages by its options `include` and `exclude`, and by what git ignores."""

import posixpath
from collections.abc import Iterable

from pathspec import GitIgnoreSpec

from guidebook.reading.model import Request, SourceVersion, Withheld
from guidebook.sources.tree import enclosing_folders, is_below, join

NOT_INCLUDED = Withheld("the source's `include` does not name it")
EXCLUDED = Withheld("the source's `exclude` names it")
IGNORED = Withheld("git ignores it, and the source's `include` does not name it", is_draft=True)
# A placeholder file name that no literal pattern matches. It is used to test whether a pattern is a wildcard.
_ANY_NAME = "\x01"


class Selection:
    """Decides whether `include`, `exclude` or gitignore withholds a file.

    The methods take the `names` that patterns may match, and the file's `path` in the repository.
    """

    def __init__(self, request: Request) -> None:
        options, self._tree = request.options, request.tree
        self._request = request
        self._include = _patterns(options.include)
        self._each_include = [GitIgnoreSpec.from_lines([each]) for each in options.include]
        self._exclude = _patterns(options.exclude)
        self._excluded_paths = _patterns(tuple(each for each in options.exclude if "/" in each[:-1]))

    def rule(self, names: list[str], path: str) -> Withheld | None:
        """Return why `include` or `exclude` withholds the file, or None.

        `names[0]` must be the file's real name, relative to the source's folder of pages.
        """
        if self._include and not _last_match(self._include, names):
            return NOT_INCLUDED
        if (self._exclude and any(map(self._exclude.match_file, names))) or self._excludes(names[0], path):
            return EXCLUDED
        return None

    def ignored_part(self, names: list[str], path: str) -> str | None:
        """If git ignores the file, return its outermost ignored folder, or else its own path.

        Return None if git does not ignore the file, or if `include` names it explicitly.
        """
        if self._request.is_docs_dir or not self._is_ignored(path):
            return None
        folders = (f"{each}/" for each in reversed(enclosing_folders(path)[1:-1]))
        # Git also reports a folder as ignored if all its files are, so check that a rule names the folder.
        part = next(
            (each for each in folders if self._is_ignored(each) and self._tree.matches_gitignore(each)), path
        )
        return None if any(self._names_ignored(name, path, part) for name in names) else part

    def _excludes(self, name: str, path: str) -> bool:
        """Whether `exclude` names the page by its path from the repository's root."""
        if not (self._excluded_paths and self._excluded_paths.match_file(path)):
            return False
        # The pattern is ambiguous if the pages are in `docs/` and `docs/docs/` exists too. A leading `docs/`
        # then means the inner folder, so do not match against the path from the repository's root.
        folder = path.removesuffix(name)
        return not self._tree.is_folder(join(folder, folder))

    def _is_ignored(self, path: str) -> bool:
        if not self._tree.is_ignored(path):
            return False
        # The user chose the source's `path` explicitly. So if git ignores that whole folder, disregard this
        # and apply only the ignore rules inside the folder.
        top = join(self._request.options.path)
        if (
            top
            and is_below(path, top)
            and self._tree.is_ignored(f"{top}/")
            and self._tree.matches_gitignore(f"{top}/")
        ):
            return self._tree.matches_gitignore(path, top)
        return True

    def _names_ignored(self, name: str, path: str, part: str) -> bool:
        """Whether an `include` pattern names the ignored file or folder specifically.

        `notes.md`, `api/` and `*.gen.md` are specific. `*.md` is not, since it would match any stray file.
        """
        steps, (folder, file) = name.split("/"), posixpath.split(path)
        any_file = _ANY_NAME + posixpath.splitext(file)[1]
        depth = path.count("/") - part.rstrip("/").count("/")
        # If gitignore covers all such files in the folder, as `api/*.md` does, naming the folder is specific
        # enough.
        if not depth and self._tree.matches_gitignore(join(folder, any_file)):
            depth = 1
        others = [
            "/".join([*steps[:index], _ANY_NAME, *steps[index + 1 :]])
            for index in range(max(len(steps) - 1 - depth, 0), len(steps) - 1)
        ]
        others.append(join(posixpath.dirname(name), any_file))
        return any(
            each.match_file(name) and not all(map(each.match_file, others)) for each in self._each_include
        )


def _patterns(lines: tuple[str, ...]) -> GitIgnoreSpec | None:
    return GitIgnoreSpec.from_lines(lines) if lines else None


def _last_match(patterns: GitIgnoreSpec, names: Iterable[str]) -> bool:
    """Whether the patterns select a file that has these names.

    As in gitignore, the last matching pattern decides, and a pattern that starts with `!` deselects the file.
    """
    results = (each for each in map(patterns.check_file, names) if each.index is not None)
    last = max(results, key=lambda each: each.index or 0, default=None)
    return bool(last and last.include)


def ignored_pages(source: SourceVersion) -> list[str]:
    """Return the paths of the source's pages that are withheld because git ignores them."""
    return [path for path, why in source.withheld.items() if why.reason == IGNORED.reason]
