"""Turn the description of a kind or chart (a `Reference`) into a generated HTML page (a `Guide`)."""

from msgspec.structs import replace

from guidebook.compose.summaries import shortened
from guidebook.extensions.kubernetes.reference.layout import reference_html
from guidebook.extensions.kubernetes.reference.model import Reference
from guidebook.reading.generated import generated_guide
from guidebook.reading.model import Guide


def guide_of(reference: Reference, path: str, language: str) -> Guide:
    guide = generated_guide(reference.id, reference.name, reference_html(reference), path, language)
    # Hide the table of contents, since the tree of fields serves that purpose.
    return replace(guide, reference=reference, meta={"description": _summary(reference), "hide": ["toc"]})


def _summary(reference: Reference) -> str:
    """Return a short description of a kind or a chart, for its card.

    Without a description, return only names and versions, which need no translation.
    """
    if own := " ".join(reference.description.strip().partition("\n\n")[0].split()):
        return shortened(own)
    if reference.api_versions:
        return f"{reference.api_versions[0]} · {reference.scope}"
    return f"{reference.name} {dict(reference.facts).get('version', '')}".strip()
