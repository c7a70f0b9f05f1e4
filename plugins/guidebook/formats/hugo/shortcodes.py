"""Hugo's shortcodes. They are replaced before the Markdown is parsed, and every line keeps its number."""

import re
from html import escape
from urllib.parse import quote

from guidebook.formats.model import BY_NAME
from guidebook.markdown.context import RenderContext

_SHORTCODE = re.compile(
    r"\{\{(?P<open>[<%])(?:/\*(?P<escaped>(?:(?!\{\{).)*?)\*/"
    r"""|\s*+(?P<end>/?)\s*+(?P<name>[\w/.-]++)(?P<arguments>(?:"(?:[^"\\\n]|\\.)*+"|`[^`]*+`|[^"`{}])*?))(?P<close>[>%])\}\}""",
    re.S,
)
_ARGUMENT = re.compile(r"""(?:([\w-]+)=)?(?:"((?:[^"\\]|\\.)*)"|`([^`]*)`|([^\s"`]+))""")


class Shortcodes:
    def __init__(self, context: RenderContext) -> None:
        self._context = context
        self._figures: list[str] = []
        self._line, self._position = 1, 0

    def expand(self, text: str) -> str:
        return _SHORTCODE.sub(self._replace, text)

    def insert_figures(self, html: str) -> str:
        """A figure's HTML goes in after parsing, or it would swallow the Markdown on the next line."""
        if not self._figures:
            return html
        marker = rf"{self._context.signature}figure(\d+)\."
        return re.sub(
            rf"<p>{marker}</p>|{marker}", lambda found: self._figures[int(found[1] or found[2])], html
        )

    def _replace(self, match: re.Match[str]) -> str:
        if match["escaped"] is not None:
            return f"{{{{{match['open']}{match['escaped']}{match['close']}}}}}"
        self._line += match.string.count("\n", self._position, match.start())
        self._position = match.start()
        arguments = {
            key.lower() or str(position): quoted.replace('\\"', '"') or raw or bare
            for position, (key, quoted, raw, bare) in enumerate(_ARGUMENT.findall(match["arguments"]))
        }
        return self._expansion(match["name"], bool(match["end"]), arguments) + "\n" * match[0].count("\n")

    def _expansion(self, name: str, is_end: bool, arguments: dict[str, str]) -> str:
        if name == "highlight":
            return "~~~~~~~~" + ("" if is_end else " ".join(arguments.values()))
        if name in ("ref", "relref"):
            target = arguments.get("path") or arguments.get("0", "")
            return target if target.startswith("#") else BY_NAME + quote(target, safe="/#")
        if name == "figure" and not is_end:
            self._figures.append(self._figure(arguments))
            return f"{self._context.signature}figure{len(self._figures) - 1}."
        if not is_end:
            message = f'the shortcode "{name}" is left out; its inner text stays'
            self._context.report("unsupported-syntax", message, self._line, subject=name)
        return ""

    def _figure(self, arguments: dict[str, str]) -> str:
        source = arguments.get("src", "")
        # The Academic themes keep their media library in `static/img`.
        if arguments.get("library", "false") != "false":
            source = f"/img/{source.removeprefix('./')}"
        caption = " ".join(arguments[key] for key in ("title", "caption", "attr") if arguments.get(key))
        size = "".join(
            f' {key}="{escape(arguments[key])}"' for key in ("width", "height") if key in arguments
        )
        html = f'<img src="{escape(source)}" alt="{escape(arguments.get("alt", caption))}"{size}>'
        self._context.note_link(source, self._line)
        if link := arguments.get("link"):
            html = f'<a href="{escape(link)}">{html}</a>'
        return f"<figure>{html}{f'<figcaption>{escape(caption)}</figcaption>' if caption else ''}</figure>"
