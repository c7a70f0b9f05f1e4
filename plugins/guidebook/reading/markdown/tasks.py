"""Task lists in Material's markup."""

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token


def task_lists(md: MarkdownIt) -> None:
    md.core.ruler.push("task_boxes", _add_boxes)


def _add_boxes(state: StateCore) -> None:
    context = state.env["context"]
    for index, token in enumerate(state.tokens):
        if token.attrs.get("class") == "contains-task-list":
            token.attrSet("class", f"{context.signature} task-list")
        elif token.type == "list_item_open" and "checked" in token.meta:
            token.attrSet("class", f"{context.signature} task-list-item")
            checked = " checked" if token.meta.pop("checked") else ""
            box = f'<input type="checkbox" disabled{checked}><span class="task-list-indicator"></span>'
            held = context.hold(f'<label class="task-list-control">{box}</label> ', tag="span")
            for inline in state.tokens[index + 2 : index + 3]:
                inline.children = [Token("html_inline", "", 0, content=held), *(inline.children or [])]
