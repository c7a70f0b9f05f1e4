"""Match paths against the globs and regular expressions in upstream's configuration files."""

from collections.abc import Callable, Iterable

from guidebook import limits
from guidebook.errors import GuidebookError


def glob_matcher(patterns: Iterable[object], where: str) -> Callable[[str], bool]:
    """Return a function that tests whether a path matches any of the globs.

    Raise an error for a glob that is too complex. Skipping it could publish pages that it excludes.
    """
    if not (texts := [str(each).removeprefix("./").lstrip("/") for each in patterns]):
        return lambda path: False
    from wcmatch import glob

    for text in texts:
        # Limit the wildcards, since each multiplies the time that a failed match takes.
        if (
            sum(map(text.replace("**", "*").count, "*{(")) > limits.PATTERN_WILDCARDS
            or ".." in text.partition("{")[2]
        ):
            cause = f"has a range, or more than {limits.PATTERN_WILDCARDS} wildcards"
            raise GuidebookError(f"{where}: the pattern {text[:100]!r} {cause}")
    return glob.compile(texts, flags=glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.EXTGLOB, limit=0).match


def address_matcher(patterns: Iterable[object], where: str) -> Callable[[str], bool]:
    """Return a test for whether a URL's path matches any glob, with or without its last slash."""
    matches = glob_matcher(patterns, where)
    return lambda path: matches(path.strip("/")) or matches(f"{path.strip('/')}/")


def regex_matcher(patterns: Iterable[object], where: str) -> Callable[[str], bool]:
    """Return a function that tests whether any of the regexes occurs in a path. It uses linear-time RE2."""
    if not (texts := list(map(str, patterns))):
        return lambda path: False
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        compiled = [re2.compile(each, options) for each in texts]
    except re2.error:
        raise GuidebookError(f"{where} has an invalid pattern") from None
    return lambda path: any(each.search(path) for each in compiled)
