"""Turn a chart's default values into digests, to compare them between versions."""

import json
import re
from collections.abc import Container
from typing import Any

from guidebook.support.text import digest

_IMAGE_VERSION = re.compile(r"(?i)images?(?:\..*|[-_]?)(?:tag|digest|version|sha\d*)$")
# A path that names an image, such as `pumpImage` or `images.pump`.
_IMAGE_PATH = re.compile(r"(?i)images?(?:[-_]?(?:name|ref|reference)|\.[^.]+)?$")
# An image with its tag or digest, as in `example.org:5000/pump:v1`.
_IMAGE = re.compile(r"((?:[^/]+/)*[^/:@]+)[:@][^/]+")
# Key names whose value is a server. In `host:5000`, the colon starts a port and not an image tag.
_SERVER = re.compile(
    r"(?i)(?:registry|registries|mirrors?|proxy|host|url|endpoint|addr|address|server|listen)$"
)
# Names of maps whose `repository` and `tag` are git's or a chart's, and not an image's.
_GIT = re.compile(r"(?i)(?:^|\.)(?:git|gitRepo\w*|source|chart)$")
# The prefix that marks a masked default. No JSON text starts with it.
_MASK = "#"


def masked(path: str, default: str, paths: Container[str]) -> str:
    """Return digests that represent a default, so that it can be compared without being published.

    This is for defaults that the page does not show.
    """
    if default in ("", "{}", "null"):
        return default
    return _MASK + _MASK.join(comparable(path, default, paths))


def is_masked(default: str) -> bool:
    return default.startswith(_MASK)


def comparable(path: str, default: str, paths: Container[str]) -> tuple[str, str]:
    """Return two digests of a default: one of the whole value, and one that ignores image versions."""
    if is_masked(default):
        whole, _, versionless = default[1:].partition(_MASK)
        return whole, versionless
    try:
        value = json.loads(default)
    except ValueError:
        value = default
    return _digest(value), _digest(_without_image_versions(path, value, paths))


def _digest(value: Any) -> str:
    return digest(json.dumps(value, sort_keys=True))[:12]


def _without_image_versions(path: str, value: Any, paths: Container[str]) -> Any:
    if isinstance(value, list):
        return [_without_image_versions(path, each, ()) for each in value]
    if isinstance(value, dict):
        inner = {f"{path}.{name}": each for name, each in value.items()}
        return {name: _without_image_versions(name, each, inner) for name, each in inner.items()}
    parent, dot, name = path.rpartition(".")
    is_beside_image = any(parent + dot + each in paths for each in ("image", "repository", "registry"))
    is_tag = is_beside_image and name in ("tag", "digest") and not _GIT.search(parent)
    if is_tag or _IMAGE_VERSION.search(path):
        # Whether there is a digest matters, since a digest overrides the tag that a user has set.
        return bool(value) if re.search(r"(?i)(?:digest|sha\d*)$", name) else None
    image = _IMAGE.fullmatch(value) if isinstance(value, str) and "image" in path.lower() else None
    if not image or not re.search("[a-z]", image[1]):
        return value
    return (
        f"{image[1]}:" if "/" in value or (_IMAGE_PATH.search(path) and not _SERVER.search(name)) else value
    )
