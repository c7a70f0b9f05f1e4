"""Turn subjects into guides, whose text is HTML."""

from collections.abc import Iterable

from msgspec.structs import replace

from guidebook.formats.model import Guide, SourceVersion
from guidebook.formats.reference.model import Subject
from guidebook.render.markdown.context import Syntax
from guidebook.support.templating import render_template
from guidebook.support.text import digest

SYNTAX = Syntax(to_html=lambda context, text: text, keeps_classes=True)


def generated_guide(page_id: str, title: str, body: str, path: str, language: str) -> Guide:
    return Guide(
        id=page_id,
        slug=page_id,
        language=language,
        path=path,
        body=body,
        body_digest=digest(body),
        wording_digest=digest(body),
        is_whole_file=False,
        default_title=title,
    )


def guide_of(subject: Subject, path: str, language: str) -> Guide:
    # With its braces escaped, no description looks like a directive.
    body = render_template("guidebook/reference.html", subject=subject).replace("{", "&#123;")
    return replace(generated_guide(subject.id, subject.name, body, path, language), subject=subject)


def with_history(versions: dict[str, SourceVersion]) -> dict[str, SourceVersion]:
    """Mark each field with the releases that added it and last changed it.

    `versions` has the newest first. The oldest gets no marks, as there is nothing to compare it with.
    """
    if not any(guide.subject for source in versions.values() for guide in source.guides):
        return versions
    result, earlier = {}, None
    for name, source in reversed(versions.items()):
        guides = list(_dated_guides(source.guides, earlier, name))
        earlier = {guide.id: guide.subject for guide in guides if guide.subject}
        result[name] = source.changed(guides=guides)
    return dict(reversed(result.items()))


def _dated_guides(guides: list[Guide], earlier: dict[str, Subject] | None, version: str) -> Iterable[Guide]:
    for guide in guides:
        if guide.subject and earlier is not None:
            yield guide_of(_dated(guide.subject, earlier.get(guide.id), version), guide.path, guide.language)
        else:
            yield guide


def _dated(subject: Subject, earlier: Subject | None, version: str) -> Subject:
    if not earlier:
        return replace(subject, since=version)
    before = {field.path: field for field in earlier.fields}
    fields = (
        replace(field, since=old.since, changed=old.changed if old.signature == field.signature else version)
        if (old := before.get(field.path))
        else replace(field, since=version)
        for field in subject.fields
    )
    return replace(subject, since=earlier.since, fields=tuple(fields))
