"""Find a project's name, description and logo in its code repository."""

import posixpath
import re
import struct
from contextlib import suppress

from guidebook.diagrams import colours
from guidebook.editing.starting.readme import Readme
from guidebook.errors import TextError
from guidebook.reading.withholding import private_reason
from guidebook.sources.tree import Tree
from guidebook.support.data import load_json, load_toml
from guidebook.support.values import nested, text_of

# Files that describe a package, each with its parser and the keys of the description.
_MANIFESTS = (
    ("pyproject.toml", load_toml, ("project", "description")),
    ("pyproject.toml", load_toml, ("tool", "poetry", "description")),
    ("Cargo.toml", load_toml, ("package", "description")),
    ("Cargo.toml", load_toml, ("workspace", "package", "description")),
    ("package.json", load_json, ("description",)),
)
_OTHER_MANIFESTS = ("go.mod", "Cargo.toml", "pyproject.toml")
# First headings that do not name the project.
NO_TITLE = re.compile(r"(?i)overview|intro(duction)?|about|readme|documentation|(table of )?contents|what .*")
# Descriptions to ignore: a tool's placeholder text, or markup copied from the README's first line.
_NO_DESCRIPTION = re.compile(r"(?i)\s*(?:<|\[?!\[|#|add your description|a short description|todo\b)")
# Names of repositories that make sense only beside their owner's name.
_ANY_PROJECTS = re.compile(r"(?i)cli|sdk|api|core|app|server|client|agent|operator|engine|docs?|website")
# A full stop ends no sentence before a small letter, or in an abbreviation such as "e.g." or "U.S.".
_SENTENCE_END = re.compile(r"(?<=[.!])(?<!\b\w\.\w\.)(?<!\bvs\.)\s(?![a-z])|(?<=。)")
_LONGEST_NAME = 40
_LONGEST_DESCRIPTION = 200
_LOGO_WORDS = "logo|logomark|icon|mark|square|colou?r|stacked|only|small|no|text"
_ART_FOLDERS = (
    r"[_.]?(assets?|static|public|images?|imgs?|media|logos?|icons?|art(work)?|brand\w*|res(ources)?"
    r"|docs?|source|content|svg|png|vuepress|vitepress)"
)
# Folders whose logos belong to other projects.
_OTHERS = re.compile(
    r"(?i)(^|/)(vendor|third.party|test\w*|spec|fixtures|examples?|adopters?|users|sponsors?|themes?)/"
)
# The largest ratio of width to height at which a logo fits in the header.
_WIDEST = 1.6
_PAINT = re.compile(r"""(?:fill|stroke|stop-color)\s*[:=]\s*["']?(#\w+|rgba?\([^()]*\)|\w+)""")
# The lowest contrast ratio at which a logo can be made out.
_FAINTEST = 1.3


def project_name(readme: Readme, repository: str) -> str | None:
    """Return the project's display name from its README, or None.

    Prefer the README's spelling of the repository's name, such as "DuckPond" for `duck-pond`. Otherwise use
    the README's title, if that looks like a name.
    """
    letters = re.findall(r"[^\W_]", repository)
    spelling = re.compile(rf"(?i)(?<![\w-]){'[-_. ]?'.join(letters)}(?![\w-])")
    is_telling = letters and not _ANY_PROJECTS.fullmatch(repository)
    if is_telling and (found := spelling.search(readme.title or "")):
        return found[0]
    shared = set(re.findall(r"[^\W_]+", repository.lower())) & set(readme.heading.lower().split())
    title = readme.heading if len(shared) > 1 else readme.title or ""
    title = re.split(r": | [-–—|] | \(", re.sub(r":\w+:", "", title))[0]
    title = re.sub(r"^\W+|[^\w+#]+$", "", title)
    found = spelling.search(" ".join([*readme.paragraphs[:3], *readme.images.values()])) if letters else None
    # A title of more than two words may be a slogan, so prefer the repository's name as the text spells it.
    is_name = title and len(title) <= _LONGEST_NAME and not NO_TITLE.fullmatch(title)
    if is_name and not (found and len(title.split()) > 2):
        return title
    return found[0] if found else None


def project_description(tree: Tree, readme: Readme | None) -> str | None:
    """Return the package's description, or else the first sentence of the README."""
    for file, parse, keys in _MANIFESTS:
        # Skip a package manifest that cannot be parsed. The site does not need it,
        # and the README is a fallback.
        with suppress(TextError):
            settings = parse(tree.text(file)) if tree.is_file(file) else {}
            text = text_of(nested(settings, *keys))
            # A private package.json beside a program in another language only lists its tools.
            is_tooling = nested(settings, "private") and tree.first_file(_OTHER_MANIFESTS)
            if text and not _NO_DESCRIPTION.match(text) and not is_tooling:
                return text
    sentences = (_SENTENCE_END.split(each)[0] for each in (readme.paragraphs if readme else ()))
    first = next(sentences, "")
    return first if 0 < len(first) <= _LONGEST_DESCRIPTION and not first.endswith(":") else None


def project_logo(tree: Tree, readme: Readme | None, name: str) -> str | None:
    """Return the path of a logo that fits the header.

    Prefer a logo that the README shows, and otherwise look for file names such as `logo.svg`.
    """
    own = "[-_. ]?".join(re.findall(r"[^\W_]", name)) or "logo"
    named = re.compile(rf"(?i)(?=.*(logo|icon))(({own}|{_LOGO_WORDS})[-_. ]?){{1,5}}(svg|png)")
    shown = [
        path
        for path, alt in (readme.images if readme else {}).items()
        if "logo" in f"{path} {alt}".lower() or re.fullmatch(rf"(?i){own}\.\w+", posixpath.basename(path))
    ]
    # Skip `src/`, where application templates put their own `logo.svg`.
    files = (each for each in (*tree.files(""), *tree.files(".github")) if "/src/" not in f"/{each}")
    # A logo in a folder such as `docs/integrations/slack/` is likely another product's.
    place = re.compile(rf"(?i)([^/]+/(({own}|{_ART_FOLDERS})/)*)?[^/]+")
    found = [each for each in files if named.fullmatch(posixpath.basename(each)) and place.fullmatch(each)]
    found.sort(key=lambda path: (path.count("/"), not path.endswith(".svg"), len(path)))
    usable = (
        each for each in (*shown, *found) if not _OTHERS.search(each) and not private_reason(tree, each)
    )
    return next((each for each in usable if tree.is_file(each) and _fits(each, tree.read(each, 4096))), None)


def _fits(path: str, start: bytes) -> bool:
    """Whether a PNG or SVG image is narrow enough for the header. `start` is the first bytes of the file."""
    number = rb"""[\s,"']+(-?\d+(?:\.\d+)?)"""
    width = height = 0.0
    if path.lower().endswith(".png") and start.startswith(b"\x89PNG") and len(start) >= 24:
        width, height = struct.unpack(">II", start[16:24])
    elif path.lower().endswith(".svg"):
        box = re.search(b"viewBox=" + number * 4, start)
        across, down = (re.search(name + number, start) for name in (rb"\swidth=", rb"\sheight="))
        if box:
            width, height = float(box[3]), float(box[4])
        elif across and down:
            width, height = float(across[1]), float(down[1])
    return 0 < width <= height * _WIDEST


def is_drawn_in_white(svg: str) -> bool:
    """Whether an SVG image has only colours that cannot be seen on a white header."""
    paints = filter(None, map(colours.parse, _PAINT.findall(svg)))
    contrasts = [colours.contrast(colour, colours.WHITE) for colour, alpha in paints if alpha]
    return bool(contrasts) and max(contrasts) < _FAINTEST
