"""Keep `guidebook init` from harming the files of another generator's site."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from guidebook.editing.plans import PlannedSite
from guidebook.errors import TextError
from guidebook.stored.manifest import MANIFEST
from guidebook.support.data import load_toml
from guidebook.support.text import decode
from guidebook.support.values import mapping

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")


def is_own_checkout(tree_root: Path) -> bool:
    """Whether the repository is the checkout that the command runs in."""
    return tree_root.is_dir() and Path.cwd().resolve().is_relative_to(tree_root.resolve())


def free_docs_dir(folder: Path) -> str:
    """Return `content`, unless that exists: all files in `docs_dir` are published."""
    return _unused(folder, "pages") if (folder / "content").exists() else "content"


def free_components_dir(folder: Path) -> str:
    """Return `components`, unless that exists: all files in it are read as templates."""
    return _unused(folder, "guidebook-components") if (folder / "components").exists() else "components"


def existing_config(folder: Path) -> Path | None:
    return next((folder / name for name in CONFIG_NAMES if (folder / name).exists()), None)


def configured_site_dir(site: PlannedSite) -> str:
    settings = site.read_settings(site.config_file) if site.config_file.exists() else {}
    return Path(
        os.path.relpath(site.folder / str(settings.get("site_dir") or "site"), site.folder)
    ).as_posix()


def free_site_dir(folder: Path) -> str:
    """Return `site`, unless that holds files which a build would delete."""
    site = folder / "site"
    is_built = (site / MANIFEST).exists()
    is_empty = not site.is_file() and not any(site.glob("*"))
    return "site" if is_built or is_empty else _unused(folder, "built")


def git_settings(folder: Path, site_dir: str) -> dict[Path, bytes]:
    """Return `.gitignore` and `.gitattributes` with the lines that they lack."""
    # Anchor the patterns, since the repository may have other folders of these names.
    ignored = {name: f"/{name}/" for name in (".cache", site_dir)}
    # Forges fold the lock file in diffs, and git merges it by keeping the lines of both sides.
    attributes = {"guidebook.lock": "guidebook.lock linguist-generated gitlab-generated merge=union"}
    return _extended(folder / ".gitignore", ignored) | _extended(folder / ".gitattributes", attributes)


def _extended(file: Path, lines: dict[str, str]) -> dict[Path, bytes]:
    content = file.read_bytes() if file.exists() else b""
    known = {line.strip().partition(" ")[0].strip("/") for line in decode(content, strict=False).splitlines()}
    end = b"\r\n" if b"\r\n" in content else b"\n"
    added = b"".join(line.encode() + end for name, line in lines.items() if name not in known)
    return {file: content + (b"" if content[-1:] in b"\n" else end) + added} if added else {}


def netlify_changes(file: Path, site_dir: str) -> Iterator[str]:
    """List the changes that an existing `netlify.toml` needs. Its headers and redirects keep working."""
    try:
        settings = load_toml(decode(file.read_bytes()))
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
    if "guidebook-cache" not in str(settings.get("plugins")):
        yield 'in netlify.toml, add [[plugins]] with package = "/netlify/guidebook-cache", to keep the cache'


def _unused(folder: Path, name: str) -> str:
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(each for each in names if not (folder / each).exists())
