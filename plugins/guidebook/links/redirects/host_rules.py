"""Which wildcards, rewrites and conditions each host supports."""

from guidebook.config.options import Host
from guidebook.reading.model import ImportedRule

CLOUDFLARE_PATTERN_RULES = 100
CLOUDFLARE_RULE_LENGTH = 1000


def obstacle_to(rule: ImportedRule, host: Host, earlier: int) -> str | None:
    """Return why the host would drop or never match this rule, or None if it supports the rule.

    `earlier` is the number of such rules that have already been accepted.
    """
    if host == "static":
        return "with `host: static` there are no wildcards, rewrites or conditions"
    if host == "netlify":
        return None
    status = rule.status.removesuffix("!")
    lacks = {
        "rule for another domain": not rule.source.startswith("/"),
        "query or condition": bool(rule.query or rule.conditions),
        "second wildcard": rule.source.count("*") > 1,
        f"status {status}": status not in ("200", "301", "302", "303", "307", "308"),
        "rewrite to another site": status == "200" and not rule.target.startswith("/"),
        "http:// target": rule.target.startswith("http://"),
        "rule this long": len(rule.source) + len(rule.target) > CLOUDFLARE_RULE_LENGTH - 5,
        f"more than {CLOUDFLARE_PATTERN_RULES} such rules": earlier >= CLOUDFLARE_PATTERN_RULES,
    }
    return next((f"Cloudflare Pages takes no {what}" for what, applies in lacks.items() if applies), None)
