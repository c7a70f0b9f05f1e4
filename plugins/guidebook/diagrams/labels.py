"""Rewrite the labels that Mermaid would not draw as their author meant them."""

import html
import re

# Matches HTML formatting tags such as `<b>`, which an SVG label would show as literal text.
_FORMATTING = re.compile(
    r"(?i)(?<!<)<(/?)(b|i|u|em|strong|code|small|sub|sup|span|font|center)(?:\s[^<>\n=]*=[^<>\n]*)?>(?!>)"
)
# Matches structural tags such as `<div>`. One is treated as HTML only if the source also has its closing tag,
# since a lone `<a>` or `<table>` may be a placeholder.
_STRUCTURE = re.compile(r"(?i)<(/?)(a|s|del|div|p|ul|ol|li|h[1-6]|table|tbody|thead|t[rdh])(?:\s[^<>\n]*)?>")
_RULE = re.compile(r"(?i)<hr ?/?>")
# A temporary marker for the end of an HTML block. Consecutive markers later become one line break.
_BLOCK_END = "\0"
_RAISED = re.compile(r"(?i)<(sup|sub)>([\d+-]{1,9})</\1>")
_SCRIPTS = {
    "sup": str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
    "sub": str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋"),
}
# Matches text in angle brackets, such as `<NODE>` or `map<string, int>`, but not `<<interface>>` or arrows.
_PLACEHOLDER = re.compile(
    r"(?i)(?<!<)<(?!(?:br|hr|a|img|div|p|ul|ol|li|h[1-6]|table|t[rdh])[\s/>])"
    r"""([^\W\d][^<>\n"]{0,200}+)(?<![-=.|~])>(?!>)"""
)
# Temporary substitutes for `<` and `>`. Mermaid treats them as letters, and they are about as wide.
_OPENING, _CLOSING = "⋖", "⋗"
# Matches an apostrophe at the end of a node's id, as in `duck'(Duckling)`. While Mermaid parses the source,
# the apostrophe is replaced by the similar-looking letter `_PRIME`.
_PRIMED_ID, _PRIME = re.compile(r"(?<=\w)'(?=[(\[{]|[ \t]*(?:--|==|-\.|$))", re.M), "ʹ"
# The leading underscores of a name such as `__init__`, which Mermaid would read as emphasis, and the
# character that temporarily replaces them.
_LEADING_UNDERSCORES, _UNDERSCORE = re.compile(r'"[^"\n]*+"|%%.*|(?<![\w\\])(_++)(?=[A-Za-z])'), "ˍ"
# `_SEQUENCE_TEXT` matches a message or a note in a sequence diagram. `_HASH` matches a literal `#` in such a
# text: one that starts neither an entity, such as `#35;`, nor a comment.
_SEQUENCE_TEXT = re.compile(r"(?im)^([ \t]*+(?:note |[^:\n%]*-[->x)])[^:\n]*+:)(.*)")
_HASH = re.compile(r"#(?!\w++;)(?=\S)|(?<=\S)#(?!\w++;)")
_CATEGORIES = re.compile(r"(?m)^([ \t]*+x-axis\b[^[\n]*+\[)([^]\n\"]*+)\]")
# Matches Font Awesome icons such as `fa:fa-user`, which cannot be shown because the page has no icon font.
_ICON = re.compile(r"\bfa[bklrs]?:fa-[\w-]+ ?")
# The innermost parameters of a generic type, as in `List~int~`.
_GENERIC = re.compile(r"(?<=\w)~([^~\n]+)~(?!\w)")
# The members of a class, in braces or after its name.
_MEMBERS = re.compile(r"(?m)(?<=\{)[^{}]*(?=\})|^[ \t]*\w+[ \t]*:(?!::).*")
_WRITTEN = str.maketrans({_OPENING: "<", _CLOSING: ">", _PRIME: "'", _UNDERSCORE: "_"})


def for_mermaid(source: str) -> str:
    def is_a(kinds: str) -> bool:
        return bool(re.search(rf"(?m)^[ \t]*(?:{kinds})\b", source))

    if is_a("classDiagram"):
        source = _MEMBERS.sub(lambda members: _with_brackets(members[0]), source)
    if is_a("classDiagram|erDiagram"):
        source = _LEADING_UNDERSCORES.sub(lambda run: _UNDERSCORE * len(run[1]) if run[1] else run[0], source)
    if is_a("classDiagram|stateDiagram"):
        source = source.replace("\\n", "<br>")
    if is_a("sequenceDiagram"):
        source = _SEQUENCE_TEXT.sub(lambda line: line[1] + _HASH.sub("#35;", line[2]), source)
    if is_a("xychart"):
        # Quote the categories, or Mermaid removes the spaces in them.
        source = _CATEGORIES.sub(lambda axis: f"{axis[1]}{_quoted(axis[2])}]", source)
    if is_a("flowchart|graph"):
        # Skip lines of settings, where an apostrophe is a quotation mark.
        source = "\n".join(
            line if re.search(r"%%|:\s*'", line) else _PRIMED_ID.sub(_PRIME, line)
            for line in source.split("\n")
        )
    source = _ICON.sub(lambda icon: "" if icon[0].endswith(" ") else icon[0].partition(":fa-")[2], source)
    return _PLACEHOLDER.sub(rf"{_OPENING}\1{_CLOSING}", _without_html(source))


def _quoted(categories: str) -> str:
    return ", ".join(f'"{each.strip()}"' for each in categories.split(","))


def _without_html(source: str) -> str:
    """Turn HTML in labels into plain text: blocks become lines, and other tags are dropped."""
    closed = {name.lower() for name in re.findall(r"</(\w++)>", source)}

    def plain(tag: re.Match[str]) -> str:
        if (name := tag[2].lower()) not in closed:
            return tag[0]
        if name in ("a", "s", "del", "td", "th"):
            return " " if tag[1] and name in ("td", "th") else ""
        return f"{_BLOCK_END}• " if name == "li" and not tag[1] else _BLOCK_END

    def unformatted(tag: re.Match[str]) -> str:
        """Remove a formatting tag, but keep one that looks like a placeholder, such as a lone `<code>`.

        A tag is formatting if it has a closing tag or attributes, or if a letter or digit follows it.
        """
        opens_word = tag.string[tag.end() : tag.end() + 1].isalnum()
        return "" if tag[2].lower() in closed or "=" in tag[0] or opens_word else tag[0]

    source = _RAISED.sub(lambda found: found[2].translate(_SCRIPTS[found[1].lower()]), source)
    source = _FORMATTING.sub(unformatted, _RULE.sub(_BLOCK_END, _STRUCTURE.sub(plain, source)))
    # At the start or the end of a label, a block needs no line break.
    source = re.sub(rf'(?<=["[(|]){_BLOCK_END}++|(?<!{_BLOCK_END}){_BLOCK_END}++(?=["\])|])', "", source)
    return re.sub(rf"{_BLOCK_END}[{_BLOCK_END} ]*+", "<br>", source)


def _with_brackets(members: str) -> str:
    """Rewrite `List~int~` so that it is drawn as `List<int>`. The engine's own conversion adds spaces."""
    lines = members.split("\n")
    for number, line in enumerate(lines):
        # Skip the class declarations and relations inside a namespace's braces, whose names must not change.
        may_have_more = not re.search(r"^\s*class\s|--|\.\.[>|\s]", line)
        while may_have_more:
            lines[number], found = _GENERIC.subn(rf"{_OPENING}\1{_CLOSING}", lines[number])
            may_have_more = found > 0
    return "\n".join(lines)


def as_written(label: str) -> str:
    # Mermaid's `#34;` reaches an SVG label as `&#34;`.
    return html.unescape(label).translate(_WRITTEN)
