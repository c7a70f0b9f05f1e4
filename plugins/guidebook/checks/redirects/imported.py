"""The rules of sources' `_redirects` files."""

import re
from urllib.parse import unquote

from guidebook.catalog.model import Catalog, address_key
from guidebook.checks.redirects.hops import Hop, Hops, split_target
from guidebook.checks.redirects.host_rules import obstacle_to
from guidebook.formats.model import ImportedRule
from guidebook.sources.tree import is_below, join

PLACEHOLDER = re.compile(r"\*|:[A-Za-z]")


def add_imported(hops: Hops) -> list[ImportedRule]:
    """Returns the rules that only a host can apply, such as wildcards and rewrites, if this one can."""
    rules, host = _newest_rules(hops.catalog), hops.project.options.host
    for rule in filter(_is_plain, rules):
        hops.add(_hop(rule))
    usable: list[ImportedRule] = []
    for rule in (rule for rule in rules if not _is_plain(rule) and _is_sound(hops, rule)):
        if obstacle := obstacle_to(rule, host, len(usable)):
            hint = "" if _has_target(hops, rule) else f"; nor is {rule.target} published"
            hops.refuse(_hop(rule), f"is left out: {obstacle}", hint, "redirect-unusable")
        else:
            usable.append(rule)
    for rule in (rule for rule in rules if not _has_target(hops, rule)):
        hint = "; put the file into `docs_dir`"
        hops.refuse(_hop(rule), f"needs {rule.target}, which is not published", hint, "redirect-unusable")
    return usable


def _has_target(hops: Hops, rule: ImportedRule) -> bool:
    """A redirect may lead to a part that is built elsewhere. A rewrite has to find its file here."""
    path, volumes = _hop(rule).target or "", hops.catalog.volumes[hops.catalog.versions[0]]
    if "://" in path or hops.is_published(path) or path.endswith("/404.html"):
        return True
    if rule.status.startswith("3"):
        files = ((each.tree, join(folder, path)) for each in volumes for folder in each.links.static)
        return path in hops or not any(tree.is_file(file) for tree, file in files)
    if placeholder := PLACEHOLDER.search(path):
        folder = join(path[: placeholder.start()].rpartition("/")[0])
        return volumes[0].tree.is_folder(folder) or any(
            is_below(key, folder) for key in hops.catalog.by_address
        )
    return False


def _newest_rules(catalog: Catalog) -> list[ImportedRule]:
    by_source: dict[str, list[ImportedRule]] = {}
    for volumes in reversed(catalog.volumes.values()):
        by_source |= {volume.tree.source: volume.redirects for volume in volumes if volume.redirects}
    return [rule for source in sorted(by_source) for rule in by_source[source]]


def _is_conditional(rule: ImportedRule) -> bool:
    return bool(rule.query or rule.conditions) or not rule.source.startswith("/")


def _is_plain(rule: ImportedRule) -> bool:
    return rule.status.startswith("3") and not _is_conditional(rule) and not PLACEHOLDER.search(rule.source)


def _hop(rule: ImportedRule) -> Hop:
    path, suffix = split_target(rule.target)
    target, is_temporary = path if "://" in path else unquote(path), rule.status.startswith(("302", "307"))
    return Hop(unquote(rule.source), target, rule.origin, not is_temporary, suffix, is_imported=True)


def _is_sound(hops: Hops, rule: ImportedRule) -> bool:
    if _is_conditional(rule):
        return True
    hop, is_redirect = _hop(rule), rule.status.startswith("3")
    matches = re.compile("".join(map(_part_pattern, address_key(hop.source).split("/")))).fullmatch
    # On Netlify a file beats a rule that is not forced. Cloudflare gets no rule for a 404.
    beats_files = rule.status.endswith("!") or (
        hops.project.options.host == "cloudflare" and rule.status < "4"
    )
    if beats_files and any(matches(f"/{key}") for key in hops.catalog.by_address):
        hops.refuse(hop, "would hide pages that are published there")
        return False
    if is_redirect and not PLACEHOLDER.search(rule.target):
        return hops.resolve(hop) is not None
    if is_redirect and "*" in rule.source and matches(rule.target):
        hops.refuse(hop, "leads in a loop")
        return False
    return True


def _part_pattern(part: str) -> str:
    """A `*` takes all the rest, and never gives any back, so that matching stays quick."""
    if part == "*":
        return "(?>/.*)?"
    return "/" + (
        "[^/]++" if part.startswith(":") else re.escape(part.partition("*")[0]) + ".*+" * ("*" in part)
    )
