"""Reading a source's own `_redirects`, in Netlify's syntax, and the passwords in its `_headers`."""

import posixpath
import re
from collections.abc import Iterator

from guidebook.errors import GuidebookError
from guidebook.findings import Origin
from guidebook.reading.model import ImportedRule
from guidebook.reading.reader import Reader
from guidebook.sources.tree import join

# The header that sets a password in `_headers`. An `ImportedRule` that stands for such a header has this name
# in its `conditions`.
PASSWORD = "Basic-Auth"
RULE = re.compile(
    r"(?P<source>(?:/|https?://)\S*+)(?P<query>(?:\s++[\w-]++=\S*+)*+)"
    r"(?:\s++(?P<target>(?:/|https?://)\S*+)|(?=\s++200))"
    r"(?:\s++(?P<status>\d{3}!?))?(?P<conditions>(?:\s++\w++=\S++)*+)(?:\s++#.*)?"
)
_LIMITS_ACCESS = re.compile(r"(?i)\sRole\s*+=|\s4\d\d!")


def read_redirects(reader: Reader, path: str) -> list[ImportedRule]:
    """Return the rules of a `_redirects` file, which need not exist."""
    rules, guarded = [], set()
    for number, line in _lines(reader, path):
        origin, limits_access = Origin(reader.tree.source, path, number), bool(_LIMITS_ACCESS.search(line))
        if rule := RULE.fullmatch(line.strip()):
            # Remember each path to which a rule restricts access. A later rule for the same path handles the
            # readers who are denied, so that rule is marked `guards_access` too.
            if limits_access:
                guarded.add(rule["source"])
            query, conditions = (" ".join(rule[part].split()) for part in ("query", "conditions"))
            rules.append(
                ImportedRule(
                    rule["source"],
                    rule["target"] or "",
                    rule["status"] or "",
                    origin,
                    query,
                    conditions,
                    is_from_domain_root=True,
                    guards_access=rule["source"] in guarded,
                )
            )
        elif limits_access:
            raise GuidebookError(
                f'{origin}: this access rule cannot be read; expected "/x/* 200! Role=staff"'
            )
        else:
            reader.report("redirect-invalid", 'expected a rule such as "/old /new 301"', path, number)
    return [*rules, *_password_rules(reader, join(posixpath.dirname(path), "_headers"))]


def _password_rules(reader: Reader, path: str) -> Iterator[ImportedRule]:
    source = ""
    for number, line in _lines(reader, path):
        if line.lstrip().startswith("/"):
            source = line.strip()
        elif line.strip().lower().startswith(f"{PASSWORD.lower()}:"):
            origin = Origin(reader.tree.source, path, number)
            yield ImportedRule(
                source, "", "401", origin, "", PASSWORD, is_from_domain_root=True, guards_access=True
            )


def _lines(reader: Reader, path: str) -> list[tuple[int, str]]:
    text = reader.settings(path, str) if reader.tree.is_file(path) else ""
    lines = enumerate(text.split("\n"), 1)
    return [(number, line) for number, line in lines if line.strip() and not line.lstrip().startswith("#")]
