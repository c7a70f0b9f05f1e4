"""Map version names to the refs of a repository, and back."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

# A checkout has its remote's branches only under `refs/remotes/origin/`.
_NAMESPACES = ("refs/heads/", "refs/tags/", "refs/remotes/origin/")


# The regex for `*` in a `release_ref` pattern. It does not match pre-release suffixes.
_ANY_NUMBER = r"\d+(?:\.\d+)*"
# The names of pre-release stages, earliest first, and a regex for a version's pre-release suffix.
_STAGES = ("dev|snapshot|nightly|canary|next", r"alpha|a\d", r"beta|b\d", r"milestone|m\d|pre", "rc")
_PRE_RELEASE = re.compile(rf"(?i)(?<=\d)[-._]?(?:{'|'.join(_STAGES)}).*")
# Common names of release branches and tags, in order of preference. Branches come first, since the guides on
# a branch still get fixes.
_USUAL_PATTERNS = """release-{major}.{minor} release/{major}.{minor} release-v{major}.{minor}
    release/v{major}.{minor} release/v{major}.{minor}.x release-{major}.{minor}.x v{major}.{minor}.x
    v{major}.{minor}.* {major}.{minor}.* v{major}.{minor} {major}.{minor}"""


def usual_pattern(refs: Collection[str], versions: Collection[str] = ()) -> str | None:
    """Guess a repository's `release_ref` pattern, or return None if no common pattern matches its refs.

    Choose the pattern that has a ref for the most entries of `versions`. In a tie, choose the one that finds
    the newest release.
    """

    def merit(pattern: str) -> tuple[int, list[int]]:
        found = sum(release_ref(pattern, each, refs) is not None for each in versions)
        return found, _numbers(versions_in(pattern, refs)[0])

    return max((each for each in _USUAL_PATTERNS.split() if versions_in(each, refs)), key=merit, default=None)


def short_name(ref: str) -> str:
    return next((ref.removeprefix(space) for space in _NAMESPACES if ref.startswith(space)), ref)


def find_ref(name: str, refs: Iterable[str]) -> str | None:
    spellings = (*(space + name for space in _NAMESPACES), f"refs/{name}", name)
    return next((ref for ref in spellings if ref in refs and ref != "default"), None)


def release_ref(pattern: str, version: str, refs: Iterable[str]) -> str | None:
    """Return the branch or tag of a version, or None.

    A pre-release such as v2.0.0-rc.1 matches the tag `v2.0.0-rc.1` or a branch such as `release-2.0`, but
    never the tag `v2.0.0`.
    """
    release, suffix = _split(version)
    if not suffix or "{version}" in pattern or "{" not in pattern:
        return _matching_ref(pattern, version, refs)
    own_patterns = (pattern.replace("*", "{patch}") + suffix, "{version}" + suffix)
    if own := next(filter(None, (_matching_ref(each, release, refs) for each in own_patterns)), None):
        return own
    return _matching_ref(pattern, release, [ref for ref in refs if is_branch(ref)])


def is_branch(ref: str) -> bool:
    return ref.startswith(("refs/heads/", "refs/remotes/"))


def _matching_ref(pattern: str, version: str, refs: Iterable[str]) -> str | None:
    name = pattern
    for field, number in zip(("{major}", "{minor}", "{patch}"), re.findall(r"\d+", version), strict=False):
        name = name.replace(field, number)
    spellings = (version, version.removeprefix("v"), f"v{version}")
    names = [name.replace("{version}", each) for each in spellings]
    if "*" in name:
        shape = re.compile("|".join(re.escape(each).replace(r"\*", _ANY_NUMBER) for each in names))
        names = newest_first(filter(shape.fullmatch, map(short_name, refs)))
    return next(filter(None, (find_ref(each, refs) for each in names)), None)


def versions_in(pattern: str, refs: Iterable[str]) -> list[str]:
    """Return the versions that have a ref, apart from pre-releases such as v2.0.0-rc.1."""
    expression = re.escape(pattern).replace(r"\*", _ANY_NUMBER)
    for field in ("major", "minor", "patch", "version"):
        shape = r"v?\d+(?:\.\d+)*" if field == "version" else r"\d+"
        expression = expression.replace(rf"\{{{field}\}}", f"(?P<{field}>{shape})", 1)
    names = set()
    for ref in refs:
        if (match := re.fullmatch(expression, short_name(ref))) and (found := match.groupdict()):
            numbers = (found[field] for field in ("major", "minor", "patch") if field in found)
            names.add(found.get("version") or f"v{'.'.join(numbers)}")
    return newest_first(names)


def newest_first(versions: Iterable[str]) -> list[str]:
    """Sort versions by their numbers. A release is newer than its pre-releases."""

    def key(name: str) -> tuple[list[int], int, list[int], str]:
        release, suffix = _split(name)
        numbers = _numbers(release)
        while numbers[-1:] == [0]:
            numbers.pop()
        stages = (number for number, each in enumerate(_STAGES) if re.match(rf"(?i)[-._]?(?:{each})", suffix))
        return numbers, next(stages, len(_STAGES)), _numbers(suffix), name

    return sorted(versions, key=key, reverse=True)


def _split(version: str) -> tuple[str, str]:
    """Split `v1.2.0-rc.1` into `v1.2.0` and `-rc.1`."""
    found = _PRE_RELEASE.search(version)
    return (version[: found.start()], found[0]) if found else (version, "")


@lru_cache(maxsize=1024)
def version_key(name: str) -> str:
    """Return a key that is equal for spellings of one version, such as v1-10-0, v1.10.0 and 1.10."""
    return re.sub(r"(?<!\.0)(\.0)+$", "", re.sub(r"[-_]", ".", re.sub(r"^v(?=\d)", "", name.lower())))


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,18}", text)]
