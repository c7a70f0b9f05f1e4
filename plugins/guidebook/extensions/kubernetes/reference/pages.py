"""Turn references into guides, whose text is HTML."""

from msgspec.structs import replace

from guidebook.compose.summaries import shortened
from guidebook.extensions.kubernetes.reference.layout import reference_html
from guidebook.extensions.kubernetes.reference.model import Reference
from guidebook.reading.generated import generated_guide
from guidebook.reading.model import Guide, SourceVersion


def guide_of(reference: Reference, path: str, language: str) -> Guide:
    guide = generated_guide(reference.id, reference.name, reference_html(reference), path, language)
    # The tree is the page's table of contents.
    return replace(guide, reference=reference, meta={"description": _summary(reference), "hide": ["toc"]})


def _summary(reference: Reference) -> str:
    """Describe a kind or a chart for its card. One without a description is named, in no language."""
    if own := " ".join(reference.description.strip().partition("\n\n")[0].split()):
        return shortened(own)
    if reference.api_versions:
        return f"{reference.api_versions[0]} · {reference.scope}"
    return f"{reference.name} {dict(reference.facts).get('version', '')}".strip()


def with_history(versions: dict[str, SourceVersion]) -> dict[str, SourceVersion]:
    """Mark each field with the releases that added it and last changed it.

    `versions` has the newest first. The oldest gets no marks, as there is nothing to compare it with.
    """
    if not any(guide.reference for source in versions.values() for guide in source.guides):
        return versions
    result = {}
    earlier: dict[str, Reference] | None = None
    for name, source in reversed(versions.items()):
        guides = [
            guide_of(_dated(each.reference, earlier.get(each.id), name), each.path, each.language)
            if each.reference and earlier is not None
            else each
            for each in source.guides
        ]
        earlier = {guide.id: guide.reference for guide in guides if guide.reference}
        result[name] = source.changed(guides=guides)
    return dict(reversed(result.items()))


def _dated(reference: Reference, earlier: Reference | None, version: str) -> Reference:
    if not earlier:
        return replace(reference, since=version)
    before = {field.path: field for field in earlier.fields}
    fields = (
        replace(field, since=old.since, changed=old.changed if old.signature == field.signature else version)
        if (old := before.get(field.path))
        else replace(field, since=version)
        for field in reference.fields
    )
    return replace(reference, since=earlier.since, fields=tuple(fields))
