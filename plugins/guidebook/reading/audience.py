"""Guess from a page's path whether it is meant for newcomers, users, or the project's own developers."""

import re

from guidebook.support.file_names import without_suffix

# Patterns for the names of introductory pages, in the order in which a newcomer reads them.
_FIRST_STEPS = (
    "overview|intro|introduction",
    "(get|getting)-?started|quick-?start(-guide)?",
    "install|installation|installing|install-guide",
    "setup",
    "usage|user-?guides?|guides?|tutorials?",
)
_FOR_DEVELOPERS = re.compile(
    r"(.*-)?(proposals?|rfcs?|keps?|adrs?|change-?logs?)(-.*)?|designs?(-docs?)?|enhancements|decisions|plans"
    r"|release(s|-notes|-process|-checklist)?|releasing|meetings?(-notes)?|archived?|internals?|governance"
    r"|(dev|devel|developers?|development|developing|contributors?|maintainers?)(-(guides?|docs|notes))?"
    r"|contributing|code-of-conduct"
)


def first_step(path: str) -> int | None:
    """Return the reading position of an introductory page or folder, such as 0 for `overview`, or None."""
    name = _names(path)[-1]
    return next((number for number, each in enumerate(_FIRST_STEPS) if re.fullmatch(each, name)), None)


def is_for_developers(path: str) -> bool:
    """Whether the path suggests a page for the project's developers, such as a proposal or a changelog."""
    return any(map(_FOR_DEVELOPERS.fullmatch, _names(path)))


def _names(path: str) -> list[str]:
    return re.sub(r"[_ ]", "-", without_suffix(path).lower()).split("/")
