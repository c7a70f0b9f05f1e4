"""The rules of sources' `_redirects` files."""

from collections.abc import Callable
from urllib.parse import unquote

from guidebook.catalog.addresses import fill
from guidebook.catalog.imported_rules import PLACEHOLDER, matcher
from guidebook.catalog.model import Catalog, GuidePage, guide_pages
from guidebook.config.project import Project
from guidebook.errors import GuidebookError
from guidebook.links.redirects.host_rules import obstacle_to
from guidebook.links.redirects.table import RedirectTable, Rule, split_target
from guidebook.reading.model import ImportedRule, SourceVersion
from guidebook.reading.redirects_file import PASSWORD
from guidebook.sources.tree import is_below, join


def add_imported(table: RedirectTable) -> list[ImportedRule]:
    """Add the plain redirects to the table, and return the rules that only the host can apply."""
    host, base = table.project.options.host, table.project.base_path
    rules = [rule for source, rule in table.catalog.rules if _is_allowed(table, source, rule)]
    for_host: list[ImportedRule] = []
    # The patterns accepted so far. Hosts apply the first rule that matches, so a plain redirect that one of
    # these patterns matches goes into `for_host` too, which keeps the order of the rules.
    earlier: list[Callable[[str], bool]] = []
    for rule in rules:
        if _is_plain(rule) and not any(matches(unquote(rule.source)) for matches in earlier):
            table.add(_as_rule(rule))
        elif not _is_sound(table, rule):
            continue
        elif obstacle := obstacle_to(rule, host, len(for_host)):
            hint = "" if _has_target(table, rule) else f"; nor is {rule.target} published"
            table.refuse(_as_rule(rule), f"is left out: {obstacle}", hint, "redirect-unusable")
        else:
            for_host.append(rule)
            earlier += [matcher(rule, base)] if rule.source.startswith("/") else []
    for rule in (rule for rule in rules if not _has_target(table, rule)):
        hint = "; set `static: true` on a `trusted` source, or put the file into `docs_dir`"
        table.refuse(
            _as_rule(rule), f"needs {rule.target}, which is not published", hint, "redirect-unusable"
        )
    return for_host


def _is_allowed(table: RedirectTable, source: SourceVersion, rule: ImportedRule) -> bool:
    """Whether to keep a source's rule. Raise an error if dropping an access rule would expose a page."""
    obstacle = None if source.options.trusted else table.scope_of(source.name).obstacle_to(rule)
    if obstacle:
        obstacle += ", and the source is not `trusted`"
    if rule.guards_access:
        if table.project.options.host != "netlify":
            obstacle = "only Netlify applies it, so set `host: netlify`"
        elif rule.conditions == PASSWORD and not (source.is_own or _publishes_headers(table.catalog, source)):
            obstacle = "its `_headers` is published only with `static` and `trusted`"
        _require_guarded(rule, obstacle, table.catalog, table.project)
    if obstacle:
        table.refuse(_as_rule(rule), f"is left out: {obstacle}", code="redirect-unusable")
    return not obstacle and rule.conditions != PASSWORD


def _publishes_headers(catalog: Catalog, source: SourceVersion) -> bool:
    return any(file.tree.source == source.name for file in catalog.headers)


def _has_target(table: RedirectTable, rule: ImportedRule) -> bool:
    """Whether the rule's target exists, as far as can be told.

    A redirect may lead to a part of the site that is built elsewhere, but a rewrite may not.
    """
    path, sources = _as_rule(rule).target or "", table.catalog.sources[table.catalog.versions[0]]
    is_outside = "://" in path or rule.is_from_domain_root
    if not path or is_outside or table.is_published(path) or path.endswith("/404.html"):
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


def _is_conditional(rule: ImportedRule) -> bool:
    """Whether matching the rule needs more than a path on this site, such as a query, a role or a domain."""
    is_outside = rule.is_from_domain_root or not rule.source.startswith("/")
    return bool(rule.query or rule.conditions) or is_outside or rule.guards_access


def _is_plain(rule: ImportedRule) -> bool:
    return rule.status.startswith("3") and not _is_conditional(rule) and not PLACEHOLDER.search(rule.source)


def _as_rule(rule: ImportedRule) -> Rule:
    path, suffix = split_target(rule.target)
    target = path if "://" in path else unquote(path)
    is_temporary = rule.status.startswith(("302", "303", "307"))
    return Rule(unquote(rule.source), target, rule.origin, not is_temporary, suffix, rule.status)


def _is_sound(table: RedirectTable, rule: ImportedRule) -> bool:
    if _is_conditional(rule):
        return True
    exact, is_redirect = _as_rule(rule), rule.status.startswith("3")
    matches = matcher(rule, "")
    # Work out whether the rule would win over a published file at the same address. On Netlify, it wins only
    # if it is forced with `!`. On Cloudflare, it always wins, except that 404 rules are not written for that
    # host.
    beats_files = rule.status.endswith("!") or (
        table.project.options.host == "cloudflare" and rule.status < "4"
    )
    if beats_files and any(map(matches, table.catalog.by_address)):
        table.refuse(exact, "would hide pages that are published there")
        return False
    if is_redirect and not PLACEHOLDER.search(rule.target):
        return table.resolve(exact) is not None
    if is_redirect and "*" in rule.source and matches(rule.target):
        table.refuse(exact, "leads in a loop")
        return False
    return True


def _require_guarded(rule: ImportedRule, obstacle: str | None, catalog: Catalog, project: Project) -> None:
    """Raise an error if a page or file that this access rule protects would become public.

    `obstacle` is the reason why the rule cannot be published, if any. Reporting a finding would not be
    enough, since a site can accept a finding and publish anyway.
    """
    matches = matcher(rule, project.base_path)
    for page in guide_pages(catalog.by_address.values()):
        is_own = page.guide.source.name == rule.origin.source
        if is_own and matches(_upstream_address(page, catalog)) and not matches(page.address):
            raise GuidebookError(
                f"{rule.origin}: this access rule guards {page.guide.path}, and would not match it at "
                f"/{page.address}; keep the page's address, or `exclude` it"
            )
    addresses = (*catalog.by_address, *catalog.static, *catalog.own_files)
    if obstacle and (public := next(filter(matches, addresses), None)) is not None:
        raise GuidebookError(
            f"{rule.origin}: this access rule cannot be kept, so /{public} would be public: {obstacle}"
        )


def _upstream_address(page: GuidePage, catalog: Catalog) -> str:
    guide, edition = page.guide, page.edition
    if guide.source.is_own or guide.source.links.route is None:
        return page.address
    language = "" if edition.language == catalog.default.language else edition.language
    version = "" if edition.version == catalog.default.version else catalog.version_name(page)
    slug = fill(guide.source.links.route, "", version) + guide.route.slug
    return join(language, slug if guide.route.address is None else guide.route.address)
