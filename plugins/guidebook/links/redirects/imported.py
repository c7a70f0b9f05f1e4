"""The rules of sources' `_redirects` files."""

import re
from urllib.parse import unquote

from guidebook.catalog.model import Catalog, address_key
from guidebook.formats.model import ImportedRule
from guidebook.links.redirects.host_rules import obstacle_to
from guidebook.links.redirects.table import RedirectTable, Rule, split_target
from guidebook.sources.tree import is_below, join

PLACEHOLDER = re.compile(r"\*|:[A-Za-z]")


def add_imported(table: RedirectTable) -> list[ImportedRule]:
    """Returns the rules that only a host can apply, such as wildcards and rewrites, if this one can."""
    rules, host = _newest_rules(table.catalog), table.project.options.host
    for rule in filter(_is_plain, rules):
        table.add(_as_rule(rule))
    usable: list[ImportedRule] = []
    for rule in (rule for rule in rules if not _is_plain(rule) and _is_sound(table, rule)):
        if obstacle := obstacle_to(rule, host, len(usable)):
            hint = "" if _has_target(table, rule) else f"; nor is {rule.target} published"
            table.refuse(_as_rule(rule), f"is left out: {obstacle}", hint, "redirect-unusable")
        else:
            usable.append(rule)
    for rule in (rule for rule in rules if not _has_target(table, rule)):
        hint = "; set `static: true` on a `trusted` source, or put the file into `docs_dir`"
        table.refuse(
            _as_rule(rule), f"needs {rule.target}, which is not published", hint, "redirect-unusable"
        )
    return usable


def _has_target(table: RedirectTable, rule: ImportedRule) -> bool:
    """A redirect may lead to a part that is built elsewhere. A rewrite has to find its file here."""
    path, sources = _as_rule(rule).target or "", table.catalog.sources[table.catalog.versions[0]]
    if "://" in path or table.is_published(path) or path.endswith("/404.html"):
        return True
    if rule.status.startswith("3"):
        files = ((each.tree, join(folder, path)) for each in sources for folder in each.links.static)
        return path in table or not any(tree.is_file(file) for tree, file in files)
    if placeholder := PLACEHOLDER.search(path):
        folder = join(path[: placeholder.start()].rpartition("/")[0])
        return sources[0].tree.is_folder(folder) or any(
            is_below(key, folder) for key in (*table.catalog.by_address, *table.catalog.static)
        )
    return False


def _newest_rules(catalog: Catalog) -> list[ImportedRule]:
    by_source: dict[str, list[ImportedRule]] = {}
    for sources in reversed(catalog.sources.values()):
        by_source |= {source.name: source.redirects for source in sources if source.redirects}
    return [rule for source in sorted(by_source) for rule in by_source[source]]


def _is_conditional(rule: ImportedRule) -> bool:
    return bool(rule.query or rule.conditions) or not rule.source.startswith("/")


def _is_plain(rule: ImportedRule) -> bool:
    return rule.status.startswith("3") and not _is_conditional(rule) and not PLACEHOLDER.search(rule.source)


def _as_rule(rule: ImportedRule) -> Rule:
    path, suffix = split_target(rule.target)
    target, is_temporary = path if "://" in path else unquote(path), rule.status.startswith(("302", "307"))
    return Rule(unquote(rule.source), target, rule.origin, not is_temporary, suffix, is_imported=True)


def _is_sound(table: RedirectTable, rule: ImportedRule) -> bool:
    if _is_conditional(rule):
        return True
    exact, is_redirect = _as_rule(rule), rule.status.startswith("3")
    matches = re.compile("".join(map(_part_pattern, address_key(exact.source).split("/")))).fullmatch
    # On Netlify a file beats a rule that is not forced. Cloudflare gets no rule for a 404.
    beats_files = rule.status.endswith("!") or (
        table.project.options.host == "cloudflare" and rule.status < "4"
    )
    if beats_files and any(matches(f"/{key}") for key in table.catalog.by_address):
        table.refuse(exact, "would hide pages that are published there")
        return False
    if is_redirect and not PLACEHOLDER.search(rule.target):
        return table.resolve(exact) is not None
    if is_redirect and "*" in rule.source and matches(rule.target):
        table.refuse(exact, "leads in a loop")
        return False
    return True


def _part_pattern(part: str) -> str:
    """A `*` takes all the rest, and never gives any back, so that matching stays quick."""
    if part == "*":
        return "(?>/.*)?"
    return "/" + (
        "[^/]++" if part.startswith(":") else re.escape(part.partition("*")[0]) + ".*+" * ("*" in part)
    )
