"""Edit a page's front matter, keeping its comments, its syntax and the rest of the file."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, MutableMapping
from copy import deepcopy
from io import StringIO
from typing import Any

from guidebook.errors import TextError
from guidebook.reading.front_matter import BLOCK, JSON_BLOCK, split_page
from guidebook.support.text import decode

Edit = Callable[[MutableMapping[str, Any]], None]


def edit_front_matter(content: bytes, edit: Edit) -> bytes:
    """Return the page after `edit` has changed its front matter."""
    page = split_page(content)
    wanted = deepcopy(page.meta)
    edit(wanted)
    if wanted == page.meta or page.error:
        return content
    text = decode(content)
    block = BLOCK.match(text) if page.meta else None
    if block and block["toml"] is not None:
        (start, end), written = block.span("toml"), _edited_toml(block["toml"], edit)
    elif block:
        (start, end), written = block.span("yaml"), _edited_yaml(block["yaml"], edit, wanted)
    elif page.meta and (block := JSON_BLOCK.match(text)):
        (start, end), written = block.span(), f"{json.dumps(wanted, indent=2, ensure_ascii=False)}\n"
    else:
        start, end = 0, len(text) - len(page.body)
        written = f"---\n{_edited_yaml('', edit, wanted)}---\n"
    text = text[:start] + written + text[end:]
    bom = BOM_UTF8 if content.startswith(BOM_UTF8) else b""
    return bom + text.replace("\n", "\r\n" if b"\r\n" in content else "\n").encode()


def _edited_toml(text: str, edit: Edit) -> str:
    import tomlkit

    try:
        document = tomlkit.parse(text)
    except ValueError as error:
        raise TextError(f"its front matter cannot be rewritten ({error})") from None
    edit(document)
    return tomlkit.dumps(document)


def _edited_yaml(text: str, edit: Edit, wanted: dict[str, Any]) -> str:
    """Edit YAML front matter in place. If it is not strict YAML, rewrite it from `wanted`."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    yaml, output = YAML(), StringIO()
    yaml.preserve_quotes, yaml.width = True, 1_000_000
    try:
        document = yaml.load(text)
    except (YAMLError, ValueError):
        document = None
    if isinstance(document, dict):
        edit(document)
    yaml.dump(document if isinstance(document, dict) else wanted, output)
    return output.getvalue() if wanted else ""
