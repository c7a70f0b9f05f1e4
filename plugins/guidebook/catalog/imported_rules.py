"""Collect the redirect rules of all sources, keeping their order, and match addresses against them."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from msgspec.structs import replace

from guidebook.catalog.model import address_key
from guidebook.config.project import Project
from guidebook.errors import reading
from guidebook.findings import SITE, Origin
from guidebook.reading.model import ImportedRule, SourceVersion
from guidebook.reading.redirects_file import PASSWORD
from guidebook.sources.tree import is_below
from guidebook.support.data import load_toml
from guidebook.support.text import decode
from guidebook.support.values import mapping, sequence

PLACEHOLDER = re.compile(r"\*|:[A-Za-z]")


def imported_rules(
    versions: dict[str, list[SourceVersion]], project: Project
) -> Iterator[tuple[SourceVersion, ImportedRule]]:
    """Yield each source's redirect rules, taken from the newest version that defines any.

    The site's own rules come first.
    """
    newest: dict[str, SourceVersion] = {}
    for source in (each for sources in versions.values() for each in sources if each.redirects):
        newest.setdefault(source.name, source)
    default_status = "302" if project.options.host == "cloudflare" else "301"
    for source in newest.values():
        for rule in source.redirects:
            rule = replace(rule, status=rule.status or default_status)
            yield source, _within_site(rule, project.base_path, source.links.base_path.rstrip("/"))


def netlify_access_rules(project: Project) -> Iterator[ImportedRule]:
    """Yield the rules in the site's netlify.toml that restrict pages by a role, a status or a password."""
    file = project.config_file.with_name("netlify.toml")
    if not file.is_file():
        return
    with reading(file.name):
        settings = mapping(load_toml(decode(file.read_bytes())))
    paths = [
        rule.get("from")
        for rule in map(mapping, sequence(settings.get("redirects")))
        if "role" in map(str.lower, mapping(rule.get("conditions")))
        or (rule.get("force") and str(rule.get("status")).startswith("4"))
    ]
    paths += (
        rule.get("for")
        for rule in map(mapping, sequence(settings.get("headers")))
        if PASSWORD.lower() in map(str.lower, mapping(rule.get("values")))
    )
    for path in filter(None, paths):
        yield ImportedRule(
            str(path), "", "", Origin(SITE, file.name), is_from_domain_root=True, guards_access=True
        )


def matcher(rule: ImportedRule, base_path: str) -> Callable[[str], bool]:
    matches = _pattern(unquote(re.sub(r"^https?://[^/]*", "", rule.source))).fullmatch
    start = base_path if rule.is_from_domain_root else ""
    return lambda address: bool(matches(f"{start}/{address_key(address)}"))


def _within_site(rule: ImportedRule, base: str, upstream_base: str) -> ImportedRule:
    """Remove the site's base path from a redirect rule. The base is added again when the rule is written.

    If only the rule's source or only its target starts with the base, the rule leads into or out of the site,
    and its paths are left unchanged.
    """
    if not rule.is_from_domain_root:
        return rule
    paths = [each for each in (rule.source, rule.target) if each.startswith("/")]
    for each in filter(None, (base, upstream_base)):
        if paths and all(is_below(path, each) for path in paths):
            source, target = (
                path.removeprefix(each) or (path and "/") for path in (rule.source, rule.target)
            )
            return replace(rule, source=source, target=target, is_from_domain_root=False)
    stays = bool(base) and (base == upstream_base or any(is_below(path, base) for path in paths))
    return replace(rule, is_from_domain_root=stays)


@lru_cache(maxsize=4096)
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile("".join(map(_step_pattern, address_key(source).split("/"))))


def _step_pattern(step: str) -> str:
    """Translate one path segment into a regular expression that does not backtrack."""
    if step == "*":
        return "(?>/.*)?"
    if step.startswith(":"):
        return "/[^/]++"
    return "/" + re.escape(step.partition("*")[0]) + (".*+" if "*" in step else "")
