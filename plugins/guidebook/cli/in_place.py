"""What `guidebook init` minds in a folder that has another generator's site."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from guidebook.data import load_toml
from guidebook.disk import write_atomically
from guidebook.errors import TextError
from guidebook.formats.model import Detected
from guidebook.publish.manifest import MANIFEST
from guidebook.sources.folder import FolderTree
from guidebook.sources.tree import Tree
from guidebook.values import mapping


def is_own_checkout(tree_root: Path) -> bool:
    """Whether the command is run in it."""
    return tree_root.is_dir() and Path.cwd().resolve().is_relative_to(tree_root.resolve())


def free_docs_dir(folder: Path, tree: Tree, detected: Detected) -> str:
    """`content`, unless upstream has its pages there."""
    names = [*detected.page_folders, *(source.get("path", "") for source in detected.sources.values())]
    taken = [tree.root / name for name in names] if isinstance(tree, FolderTree) else []
    is_taken = any(each.is_relative_to((folder / "content").resolve()) for each in taken)
    return _unused(folder, "pages") if is_taken else "content"


def free_site_dir(folder: Path) -> str:
    """`site`, unless that holds files which a build would delete."""
    site = folder / "site"
    is_built = any((site / name).exists() for name in (MANIFEST, "sitemap.xml.gz"))
    is_empty = not site.is_file() and not any(site.glob("*"))
    return "site" if is_built or is_empty else _unused(folder, "built")


def extend_gitignore(folder: Path, site_dir: str) -> None:
    file = folder / ".gitignore"
    content = file.read_bytes() if file.exists() else b""
    known = {line.strip().strip("/") for line in content.decode("utf-8-sig", "replace").splitlines()}
    end = b"\r\n" if b"\r\n" in content else b"\n"
    # In a repository that has other folders of these names, only ours are meant.
    lines = [
        f"{'/' * bool(content)}{name}/".encode() + end for name in (".cache", site_dir) if name not in known
    ]
    if lines:
        write_atomically(file, content + end * (content[-1:] not in b"\n") + b"".join(lines))


def netlify_changes(file: Path, site_dir: str) -> Iterator[str]:
    """What has to change in a `netlify.toml` that exists. Its headers and redirects keep working."""
    try:
        settings = load_toml(file.read_text(encoding="utf-8-sig", errors="replace"))
    except TextError as error:
        yield f"netlify.toml:{error.line}: {error.message}"
        settings = {}
    contexts = {f"context.{name}": mapping(each) for name, each in mapping(settings.get("context")).items()}
    for table, values in ({"build": mapping(settings.get("build"))} | contexts).items():
        command, publish = str(values.get("command", "")), str(values.get("publish", "")).strip("./")
        if "mkdocs build" not in command and (command or table == "build"):
            yield f'in netlify.toml, set command = "mkdocs build" under [{table}]'
        if publish != site_dir and (publish or table == "build"):
            yield f'in netlify.toml, set publish = "{site_dir}" under [{table}]'
    if "PYTHON_VERSION" not in mapping(mapping(settings.get("build")).get("environment")):
        yield 'in netlify.toml, add PYTHON_VERSION = "3.13" under [build.environment]'


def _unused(folder: Path, name: str) -> str:
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(each for each in names if not (folder / each).exists())
