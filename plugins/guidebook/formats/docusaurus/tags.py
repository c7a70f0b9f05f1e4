"""Render the JSX tags that are not components: HTML, imported partials, or prose."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from guidebook import limits
from guidebook.errors import LimitError
from guidebook.formats.docusaurus.documents import include_name
from guidebook.formats.docusaurus.jsx import Tag
from guidebook.reading.markdown.context import RenderContext
from guidebook.reading.markdown.rules import line_of
from guidebook.support.file_names import is_markdown

RenderFile = Callable[[RenderContext, str, dict[str, Any]], str]


def tags(md: MarkdownIt, render_file: RenderFile) -> None:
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
    if tag.name[0].isupper() and not is_partial:
        return escape(token.meta["written"])
    for name in tag.computed:
        message = f"<{tag.name}> loses {name}, whose value is computed"
        context.report(
            "unsupported-syntax", message, line, "; write a plain value", subject=f"{tag.name} {name}"
        )
    if is_partial:
        return _partial(context, tag, imported, line, render_file) if tag.opens else ""
    return token.content


def _partial(context: RenderContext, tag: Tag, specifier: str, line: int, render_file: RenderFile) -> str:
    name = include_name(context.include, specifier)
    if name not in context.includes:
        reason = context.withheld_includes.get(name)
        fault = f"is not published: {reason}" if reason else "does not exist"
        context.report("broken-link", f'the imported file "{specifier}" {fault}', line, subject=specifier)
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
