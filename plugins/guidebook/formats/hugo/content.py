"""The files that are pages to Hugo, by their names in its content folder."""

import posixpath
import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from guidebook.errors import GuidebookError
from guidebook.file_names import is_markdown, split_language
from guidebook.formats.globs import glob_matcher
from guidebook.formats.hugo.config import Mount, Site, enabled_languages
from guidebook.formats.reader import Reader
from guidebook.sources.tree import below, enclosing_folders, is_below, join
from guidebook.text import composed
from guidebook.values import sequence

_OTHER_PAGES = re.compile(r"(?i)\.(adoc|asciidoc|ad|org|rst|pandoc|pdc)$|(^|/)_content(\.\w+)?\.gotmpl$")


class ContentFile(Struct, frozen=True):
    # From the content folder, without its language and its suffix.
    name: str
    code: str
    path: str
    # Its name in the content folder as it is written.
    written: str


def content_files(reader: Reader, site: Site, folder: str, keep: Callable[[str], bool]) -> list[ContentFile]:
    """The pages below `folder` whose written names `keep` takes, in all languages."""
    is_ignored, enabled = _ignoring(reader, site), enabled_languages(site)
    files: dict[tuple[str, str], ContentFile] = {}
    homes = {home: code for code, home in reversed(site.content.items())}
    for home_code in (code for code in site.content if code in homes.values()):
        mounted = _mounted(reader, site, site.content_mounts(home_code), folder)
        for written, path in (pair for pair in mounted if keep(pair[0]) and not is_ignored(f"/{pair[1]}")):
            if _OTHER_PAGES.search(written):
                message = "its pages are left out: only Markdown and HTML are read, and no template is run"
                reader.report("unsupported-syntax", message, path)
            elif is_markdown(written) or _is_html_page(reader, path):
                name, code = split_language(composed(written.rpartition(".")[0]), site.content)
                file = ContentFile(name, code or home_code, path, written)
                first = files.setdefault((file.name, file.code), file)
                if first is not file and first.written != written:
                    message = f"this page is left out, because {first.path} has the same name"
                    reader.report("address-conflict", message, path)
    names = {name for name, _ in files}
    pages = [file for file in files.values() if file.code in enabled and not _is_resource(file.name, names)]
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


def _taking(mount: Mount, where: str) -> Callable[[str], bool]:
    if not mount.files:
        return bool
    wanted = glob_matcher([_deep(each) for each in mount.files if not each.startswith("! ")] or ["**"], where)
    unwanted = glob_matcher([_deep(each[2:]) for each in mount.files if each.startswith("! ")], where)
    return lambda name: wanted(name) and not any(map(unwanted, enclosing_folders(name)[:-1]))


def _deep(pattern: str) -> str:
    """To Hugo, the stars of `**.md` cross folders too."""
    return re.sub(r"\*\*(?=[^/])", "**/*", pattern)


def _ignoring(reader: Reader, site: Site) -> Callable[[str], bool]:
    patterns = sequence(site.config.get("ignorefiles"))
    if not patterns:
        return lambda path: False
    # Go's own syntax, which matches in linear time.
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        compiled = [re2.compile(str(each), options) for each in patterns]
    except re2.error:
        raise GuidebookError(
            f"{reader.tree.source}:{site.file}: ignoreFiles has an invalid pattern"
        ) from None
    return lambda path: any(each.search(path) for each in compiled)


def _is_html_page(reader: Reader, path: str) -> bool:
    is_html = path.lower().endswith((".html", ".htm"))
    return is_html and reader.tree.read(path, 20).lstrip(b"\xef\xbb\xbf \r\n").startswith((b"---", b"+++"))


def _is_resource(name: str, names: set[str]) -> bool:
    """All that is beside or below a bundle's `index.md` belongs to that page."""
    return any(
        f"{folder}/index" in names and f"{folder}/_index" not in names and name != f"{folder}/index"
        for folder in enclosing_folders(posixpath.dirname(name))[:-1]
    )
