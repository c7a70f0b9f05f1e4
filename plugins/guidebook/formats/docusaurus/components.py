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
from guidebook.file_names import is_markdown
from guidebook.formats.docusaurus.documents import include_name
from guidebook.formats.docusaurus.jsx import Tag
from guidebook.markdown.context import RenderContext
from guidebook.markdown.rules import line_of
from guidebook.values import mapping, sequence

RenderFile = Callable[[RenderContext, str, dict[str, Any]], str]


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
    context: RenderContext = env["context"]
    tag: Tag = token.meta["tag"]
    line, imported = line_of(token), env["names"].get(tag.name)
    is_partial = isinstance(imported, str) and is_markdown(imported)
    if not tag.name:
        return ""
    if tag.name[0].isupper() and not is_partial and tag.name not in ("Tabs", "TabItem", "Details"):
        return _unknown(token, env)
    for name in tag.computed:
        message = f"<{tag.name}> loses {name}, whose value is computed"
        context.report("unsupported-syntax", message, line, subject=f"{tag.name} {name}")
    if is_partial:
        return _partial(context, tag, imported, line, render_file) if tag.opens else ""
    if tag.name in ("Tabs", "TabItem"):
        return _tabs(context, tag, env.setdefault("tab_sets", []))
    return replace(tag, name="details").html() if tag.name == "Details" else token.content


def _unknown(token: Token, env: dict[str, Any]) -> str:
    context, tag = env["context"], token.meta["tag"]
    if "closed" not in env:
        env["closed"] = set(re.findall(r"</([A-Z][\w.-]*)", "\n".join(context.lines)))
    # A tag that nothing closes or imports is prose, as in "on <NODE>".
    if not tag.closes and tag.name not in env["closed"] and tag.name not in env["names"]:
        return escape(token.meta["written"])
    if tag.opens:
        context.report(
            "unsupported-syntax",
            f"the component <{tag.name}> is left out; its inner text stays",
            line_of(token),
            subject=tag.name,
        )
    return ""


def _partial(context: RenderContext, tag: Tag, specifier: str, line: int, render_file: RenderFile) -> str:
    name = include_name(context.include, specifier)
    if name not in context.includes:
        context.report(
            "broken-link", f'the imported file "{specifier}" does not exist', line, subject=specifier
        )
        return ""
    context.included += 1
    context.included_characters += len(context.includes[name])
    if (
        name == context.include
        or context.included > limits.PAGE_INCLUDES
        or context.included_characters > limits.PAGE_BYTES
    ):
        raise LimitError(
            f"its partials import each other, or pass {limits.PAGE_INCLUDES} uses or one page's size"
        )
    outer = context.include, context.lines
    context.include, context.lines = name, context.includes[name].split("\n")
    html = render_file(context, context.includes[name], {"props": tag.attributes})
    context.include, context.lines = outer
    return html


def _tabs(context: RenderContext, tag: Tag, open_sets: list[_TabSet]) -> str:
    html = ""
    if tag.name == "Tabs" and tag.opens:
        context.tab_sets += 1
        open_sets.append(_TabSet(context.tab_sets, tag, context.hold("")))
        classes = context.classes("tabbed-set tabbed-alternate")
        html = f'<div {classes} data-tabs="{context.signature} {context.tab_sets}">'
        html += f"{open_sets[-1].held}<div {context.classes('tabbed-content')}>"
    if not open_sets:
        return ""
    if tag.name == "TabItem" and tag.opens:
        open_sets[-1].items.append(tag)
        html = f"<div {context.classes('tabbed-block')}>"
    if tag.name == "Tabs" and tag.closes:
        tabs = open_sets.pop()
        context.fill(tabs.held, _controls(tabs))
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
