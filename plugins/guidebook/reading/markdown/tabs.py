"""Convert the tabs that components write into Material's markup."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from guidebook.reading.markdown.context import RenderContext
from guidebook.support.templating import render_template


def finish_tabs(context: RenderContext, tree: LexborHTMLParser) -> None:
    """Convert components' tabs to Material's markup.

    Call this after sanitising the HTML, because the sanitiser would remove the tabs' `<input>` elements.
    """
    sets = tree.css("div.gb-tabs")
    last_grouped = next((each for each in reversed(sets) if each.attrs.get("title")), None)
    # Go in reverse, so that nested tab sets are converted first. Replacing a set destroys the nodes inside
    # it.
    for number, node in reversed(list(enumerate(sets, 1))):
        tabs = node.css("div.gb-tab")
        chosen = next((index for index, tab in enumerate(tabs) if "open" in tab.attrs), 0)
        controls = render_template(
            "guidebook/tabs.html",
            name=f"__tabbed_{context.signature[-4:]}_{number}"
            if context.additions.markdown_extensions
            else f"__tabbed_{number}",
            group=node.attrs.get("title"),
            tabs=[{"label": tab.attrs.get("title"), "value": tab.attrs.get("value")} for tab in tabs],
            chosen=chosen,
            with_script=node is last_grouped,
        )
        blocks = "".join(f'<div class="tabbed-block">{tab.inner_html}</div>' for tab in tabs)
        for tab in tabs:
            tab.decompose()
        content = f'{context.hold(controls.strip())}<div class="tabbed-content">{blocks}</div>'
        tabbed = f'<div class="tabbed-set tabbed-alternate" data-tabs="{number}">{content}</div>'
        # Keep any text that was between the tabs, and put it above them.
        node.replace_with(_element(f"<div>{(node.inner_html or '').strip()}{tabbed if tabs else ''}</div>"))


def _element(html: str) -> LexborNode:
    return LexborHTMLParser(html).css("div")[0]
