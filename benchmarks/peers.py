"""Installing the peers, and writing their configurations."""

import json
import re
import shutil
import sys
from pathlib import Path

from checkout import copy_documents, editions, locales, overlay
from measuring import Command, remove, run

_DOCUSAURUS = ("core", "preset-classic", "faster", "theme-mermaid")
_MATERIAL = """\
site_name: Benchmark
theme: {name: material}
plugins: [search]
markdown_extensions: [admonition, pymdownx.highlight, pymdownx.superfences, {toc: {permalink: true}}]
"""


def docusaurus(checkout: Path, work: Path) -> tuple[Command, Path]:
    """With Faster, the Mermaid theme and local search."""
    if not (work / "node_modules").exists():
        (work / "package.json").write_text('{"private": true}')
        packages = [f"@docusaurus/{name}@3.10" for name in _DOCUSAURUS]
        run(["npm", "install", *packages, "@easyops-cn/docusaurus-search-local", "react", "react-dom"], work)
    site = copy_documents(checkout, work / "docusaurus")
    (site / "package.json").write_text('{"private": true}')
    sidebars = next(site.glob("sidebars.*"), None)
    docs = {"sidebarPath": f"./{sidebars.name}"} if sidebars else {}
    config = {
        "title": "Benchmark",
        "url": "https://docs.example.org",
        "baseUrl": "/",
        "onBrokenLinks": "warn",
        "future": {"faster": True, "v4": {"removeLegacyPostBuildHeadAttribute": True}},
        "i18n": {"defaultLocale": "en", "locales": locales(site)},
        "markdown": {
            "mermaid": True,
            "hooks": {"onBrokenMarkdownLinks": "warn", "onBrokenMarkdownImages": "warn"},
        },
        "presets": [["classic", {"docs": docs, "blog": False}]],
        "themes": [
            "@docusaurus/theme-mermaid",
            ["@easyops-cn/docusaurus-search-local", {"language": ["en", "zh"], "indexBlog": False}],
        ],
    }
    (site / "docusaurus.config.js").write_text(f"module.exports = {json.dumps(config, indent=1)}")
    return [work / "node_modules/.bin/docusaurus", "build"], site


def whole_docusaurus(checkout: Path, work: Path) -> tuple[Command, Path]:
    """This runs the checkout's own build script, configuration and plugins."""
    site = work / "whole"
    remove(site)
    shutil.copytree(checkout, site, symlinks=True, ignore=shutil.ignore_patterns("node_modules"))
    run(["npm", "ci"], site)
    return ["npm", "run", "build"], site


def material_sites(checkout: Path, work: Path) -> tuple[Path, list[Path]]:
    """One site for each edition, which MkDocs and Zensical both build, and the folder of their commands."""
    commands = work / "python/bin"
    if not (commands / "zensical").exists():
        run([sys.executable, "-m", "venv", "python"], work)
        run([commands / "pip", "install", "zensical", "mkdocs-material", "mkdocs<2"], work)
    remove(work / "material")
    sites = []
    for version, locale, folders in editions(checkout):
        sites.append(work / "material" / f"{version}-{locale}")
        overlay(folders, sites[-1] / "docs")
        (sites[-1] / "mkdocs.yml").write_text(_MATERIAL)
    return commands, sites


def hugo(checkout: Path, work: Path) -> tuple[Command, Path]:
    """With a bare template: no navigation, no search and no checks."""
    program = shutil.which("hugo") or work / "conda/bin/hugo"
    if not Path(program).exists():
        if not shutil.which("micromamba"):
            raise SystemExit("put hugo on PATH, or micromamba so that it can be installed from conda-forge")
        run(
            ["micromamba", "create", "--yes", "--prefix", work / "conda", "--channel", "conda-forge", "hugo"],
            work,
        )
    site = work / "hugo"
    remove(site)
    for version, locale, folders in editions(checkout):
        overlay(folders, site / "content" / locale / version)
    for page in (site / "content").rglob("*.md"):
        # Hugo refuses a page that opens with a longer rule.
        page.write_bytes(re.sub(rb"\A-{4,}", b"***", page.read_bytes()))
    languages = {locale: {"contentDir": f"content/{locale}"} for locale in locales(checkout)}
    config = {
        "languages": languages,
        "disableKinds": ["taxonomy", "term", "rss"],
        "markup": {"goldmark": {"renderer": {"unsafe": True}}},
    }
    (site / "hugo.json").write_text(json.dumps(config))
    (site / "layouts/_default").mkdir(parents=True)
    for name in ("single", "list"):
        (site / f"layouts/_default/{name}.html").write_text(
            "<!doctype html><title>{{ .Title }}</title>{{ .Content }}"
        )
    return [program, "--quiet"], site
