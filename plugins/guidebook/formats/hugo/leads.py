"""Find a page's lead: front matter, such as `description`, that Hugo prints below the title."""

import posixpath
import re
from typing import Any

from guidebook.formats.hugo.config import Site
from guidebook.formats.hugo.layouts import layout_folders
from guidebook.sources.tree import Tree, join
from guidebook.support.values import mapping, text_of

_ACTION = re.compile(r"\{\{-?\s*+((?:[^{}]|\{(?!\{)|\}(?!\}))*+)\}\}")
_NOT_SHOWN = re.compile(r"(?is)<(head|script)\b.*?(?:</\1>|\Z)|<meta\b[^>]*+|<!--.*?(?:-->|\Z)")
_CALL = re.compile(r'(?:partial(?:Cached)? +"([\w./-]+)" +[.$](?![\w.])|\.Render +"([\w./-]+)")')
_LEAD = re.compile(r"(?<![\w)])\.(?:Params\.)?((?i:description|lead|subtitle))\b")
_CONTENT = re.compile(r"(?<![\w)])\.Content\b")
_AS_MARKDOWN = re.compile("markdownify|RenderString|safeHTML")
# A simplified version of the Docsy theme's page layout. Docsy is usually installed as a Hugo module, so the
# real layout is not in the repository.
_DOCSY = "{{ .Params.description | markdownify }}{{ .Content }}"
_DEEPEST_CALL, _MOST_ACTIONS = 3, 2000


class Leads:
    def __init__(self, tree: Tree, site: Site) -> None:
        self._tree = tree
        self._folders = layout_folders(tree, site)
        self._has_docsy = site.has_docsy
        self._keys: dict[tuple[str, str, bool], dict[str, bool]] = {}

    def of(self, name: str, meta: dict[str, Any]) -> str:
        """Return a page's lead as Markdown. `name` is its name in the content folder."""
        values = meta | mapping(meta.get("params"))
        if name == "_index" or not any(map(values.get, ("description", "lead", "subtitle"))):
            return ""
        section = text_of(meta.get("type")) or posixpath.dirname(name).partition("/")[0]
        kind = section, text_of(meta.get("layout")) or "", name.endswith("/_index")
        if kind not in self._keys:
            self._keys[kind] = self._printed_keys(*kind)
        texts = (
            text if is_markdown else re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
            for key, is_markdown in self._keys[kind].items()
            if isinstance(text := values.get(key), str)
        )
        return "\n\n".join(dict.fromkeys(filter(None, map(str.strip, texts))))

    def _printed_keys(self, section: str, layout: str, is_section: bool) -> dict[str, bool]:
        """Return the front matter keys that a layout prints above the content.

        Each key maps to whether its value is rendered as Markdown.
        """
        names = (layout, *(("section", "list") if is_section else ("page", "single")), "all")
        places = (section, "_default", "")
        # Docsy has layouts for `docs` and `blog`, which Hugo prefers to the site's `_default` layouts. For
        # those sections, look only for a layout of the site that is specific to the section.
        is_themed = self._has_docsy and section in ("docs", "blog")
        files = [join(place, f"{name}.html") for place in places[: 1 if is_themed else 3] for name in names]
        template = self._template(files) or (_DOCSY if is_themed else "")
        keys: dict[str, bool] = {}
        blocks: list[tuple[str, str]] = []
        for action in self._actions(template, places):
            word = re.split(r"\W", action, maxsplit=1)[0]
            key = found[1].lower() if (found := _LEAD.search(action)) else ""
            if word in ("range", "with", "if", "define", "block"):
                blocks.append((word, key))
            elif word == "end":
                del blocks[-1:]
            # Skip actions that print nothing, and those inside `range`, which print other pages' values.
            elif word == "else" or ":=" in action or any(each == "range" for each, _ in blocks):
                continue
            elif _CONTENT.search(action):
                return keys
            else:
                if re.search(r"(?<!\S)\.(?![\w.])", action):
                    key = key or next((name for each, name in blocks[::-1] if each == "with"), "")
                keys |= {key: bool(_AS_MARKDOWN.search(action))} if key else {}
        # The site's layout may call `.Render` on Docsy's content template, which prints the description.
        return {"description": True} if is_themed and ".Render" in template and not keys else keys

    def _actions(self, template: str, places: tuple[str, ...], depth: int = 0) -> list[str]:
        """Return a template's `{{ ... }}` actions, including those of the partials and views it calls."""
        actions = []
        for action in _ACTION.findall(_NOT_SHOWN.sub("", template)):
            call = _CALL.match(action)
            if call and depth < _DEEPEST_CALL:
                name = f"{(call[1] or call[2]).removesuffix('.html')}.html"
                homes = ("partials", "_partials") if call[1] else places
                actions += self._actions(
                    self._template([join(each, name) for each in homes]), places, depth + 1
                )
            actions.append("" if call or action.startswith("/*") else action)
            # Stop early, since templates that call each other repeatedly would make the list grow
            # exponentially.
            if len(actions) > _MOST_ACTIONS:
                break
        return actions

    def _template(self, names: list[str]) -> str:
        paths = (join(folder, name) for name in names if ".." not in name for folder in self._folders)
        return self._tree.text(self._tree.first_file(paths))
