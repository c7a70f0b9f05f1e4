"""Render a reference page: details such as the API group or chart version, and the fields as a tree."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape

from markupsafe import Markup

from guidebook.extensions.kubernetes.reference.descriptions import paragraphs_of
from guidebook.extensions.kubernetes.reference.model import Field, Reference
from guidebook.extensions.kubernetes.reference.schemas import rules_of
from guidebook.reading.generated import label
from guidebook.support.languages import built_in_words
from guidebook.support.templating import render_template

_TYPE_WORDS = re.compile(r"\b(list of|map of|or|any)\b")


def reference_html(reference: Reference) -> str:
    return render_template(
        "guidebook/reference.html",
        reference=reference,
        rules=reference.rules or tuple(rules_of(reference.schema)),
        tree=Markup("".join(_tree(reference.fields, reference.after_gaps))),
        word=_word,
        paragraphs=paragraphs_of,
    )


def _tree(fields: Sequence[Field], after_gaps: tuple[str, ...]) -> Iterator[str]:
    """Yield the fields as nested HTML, with the top level expanded. A parent must precede its children."""
    branches: list[str] = []
    for field, following in zip(fields, [*(each.path for each in fields[1:]), ""], strict=False):
        yield '<div class="gb-node">'
        yield _row(field, branches[-1] if branches else "", len(branches), after_gaps)
        if following.startswith(f"{field.path}."):
            summary = f'<summary aria-label="{escape(field.path)}"></summary>'
            yield f"<details{'' if branches else ' open'}>{summary}"
            branches.append(f"{field.path}.")
            continue
        yield "</div>\n"
        while branches and not following.startswith(branches[-1]):
            branches.pop()
            yield "</details></div>\n"


# Cached, because most fields are the same in every version.
@lru_cache(maxsize=8192)
def _row(field: Field, prefix: str, depth: int, after_gaps: tuple[str, ...]) -> str:
    parts = enumerate(_TYPE_WORDS.split(field.type))
    return render_template(
        "guidebook/reference-field.html",
        field=field,
        prefix=prefix,
        after_gaps=after_gaps,
        level=min(depth + 2, 6),
        type=Markup().join(_word(part.replace(" ", "_")) if place % 2 else part for place, part in parts),
        word=_word,
        paragraphs=paragraphs_of,
    )


@lru_cache(maxsize=512)
def _word(names: str, version: str = "") -> Markup:
    """Return the translatable label for each space-separated name. An unknown name is shown unchanged."""
    known = built_in_words("en")
    return Markup(" ").join(
        label(key, version) if (key := f"reference_{name}") in known else name for name in names.split()
    )
