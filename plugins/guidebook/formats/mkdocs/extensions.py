"""Choose which of the site's Python-Markdown extensions are applied to upstream pages.

Untrusted pages get only those known to be safe, because others could let a page read any file on the build
machine, or run the code in a fence. Extensions are identified by the module of their class, since mkdocs.yml
can name one in several ways.
"""

from collections.abc import Iterable
from typing import Any

from markdown import Extension

# Extensions that only turn text into markup.
_MARKDOWN = """
    abbr admonition attr_list codehilite def_list extra fenced_code footnotes legacy_attrs legacy_em
    md_in_html meta nl2br sane_lists smarty tables toc wikilinks
"""
_PYMDOWNX = """
    arithmatex betterem blocks.admonition blocks.caption blocks.definition blocks.details blocks.html
    blocks.tab bracketspan caret critic details emoji escapeall extra fancylists highlight inlinehilite keys
    magiclink mark progressbar quotes saneheaders smartsymbols striphtml superfences tabbed tasklist tilde
"""
SAFE_MODULES = frozenset(
    [
        *(f"markdown.extensions.{name}" for name in _MARKDOWN.split()),
        *(f"pymdownx.{name}" for name in _PYMDOWNX.split()),
        *("mdx_truly_sane_lists.mdx_truly_sane_lists", "mdx_math", "markdown_callouts.callouts"),
        "markdown_callouts.github_callouts",
    ]
)
# Extensions that insert files. They would read from the site's folder instead of the source's repository, so
# they are not applied even to trusted sources.
_INCLUDING_MODULES = (
    "pymdownx.snippets",
    "pymdownx.b64",
    "markdown_include.include",
    "mdx_include.mdx_include",
)
# These options pass code from a page to a formatter function. For an untrusted page, the function must come
# from one of `_SAFE_FORMATTERS`, which display the code and never run it.
_FORMATTER_OPTIONS = ("custom_fences", "custom_inline")
_SAFE_FORMATTERS = ("pymdownx.superfences", "pymdownx.arithmatex", "pymdownx.inlinehilite", "mermaid2.fence")


def for_upstream(extensions: Iterable[Extension], trusted: bool) -> tuple[list[Extension], list[str]]:
    """Return the allowed extensions, and the names of those that are left out."""
    allowed, left_out = [], []
    for extension in extensions:
        module = type(extension).__module__
        if module in _INCLUDING_MODULES or not (trusted or module in SAFE_MODULES):
            # Do not report snippets as left out, since Guidebook expands them itself from the source's files.
            left_out += [module] if module != "pymdownx.snippets" else []
            continue
        allowed.append(extension)
        left_out += [] if trusted else _drop_unknown_formatters(extension)
    return allowed, left_out


def _drop_unknown_formatters(extension: Extension) -> list[str]:
    dropped: list[str] = []
    # Check nested settings too. `extra` and `pymdownx.extra` bundle other extensions, and keep the options of
    # each in a nested dict.
    config: dict[str, Any] = dict(extension.config)
    for name, settings in config.items():
        if isinstance(settings, dict):
            formatters = settings.keys() & _FORMATTER_OPTIONS
            config[name] = settings | {
                each: _known_formatters(settings[each], dropped) for each in formatters
            }
        elif name in _FORMATTER_OPTIONS:
            config[name] = [_known_formatters(settings[0], dropped), *settings[1:]]
    extension.config = config
    return dropped


def _known_formatters(entries: list[dict[str, object]], dropped: list[str]) -> list[dict[str, object]]:
    kept = []
    for entry in entries:
        functions = (getattr(each, "func", each) for each in entry.values() if callable(each))
        if all(function.__module__ in _SAFE_FORMATTERS for function in functions):
            kept.append(entry)
        else:
            dropped.append(f'the formatter of "{entry.get("name")}" code')
    return kept
