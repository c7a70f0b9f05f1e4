"""Where a text has shortcodes. Hugo reads them before the Markdown, and so in code blocks too."""

import re
from collections.abc import Iterator

from guidebook.formats.marks import Mark
from guidebook.formats.model import Guide

_SHORTCODE = re.compile(
    r"\{\{(?P<open>[<%])(?:/\*(?P<escaped>(?:(?!\{\{).)*?)\*/"
    r"|\s*+(?P<end>/?)\s*+(?P<name>\w[\w/.-]*+)"
    r"""(?P<arguments>(?:"(?:[^"\\\n]|\\.)*+"|`[^`]*+`|[^"`{}])*?))(?P<close>[>%])\}\}""",
    re.S,
)
_ARGUMENT = re.compile(r"""(?:([\w-]++)\s*+=\s*+)?(?:"((?:[^"\\]|\\.)*)"|`([^`]*)`|([^\s"`]+))""")


def marks(text: str, guide: Guide, via: str) -> Iterator[Mark]:
    for found in _SHORTCODE.finditer(text):
        if found["escaped"] is not None:
            shown = f"{{{{{found['open']}{found['escaped']}{found['close']}}}}}"
            yield Mark(*found.span(), "text", text=shown)
            continue
        name, written = found["name"].rstrip("/"), found["arguments"].rstrip()
        is_alone = (found["name"] + written).endswith((" /", '"/', f"{name}/"))
        arguments = {
            key.lower() or position: quoted.replace('\\"', '"') or raw or bare
            for position, (key, quoted, raw, bare) in enumerate(
                _ARGUMENT.findall(written[:-1] if is_alone else written)
            )
        }
        yield Mark(
            *found.span(),
            "close" if found["end"] else "alone" if is_alone else "open",
            name,
            arguments,
            fault="it is a template in the page, which is never run" if name.endswith(".inline") else "",
        )
