"""The parts of a Docusaurus checkout that the benchmark builds: its documents, in every edition."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

PLUGIN = "docusaurus-plugin-content-docs"


def copy_documents(checkout: Path, target: Path) -> Path:
    shutil.rmtree(target, ignore_errors=True)
    parts = [
        "docs",
        "static",
        "versioned_docs",
        "versioned_sidebars",
        *(f"i18n/{locale}/{PLUGIN}" for locale in locales(checkout)[1:]),
    ]
    for part in (part for part in parts if (checkout / part).is_dir()):
        shutil.copytree(checkout / part, target / part)
    for file in [*checkout.glob("versions.json"), *checkout.glob("sidebars.*")]:
        shutil.copy(file, target)
    return target


def locales(checkout: Path) -> list[str]:
    return [
        "en",
        *sorted(path.parent.name for path in checkout.glob(f"i18n/*/{PLUGIN}") if path.parent.name != "en"),
    ]


def versions(checkout: Path) -> list[str]:
    file = checkout / "versions.json"
    return json.loads(file.read_text()) if file.exists() else []


def editions(checkout: Path) -> Iterator[tuple[str, str, list[Path]]]:
    """Each version and locale, with its folders: the originals, then any translations that cover them."""
    for version in ["current", *(f"version-{name}" for name in versions(checkout))]:
        originals = checkout / ("docs" if version == "current" else f"versioned_docs/{version}")
        for locale in locales(checkout):
            translations = checkout / "i18n" / locale / PLUGIN / version
            yield version, locale, [originals, *([translations] if translations.is_dir() else [])]


def overlay(folders: list[Path], target: Path) -> None:
    for folder in folders:
        shutil.copytree(folder, target, dirs_exist_ok=True)
