"""Find the files that Hugo treats as pages, and their names in its content folder."""

import posixpath
import re
from collections.abc import Callable, Container, Iterator
from functools import lru_cache

from msgspec import Struct

from guidebook.formats.hugo.config import Mount, Site, enabled_languages
from guidebook.reading.globs import glob_matcher, regex_matcher
from guidebook.reading.model import Withheld
from guidebook.reading.reader import Reader
from guidebook.sources.tree import below, enclosing_folders, is_below, join
from guidebook.support.file_names import is_markdown, split_language
from guidebook.support.text import composed
from guidebook.support.values import sequence

_OTHER_PAGES = re.compile(r"(?i)\.(adoc|asciidoc|ad|org|rst|pandoc|pdc)$|(^|/)_content(\.\w+)?\.gotmpl$")


NOT_MOUNTED = Withheld("upstream's mounts leave it out")


_IGNORED = Withheld("upstream's `ignoreFiles` names it")
_ORIGINAL_IGNORED = Withheld("upstream's `ignoreFiles` names its original")
PATH_RULES = (NOT_MOUNTED, _IGNORED, _ORIGINAL_IGNORED)


class ContentFile(Struct, frozen=True):
    # The file's path in the content folder, without its language and extension: `docs/intro`.
    name: str
    code: str
    path: str
    # The file's path in the content folder, with its language and extension: `docs/intro.fr.md`.
    written: str


def content_files(reader: Reader, site: Site, folder: str, keep: Callable[[str], bool]) -> list[ContentFile]:
    """Return the pages below `folder` in all languages, filtered by `keep`."""
    where, enabled = f"{reader.tree.source}:{site.file}: ignoreFiles", enabled_languages(site)
    is_ignored = regex_matcher(sequence(site.config.get("ignorefiles")), where)
    ignored_originals = set()
    files: dict[tuple[str, str], ContentFile] = {}
    homes = {home: code for code, home in reversed(site.content.items())}
    for home_code in (code for code in site.content if code in homes.values()):
        mounted = _mounted(reader, site, site.content_mounts(home_code), folder)
        for written, path in (pair for pair in mounted if keep(pair[0])):
            name, code = split_language(composed(written.rpartition(".")[0]), site.content)
            if is_ignored(f"/{path}"):
                reader.withhold(path, _IGNORED)
                if is_markdown(written) and (code or home_code) == next(iter(site.content)):
                    ignored_originals.add(name)
            elif _OTHER_PAGES.search(written):
                message = "its pages are left out: only Markdown and HTML are read, and no template is run"
                reader.report("unsupported-syntax", message, path, hint="; convert it to Markdown")
                reader.withhold(path, Withheld("its markup is not read"))
            elif is_markdown(written) or _is_html_page(reader, path):
                file = ContentFile(name, code or home_code, path, written)
                first = files.setdefault((file.name, file.code), file)
                if first is not file and first.written != written:
                    message = f"this page is left out, because {first.path} has the same name"
                    reader.report("address-conflict", message, path)
    names = {name for name, _ in files}
    pages = []
    for file in files.values():
        if file.code not in enabled:
            reader.withhold(file.path, Withheld("upstream has disabled its language"))
        elif file.name in ignored_originals:
            reader.withhold(file.path, _ORIGINAL_IGNORED)
        elif _is_empty_twin(reader, file, files):
            reader.withhold(file.path, Withheld("it has no text, and index.md has the same address"))
        elif _is_resource(file.name, names):
            reader.withhold(file.path, Withheld("it is a resource of a page bundle"))
        else:
            pages.append(file)
    reader.tree.prefetch(file.path for file in pages)
    return pages


def _mounted(reader: Reader, site: Site, mounts: list[Mount], folder: str) -> Iterator[tuple[str, str]]:
    for mount in mounts:
        target = below(mount.target, "content")
        if not (is_below(folder, target) or is_below(target, folder)):
            continue
        if reader.tree.is_file(mount.folder):
            yield target, mount.folder
        is_taken = _taking(mount, f"{reader.tree.source}:{site.file}")
        start = join(mount.folder, below(folder, target) if is_below(folder, target) else "")
        for path in reader.tree.files(start):
            if is_taken(name := below(path, mount.folder)):
                yield join(target, name), path
            elif is_left_out_by_mounts(site, path, f"{reader.tree.source}:{site.file}"):
                reader.withhold(path, NOT_MOUNTED)


def is_left_out_by_mounts(site: Site, path: str, where: str) -> bool:
    """Whether the file is in a mounted folder, and the patterns of every such mount reject it."""
    mounts = [each for each in site.mounts if is_below(path, each.folder) and path != each.folder]
    return bool(mounts) and not any(_taking(each, where)(below(path, each.folder)) for each in mounts)


@lru_cache(maxsize=256)
def _taking(mount: Mount, where: str) -> Callable[[str], bool]:
    if not mount.files:
        return bool
    wanted = glob_matcher([_deep(each) for each in mount.files if not each.startswith("! ")] or ["**"], where)
    unwanted = glob_matcher([_deep(each[2:]) for each in mount.files if each.startswith("! ")], where)
    return lambda name: wanted(name) and not any(map(unwanted, enclosing_folders(name)[:-1]))


def _deep(pattern: str) -> str:
    """Translate a Hugo glob, in which `**.md` matches across folders."""
    return re.sub(r"\*\*(?=[^/])", "**/*", pattern)


def _is_html_page(reader: Reader, path: str) -> bool:
    is_html = path.lower().endswith((".html", ".htm"))
    return is_html and reader.tree.read(path, 20).lstrip(b"\xef\xbb\xbf \r\n").startswith((b"---", b"+++"))


def _is_empty_twin(reader: Reader, file: ContentFile, files: Container[tuple[str, str]]) -> bool:
    """Whether this is an empty `_index.md` at the top of the content folder, beside an `index.md`."""
    return file.name == "_index" and ("index", file.code) in files and not reader.text(file.path).body.strip()


def _is_resource(name: str, names: set[str]) -> bool:
    """Whether a file lies beside or below an `index.md`, so that Hugo treats it as that page's resource."""
    return any(
        f"{folder}/index" in names and f"{folder}/_index" not in names and name != f"{folder}/index"
        for folder in enclosing_folders(posixpath.dirname(name))[:-1]
    )
