"""Find upstream's source code for an MDX component, and check whether the component may hide its children."""

import posixpath
import re

from guidebook.reading.model import Definition, SourceVersion

_SUFFIXES = (".md", ".mdx", ".js", ".jsx", ".ts", ".tsx")
_PASSES_CHILDREN = re.compile(r"\bchildren\b|\{\s*+\.\.\.\w++\s*+\}")
_MAY_HIDE = re.compile(
    r"""\breturn[ (]*+(?:null|false|undefined|<></>) | =>\s*+null\b | \bNODE_ENV\b
      | \bif\s*+\([^\n;]{1,200}?\)[\s{]*+ return[\s(]*+ (?:<|(?:props\.)?children\b)
      | (?:&&|\?(?![.:]) (?:[^?:;]{1,200}+:)?)
        [\s(]*+ (?:<[^<>]{0,200}+>\s*+){0,5}+ \{?\s*+ (?:props\.)?children\b""",
    re.X,
)
_EXPORT = re.compile(r"^export (?:const|let|var|function) ([A-Z]\w*+)((?:(?!^export ).++\n?)*+)", re.M)
_LOCAL_IMPORT = re.compile(r"""^import\s([\w\s{},]{1,500}?)\sfrom\s*+["'](?:@site/|\.)""", re.M)


def names_that_may_hide(text: str) -> set[str]:
    """Return the names of a page's components that may hide their children.

    These are the components imported from the site's own code, and those defined in the page that do not
    clearly render their children.
    """
    imported = {name for names in _LOCAL_IMPORT.findall(text) for name in re.findall(r"\w+", names)}
    return imported | {name for name, code in _EXPORT.findall(text) if not _shows_children(code)}


def _shows_children(code: str) -> bool:
    return bool(_PASSES_CHILDREN.search(code)) and not _MAY_HIDE.search(code)


def find_definition(name: str, source: SourceVersion) -> Definition | None:
    """Find the file that defines a component in the site's own code: `NAME.*` or `NAME/index.*`."""
    paths = (path for folder in source.site.component_folders for path in source.tree.files(folder))
    named = (
        path for path in paths if posixpath.splitext(path)[0].removesuffix("/index").endswith(f"/{name}")
    )
    if not (path := min((path for path in named if path.endswith(_SUFFIXES)), key=len, default=None)):
        return None
    return Definition(
        paths=(path,),
        shows_inner=_shows_children(source.tree.text(path)),
        is_known="src/theme/" in path,
    )
