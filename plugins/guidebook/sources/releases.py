"""Map version names to the refs of a repository, and back."""

import re
from collections.abc import Iterable
from functools import lru_cache

# A checkout has its remote's branches only under `refs/remotes/origin/`.
_NAMESPACES = ("refs/heads/", "refs/tags/", "refs/remotes/origin/")


def short_name(ref: str) -> str:
    return next((ref.removeprefix(space) for space in _NAMESPACES if ref.startswith(space)), ref)


def find_ref(name: str, refs: Iterable[str]) -> str | None:
    spellings = (*(space + name for space in _NAMESPACES), f"refs/{name}", name)
    return next((ref for ref in spellings if ref in refs and ref != "default"), None)


def release_ref(pattern: str, version: str, refs: Iterable[str]) -> str | None:
    name = pattern
    for field, number in zip(("{major}", "{minor}", "{patch}"), re.findall(r"\d+", version), strict=False):
        name = name.replace(field, number)
    spellings = (version, version.removeprefix("v"), f"v{version}")
    return next(filter(None, (find_ref(name.replace("{version}", each), refs) for each in spellings)), None)


def versions_in(pattern: str, refs: Iterable[str]) -> list[str]:
    """Return the versions that have a ref, apart from pre-releases such as v2.0.0-rc.1."""
    expression = re.escape(pattern)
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
    def key(name: str) -> tuple[list[int], bool, list[int], str]:
        release, prerelease = re.split(r"(?i)[-.]?(?=alpha|beta|rc|pre|dev)|$", name, maxsplit=1)
        return _numbers(release), not prerelease, _numbers(prerelease), name

    return sorted(versions, key=key, reverse=True)


@lru_cache(maxsize=1024)
def version_key(name: str) -> str:
    """Return a key that is equal for spellings of one version, such as v1-10-0, v1.10.0 and 1.10."""
    return re.sub(r"(\.0)+$", "", re.sub(r"[-_]", ".", re.sub(r"^v(?=\d)", "", name.lower())))


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,18}", text)]
