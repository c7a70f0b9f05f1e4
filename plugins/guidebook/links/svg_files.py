"""Remove scripts from SVG images.

If a reader opens an SVG file directly, its scripts run with the same origin as the site.
"""

import re
from xml.dom import Node, minidom
from xml.parsers.expat import ExpatError

_ACTIVE_ELEMENTS = "script handler listener iframe frame object embed meta base form link"
_ACTIVE_VALUE = re.compile(
    r"(^|;)(javascript|vbscript):|^data:(?!image/(png|jpe?g|gif|webp|svg)|(font|application)/[\w-]*(woff|font|ttf))"
)
_EMPTY = b'<svg xmlns="http://www.w3.org/2000/svg"/>'


def without_scripts(svg: bytes) -> bytes:
    """Return the SVG without scripts, or the same object if it has none."""
    try:
        document = minidom.parseString(svg)
        removed = _strip(document)
        return document.toxml("utf-8") if removed else svg
    except (ExpatError, RecursionError, LookupError, ValueError):
        # Drop a malformed SVG, since a browser would still run the part before the fault.
        return _EMPTY if b"<" in svg[:1024] else svg


def _strip(parent: minidom.Document | minidom.Element) -> bool:
    removed = False
    for node in list(parent.childNodes):
        if _is_active(node):
            parent.removeChild(node)  # type: ignore[type-var]
            removed = True
        elif isinstance(node, minidom.Element):
            for name, value in node.attributes.items():
                if name.lower().startswith("on") or _ACTIVE_VALUE.search(
                    re.sub(r"[\x00-\x20]", "", value.lower())
                ):
                    node.removeAttribute(name)
                    removed = True
            removed |= _strip(node)
    return removed


def _is_active(node: Node) -> bool:
    if isinstance(node, minidom.Element):
        name, animated = node.tagName.rpartition(":")[2].lower(), node.getAttribute("attributeName").lower()
        return name in _ACTIVE_ELEMENTS.split() or animated.startswith("on") or animated.endswith("href")
    # An `xml-stylesheet` can load XSLT, and an internal DTD can add default
    # attributes such as event handlers.
    if isinstance(node, minidom.DocumentType):
        return bool(node.internalSubset)
    return isinstance(node, minidom.ProcessingInstruction) and node.target == "xml-stylesheet"
