"""Keep `guidebook init` from harming the files of another generator's site."""

import os
from itertools import count
from pathlib import Path

from guidebook.editing.plans import PlannedSite
from guidebook.stored.manifest import MANIFEST


def is_own_checkout(tree_root: Path) -> bool:
    """Whether the repository is the checkout that the command runs in."""
    return tree_root.is_dir() and Path.cwd().resolve().is_relative_to(tree_root.resolve())


def free_docs_dir(folder: Path) -> str:
    """Choose `docs_dir`: `content`, or an unused name if that folder exists.

    An existing folder is not used, because all its files would be published.
    """
    return _unused(folder, "pages") if (folder / "content").exists() else "content"


def free_components_dir(folder: Path) -> str:
    """Choose `components_dir`: `components`, or an unused name if that folder exists.

    All files in an existing folder would be read as templates.
    """
    return _unused(folder, "guidebook-components") if (folder / "components").exists() else "components"


def configured_site_dir(site: PlannedSite) -> str:
    settings = site.read_settings(site.config_file) if site.config_file.exists() else {}
    return Path(
        os.path.relpath(site.folder / str(settings.get("site_dir") or "site"), site.folder)
    ).as_posix()


def free_site_dir(folder: Path) -> str:
    """Choose `site_dir`: `site`, or an unused name if `site` contains files that a build would delete."""
    site = folder / "site"
    is_built = (site / MANIFEST).exists()
    is_empty = not site.is_file() and not any(site.glob("*"))
    return "site" if is_built or is_empty else _unused(folder, "built")


def _unused(folder: Path, name: str) -> str:
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(each for each in names if not (folder / each).exists())
