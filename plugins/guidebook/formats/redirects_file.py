"""A source's own `_redirects`, in Netlify's syntax."""

import re

from guidebook.findings import Origin
from guidebook.formats.model import ImportedRule
from guidebook.formats.reader import Reader

_RULE = re.compile(
    r"(?P<source>(?:/|https?://)\S*)(?P<query>(?:\s+[\w-]+=\S*)*)\s+(?P<target>(?:/|https?://)\S*)"
    r"(?:\s+(?P<status>\d{3}!?))?(?P<conditions>(?:\s+\w+=\S+)*)(?:\s+#.*)?"
)


def read_redirects(reader: Reader, path: str) -> list[ImportedRule]:
    text = reader.load(path, str) if reader.tree.is_file(path) else None
    rules = []
    for number, line in enumerate((text or "").split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if rule := _RULE.fullmatch(line.strip()):
            query, conditions = (" ".join(rule[part].split()) for part in ("query", "conditions"))
            origin = Origin(reader.tree.source, path, number)
            rules.append(
                ImportedRule(
                    rule["source"], rule["target"], rule["status"] or "301", origin, query, conditions
                )
            )
        else:
            reader.report("redirect-invalid", 'expected a rule such as "/old /new 301"', path, number)
    return rules
