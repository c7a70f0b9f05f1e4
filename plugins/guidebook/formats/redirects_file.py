"""A source's own `_redirects`, in Netlify's syntax."""

import re

from guidebook.findings import Origin
from guidebook.formats.model import ImportedRule
from guidebook.formats.reading import Reading

_RULE = re.compile(
    r"(?P<source>(?:/|https?://)\S*)(?P<query>(?:\s+[\w-]+=\S*)*)\s+(?P<target>(?:/|https?://)\S*)"
    r"(?:\s+(?P<status>\d{3}!?))?(?P<conditions>(?:\s+\w+=\S+)*)(?:\s+#.*)?"
)


def read_redirects(reading: Reading, path: str) -> list[ImportedRule]:
    text = reading.load(path, str) if reading.tree.is_file(path) else None
    rules = []
    for number, line in enumerate((text or "").split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if rule := _RULE.fullmatch(line.strip()):
            query, conditions = (" ".join(rule[part].split()) for part in ("query", "conditions"))
            origin = Origin(reading.tree.source, path, number)
            rules.append(
                ImportedRule(
                    rule["source"], rule["target"], rule["status"] or "301", origin, query, conditions
                )
            )
        else:
            reading.report("redirect-invalid", 'expected a rule such as "/old /new 301"', path, number)
    return rules
