"""Turn an SVG's stylesheet into styles on each element, so that no upstream CSS reaches the page."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

Style = dict[str, str]
_Declarations = tuple[tuple[str, str, bool], ...]

# SVG attributes that act as styles of the lowest priority, as in `<rect fill="red">`. They are moved into
# each element's style, because the code that recolours a drawing reads only styles.
_PAINT_ATTRIBUTES = "fill stroke color stop-color opacity fill-opacity font-family font-size text-anchor"
_CLASS = re.compile(r"\.([\w-]+)")


def resolve_styles(root: Element) -> dict[Element, Style]:
    matcher, paints = cssselect2.Matcher(), _PAINT_ATTRIBUTES.split()
    classes = {name for element in root.iter() for name in element.get("class", "").split()}
    for sheet in root.iter("style"):
        for selectors, declarations in _rules(sheet.text or ""):
            # Matching is slow, so skip each selector that needs a class which no element has. That rules out
            # most selectors.
            for selector, needed in selectors:
                if needed <= classes:
                    matcher.add_selector(selector, declarations)
    styles: dict[Element, Style] = defaultdict(dict)
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        element = wrapper.etree_element
        declared = [each for _, _, pseudo, rule in matcher.match(wrapper) if not pseudo for each in rule]
        declared += _declarations(element.attrib.pop("style", ""))
        style = styles[element]
        style.update({name: element.attrib.pop(name) for name in paints if name in element.attrib})
        style.update({name: value for name, value, _ in sorted(declared, key=lambda each: each[2])})
    return styles


# Cached, because diagrams of one type share nearly all their rules.
@lru_cache(maxsize=64)
def _rules(css: str) -> list[tuple[list[Any], _Declarations]]:
    # A regex is enough, since Mermaid's stylesheets have no nested rules. The blocks that it finds inside an
    # at-rule, such as `@keyframes`, select no element.
    return [
        (_selectors(prelude), _declarations(block))
        for prelude, block in re.findall(r"(?<![^{}])([^{}]++)\{([^{}]*+)\}", css)
    ]


@lru_cache(maxsize=4096)
def _selectors(prelude: str) -> list[tuple[Any, frozenset[str]]]:
    """Compile a selector list, and return each selector with the classes that it needs to match."""
    try:
        selectors = cssselect2.compile_selector_list(prelude)
    except (cssselect2.SelectorError, RecursionError):
        return []
    texts = prelude.split(",")
    if len(texts) != len(selectors):
        return [(selector, frozenset()) for selector in selectors]
    # Take required classes only from the text before any bracket or comment, since `:not(.a)` and
    # `[href$=".a"]` do not require the class `a`. Take none from a selector that contains an escape.
    plain = ("" if "\\" in text else re.split(r"[(\[/]", text)[0] for text in texts)
    return [(each, frozenset(_CLASS.findall(text))) for each, text in zip(selectors, plain, strict=True)]


@lru_cache(maxsize=4096)
def _declarations(block: str) -> _Declarations:
    parsed = tinycss2.parse_blocks_contents(block, skip_comments=True, skip_whitespace=True)
    found = ((each, tinycss2.serialize(each.value).strip()) for each in parsed if each.type == "declaration")
    return tuple((each.lower_name, value, each.important) for each, value in found if value)
