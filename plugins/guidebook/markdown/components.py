"""What JSX tags become: HTML, Material's tabs, imported partials, or a finding."""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct
from msgspec.structs import replace

from guidebook import limits
from guidebook.errors import LimitError
from guidebook.formats.docusaurus.documents import include_name
from guidebook.formats.reading import is_markdown, mapping, sequence
from guidebook.markdown.draft import Draft
from guidebook.markdown.jsx import Tag
from guidebook.markdown.rules import line_of

RenderFile = Callable[[Draft, str, dict[str, Any]], str]


class _TabSet(Struct):
    number: int
    tag: Tag
    # The stand-in for its labels, which are known only when it closes.
    held: str
    items: list[Tag] = []


def components(md: MarkdownIt, render_file: RenderFile) -> None:
    def rule(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        return _render(tokens[index], env, render_file)

    md.add_render_rule("component", rule)
    md.add_render_rule("flow_end", lambda *_: "\n")


def _render(token: Token, env: dict[str, Any], render_file: RenderFile) -> str:
    draft: Draft = env["draft"]
    tag: Tag = token.meta["tag"]
    line, imported = line_of(token), env["names"].get(tag.name)
    is_partial = isinstance(imported, str) and is_markdown(imported)
    if not tag.name:
        return ""
    if tag.name[0].isupper() and not is_partial and tag.name not in ("Tabs", "TabItem", "Details"):
        return _unknown(token, env)
    for name in tag.computed:
        message = f"<{tag.name}> loses {name}, whose value is computed"
        draft.report("unsupported-syntax", message, line, subject=f"{tag.name} {name}")
    if is_partial:
        return _partial(draft, tag, imported, line, render_file) if tag.opens else ""
    if tag.name in ("Tabs", "TabItem"):
        return _tabs(draft, tag, env.setdefault("tab_sets", []))
    return replace(tag, name="details").html() if tag.name == "Details" else token.content


def _unknown(token: Token, env: dict[str, Any]) -> str:
    draft, tag = env["draft"], token.meta["tag"]
    if "closed" not in env:
        env["closed"] = set(re.findall(r"</([A-Z][\w.-]*)", "\n".join(draft.lines)))
    # A tag that nothing closes or imports is prose, as in "on <NODE>".
    if not tag.closes and tag.name not in env["closed"] and tag.name not in env["names"]:
        return escape(token.meta["written"])
    if tag.opens:
        draft.report(
            "unsupported-syntax",
            f"the component <{tag.name}> is left out; its inner text stays",
            line_of(token),
            subject=tag.name,
        )
    return ""


def _partial(draft: Draft, tag: Tag, specifier: str, line: int, render_file: RenderFile) -> str:
    name = include_name(draft.include, specifier)
    if name not in draft.includes:
        draft.report(
            "broken-link", f'the imported file "{specifier}" does not exist', line, subject=specifier
        )
        return ""
    draft.included += 1
    draft.included_characters += len(draft.includes[name])
    if (
        name == draft.include
        or draft.included > limits.PAGE_INCLUDES
        or draft.included_characters > limits.PAGE_BYTES
    ):
        raise LimitError(
            f"its partials import each other, or pass {limits.PAGE_INCLUDES} uses or one page's size"
        )
    outer = draft.include, draft.lines
    draft.include, draft.lines = name, draft.includes[name].split("\n")
    html = render_file(draft, draft.includes[name], {"props": tag.attributes})
    draft.include, draft.lines = outer
    return html


def _tabs(draft: Draft, tag: Tag, open_sets: list[_TabSet]) -> str:
    html = ""
    if tag.name == "Tabs" and tag.opens:
        draft.tab_sets += 1
        open_sets.append(_TabSet(draft.tab_sets, tag, draft.hold("")))
        html = (
            f'<div {draft.classes("tabbed-set tabbed-alternate")} data-tabs="{draft.seal} {draft.tab_sets}">'
        )
        html += f"{open_sets[-1].held}<div {draft.classes('tabbed-content')}>"
    if not open_sets:
        return ""
    if tag.name == "TabItem" and tag.opens:
        open_sets[-1].items.append(tag)
        html = f"<div {draft.classes('tabbed-block')}>"
    if tag.name == "Tabs" and tag.closes:
        tabs = open_sets.pop()
        draft.fill(tabs.held, _controls(tabs))
        html += "</div>"
    return html + ("</div>" if tag.closes else "")


def _controls(tabs: _TabSet) -> str:
    listed = {
        str(mapping(each).get("value")): mapping(each).get("label")
        for each in sequence(tabs.tag.attributes.get("values"))
    }
    default = tabs.tag.attributes.get("defaultValue", "")
    items = [item.attributes for item in tabs.items]
    chosen = next(
        (item for item in items if item.get("default") or item.get("value") == default), items and items[0]
    )
    inputs = labels = ""
    for position, item in enumerate(items, 1):
        name, value = f"__tabbed_{tabs.number}", str(item.get("value", position))
        inputs += (
            f'<input id="{name}_{position}" name="{name}" type="radio"{" checked" if item is chosen else ""}>'
        )
        label = str(item.get("label") or listed.get(value) or value)
        labels += f'<label for="{name}_{position}">{escape(label)}</label>'
    return f'{inputs}<div class="tabbed-labels">{labels}</div>'
