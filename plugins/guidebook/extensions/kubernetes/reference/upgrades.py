"""Compare the kinds and charts of two versions, and find the changes that can break an upgrade."""

import json
from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct

from guidebook.catalog.version_changes import Change, PageState
from guidebook.errors import GuidebookError
from guidebook.extensions.kubernetes.reference.contracts import Contract
from guidebook.extensions.kubernetes.reference.schema_changes import (
    Difference,
    differences,
    keyword_difference,
)
from guidebook.extensions.kubernetes.reference.value_changes import (
    chart_differences,
    field_path,
    lineage,
    signature_differences,
)
from guidebook.support.values import grouped

_NEW = ("change_new", "change_new_required", "change_api_added", "change_subchart_added")

# The messages about a field that has no row in the newer version.
_OF_MISSING_ROWS = (
    "change_removed",
    "change_default_removed",
    "change_left_schema",
    "change_left_to_subchart",
)


class _Page(Struct, frozen=True, eq=False):
    state: PageState
    contract: Contract


def reference_changes(old: Mapping[str, PageState], new: Mapping[str, PageState]) -> Iterator[Change]:
    states = [[page for page in side.values() if page.fields is not None] for side in (old, new)]
    # A site manifest written by an earlier release of Guidebook has no `Contract` for its pages. In that
    # case, only the fields' types, defaults and required flags can be compared.
    has_contracts = all(page.contract for side in states for page in side)
    old_pages, new_pages = (
        [_Page(page, _contract(page) if has_contracts else Contract()) for page in side] for side in states
    )
    # Match kinds by name and group, not by page id, since the ids depend on the API versions.
    before, after = (
        grouped(side, lambda page: page.contract.kind or page.state.id) for side in (old_pages, new_pages)
    )
    old_sources, new_sources = ({page.contract.source for page in side} for side in (old_pages, new_pages))
    for name in {*before, *after}:
        was, now = before[name], after[name]
        if has_contracts and _content(was) == _content(now):
            continue
        first = min(now or was, key=lambda page: page.state.id)
        if not now:
            is_unread = has_contracts and first.contract.source not in new_sources
            message = "change_unread_later" if is_unread else "change_removed"
            yield Change("changes_breaking", first.state, message, is_gone=True)
        elif not was:
            is_unread = has_contracts and first.contract.source not in old_sources
            if is_unread or first.contract.has_moved:
                yield Change("changes_breaking", first.state, "change_unread_earlier")
            else:
                yield Change("changes_new", first.state, "change_new")
        elif first.contract.kind:
            yield from _kind_changes(was, now, first)
        else:
            fields = was[0].state.fields or {}, first.state.fields or {}
            if has_contracts:
                found = chart_differences(*fields, was[0].contract, first.contract)
            else:
                yield Change("changes_other", first.state, "change_limits_unknown")
                found = signature_differences(*fields)
            yield from (_change(first, each) for each in found)


def _content(pages: list[_Page]) -> bytes:
    """Return the pages' fields and contracts as JSON, for comparing. In Python, `True` would equal `1`."""
    return msgspec.json.encode([(page.state.fields, page.state.contract) for page in pages])


def _contract(page: PageState) -> Contract:
    try:
        return msgspec.convert(page.contract, Contract)
    except msgspec.ValidationError as error:
        raise GuidebookError(f"the manifest's contract for {page.address} is damaged: {error}") from None


def _kind_changes(old_pages: list[_Page], new_pages: list[_Page], first: _Page) -> Iterator[Change]:
    before, after = (
        {name: page for page in side for name in page.contract.schemas} for side in (old_pages, new_pages)
    )
    old, new = old_pages[0].contract, first.contract
    for keyword, was, now in (("scope", old.scope, new.scope), ("plural", old.plural, new.plural)):
        if was and now and was != now:
            yield _change(first, Difference("", True, "change_keyword", keyword, was, now))
    for name in set(old.short_names) - set(new.short_names):
        yield _change(first, keyword_difference("", "shortNames", name, "", breaks=True))
    for name in set(old.categories) - set(new.categories):
        yield _change(first, keyword_difference("", "categories", name, "", breaks=True))
    if (
        before.keys() & after.keys()
        and old.stored_version
        and new.stored_version not in ("", old.stored_version)
    ):
        stored = keyword_difference("", "storage", old.stored_version, new.stored_version, breaks=False)
        yield _change(first, stored)
    for name in before.keys() - after.keys():
        yield _change(first, Difference("", True, "change_api_removed", name))
    # Removing an API version from a CRD is breaking even if that version was not served. Kubernetes rejects
    # the new CRD while objects are still stored in the removed version.
    for name in set(old.listed_versions) - {*before, *(new.listed_versions or old.listed_versions)}:
        yield _change(first, keyword_difference("", "versions", name, "", breaks=True))
    for name, page in after.items():
        if name not in before:
            yield _change(page, Difference("", False, "change_api_added", name))
        elif name in page.contract.deprecated and name not in before[name].contract.deprecated:
            yield _change(page, Difference("", False, "change_api_deprecated", name))
    pairs = [(name, name) for name in after if name in before]
    if not pairs and before and after:
        # The two releases have no API version in common. Compare an old API version with a new one, to show
        # what users must change when they migrate.
        pairs = [(next(iter(before)), next(iter(after)))]
    for page, own in grouped(pairs, lambda pair: after[pair[1]]).items():
        found = {
            name: set(_schema_differences(before[old_name], old_name, page, name)) for old_name, name in own
        }
        common = set.intersection(*found.values())
        yield from (_change(page, each) for each in common)
        yield from (_change(page, each, name) for name in found for each in found[name] - common)


def _schema_differences(old: _Page, old_name: str, new: _Page, name: str) -> Iterator[Difference]:
    """Yield the differences between two API versions of a kind.

    Harmless differences inside an embedded Kubernetes type are reported as one change of that type.
    """
    for key in ("status", "scale"):
        given = old.contract.subresources.get(old_name, {}), new.contract.subresources.get(name, {})
        was, now = ("" if each.get(key) is None else json.dumps(each[key], sort_keys=True) for each in given)
        if was != now:
            # Even adding the `status` subresource is breaking: Kubernetes then ignores a manifest's `status`.
            yield keyword_difference("", f"subresources.{key}", was, now, breaks=key == "status" or bool(was))
    selectable = new.contract.selectable_fields.get(name, ())
    for field in set(old.contract.selectable_fields.get(old_name, ())) - set(selectable):
        yield keyword_difference("", "selectableFields", field, "", breaks=True)
    for each in differences(old.contract.schemas[old_name], new.contract.schemas[name], is_crd=True):
        around = list(lineage(field_path(each.path)))[1:]
        embedded = next((path for path in around if path in new.contract.embedded), None)
        # Kubernetes' own types treat an empty string as unset, so a default of "" changes nothing.
        is_harmless = not each.breaks or (
            each.message == "change_default" and {each.was, each.now} == {"", '""'}
        )
        yield Difference(embedded, False, "change_embedded") if embedded and is_harmless else each


def _change(page: _Page, found: Difference, api_version: str = "") -> Change:
    path, fields = field_path(found.path), page.state.fields or {}
    return Change(
        "changes_breaking" if found.breaks else "changes_new" if found.message in _NEW else "changes_other",
        page.state,
        found.message,
        # A kind's page lists the fields of a list's items without `[]`. A chart's page does not list them.
        field=(f"{path}[]" if found.path.endswith("[]") else path) if page.contract.kind else found.path,
        anchor=next((each for each in lineage(path) if each in fields), ""),
        variant=api_version,
        name=found.name,
        was=found.was,
        now=found.now,
        is_gone=found.message in _OF_MISSING_ROWS,
    )
