"""Find the site's own code for an MDX component, and look for signs that it hides its children."""

import posixpath
import re

from guidebook.reading.model import Definition, SourceVersion

_SUFFIXES = (".md", ".mdx", ".js", ".jsx", ".ts", ".tsx")
_PASSES_CHILDREN = re.compile(r"\bchildren\b|\{\s*+\.\.\.\w++\s*+\}")
_MAY_HIDE = re.compile(
    r"""\breturn[ (]*+(?:null|false|undefined|<></>) | =>\s*+null\b | \bNODE_ENV\b
      | (?:&&|\?(?![.:])) [\s(]*+ (?:<[^<>]{0,200}+>\s*+){0,5}+ \{?\s*+ (?:props\.)?children\b""",
    re.X,
)


def find_definition(name: str, source: SourceVersion) -> Definition | None:
    """Find `NAME.*` or `NAME/index.*`."""
    paths = (path for folder in source.site.component_folders for path in source.tree.files(folder))
    named = (
        path for path in paths if posixpath.splitext(path)[0].removesuffix("/index").endswith(f"/{name}")
    )
    if not (path := min((path for path in named if path.endswith(_SUFFIXES)), key=len, default=None)):
        return None
    code = source.tree.text(path)
    return Definition(
        paths=(path,),
        shows_inner=bool(_PASSES_CHILDREN.search(code)) and not _MAY_HIDE.search(code),
        is_known="src/theme/" in path,
    )
