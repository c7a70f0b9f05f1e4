"""Check a built site's reference pages against the CRDs in git: every field, and each "since".

Usage: python benchmarks/reference.py REPO CRD_FOLDER FOLDER=REF [FOLDER=REF ...]

Each FOLDER holds one version's reference pages, and the oldest comes first.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from selectolax.lexbor import LexborHTMLParser


def paths_of(schema: dict[str, Any], prefix: str) -> Iterator[str]:
    yield from paths_of(schema["items"], prefix) if "items" in schema else ()
    if isinstance(values := schema.get("additionalProperties"), dict):
        yield from paths_of(values, f"{prefix}*.")
    for name, inner in schema.get("properties", {}).items():
        if prefix or name not in ("apiVersion", "kind", "metadata"):
            yield prefix + name
            yield from paths_of(inner, f"{prefix}{name}.")


def kinds_at(repo: str, folder: str, ref: str) -> dict[str, set[str]]:
    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", "-C", repo, *arguments], text=True)

    kinds = {}
    for name in git("ls-tree", "-r", "--name-only", ref, folder).split():
        if "/bases/" in name:
            for crd in filter(None, yaml.load_all(git("show", f"{ref}:{name}"), yaml.CSafeLoader)):
                (stored,) = (each for each in crd["spec"]["versions"] if each["storage"])
                fields = paths_of(stored["schema"]["openAPIV3Schema"], "")
                kinds[crd["spec"]["names"]["kind"].lower()] = set(fields)
    return kinds


def main(repo: str, folder: str, *versions: str) -> None:
    earlier: dict[str, dict[str, str]] = {}
    found = missing = wrong = 0
    for pages, _, ref in (each.partition("=") for each in versions):
        name, now = next(iter(re.findall(r"v\d[\d.]*", pages)), "latest"), {}
        for kind, paths in kinds_at(repo, folder, ref).items():
            now[kind] = {path: earlier[kind].get(path, name) if kind in earlier else "" for path in paths}
            page = LexborHTMLParser(Path(pages, kind, "index.html").read_text())
            rows = page.css(".gb-tree .gb-row")
            if paths and not rows:
                sys.exit(f"{pages}/{kind} has no tree of fields; is it a redirect?")
            traits = {row.css(".gb-field")[0].id: row.css(".gb-traits")[0] for row in rows}
            embedded = tuple(f"{path}." for path, each in traits.items() if each.css("a"))
            for path in (each for each in paths if not each.startswith(embedded)):
                said = re.findall(r"since (\S+)", traits[path].text()) if path in traits else []
                found, missing = found + (path in traits), missing + (path not in traits)
                wrong += "".join(said) != now[kind][path]
        earlier = now
    print(f'{found} fields found, {missing} missing, {wrong} with a wrong "since"')


if __name__ == "__main__":
    main(*sys.argv[1:])
