"""The lines of `.gitignore` and `.gitattributes` that bring a site, and only the site, into a commit."""

import re
from pathlib import Path

from guidebook.editing.plans import PlannedSite
from guidebook.sources.git import ask
from guidebook.support.text import decode


def with_git_settings(site: PlannedSite, site_dir: str) -> PlannedSite:
    """Return the site with the lines that the two files lack. All its other files must be planned by now."""
    folder = site.folder.resolve()
    planned = [each.relative_to(folder) for each in site.files if each.is_relative_to(folder)]
    # Anchor the patterns, since the repository may have other folders of these names.
    ignored = _lacking(folder / ".gitignore", [f"/{name}/" for name in (".cache", site_dir)])
    # Forges fold the lock file in diffs, and git merges it by keeping the lines of both sides.
    attributes = ["guidebook.lock linguist-generated gitlab-generated merge=union"]
    if any(each.suffix == ".whl" for each in planned):
        # A rule such as `* text eol=lf` would corrupt a wheel, and a checkout may lack the files of LFS.
        attributes.append("wheels/mkdocs_*.whl binary -filter")
    added = {
        folder / ".gitignore": [*ignored, *_exceptions(folder, planned)],
        folder / ".gitattributes": _lacking(folder / ".gitattributes", attributes),
    }
    return site.with_files({file: appended(_content(file), lines) for file, lines in added.items() if lines})


def appended(content: bytes, lines: list[str]) -> bytes:
    """Return a file's content with more lines, which end as its own do."""
    end = b"\r\n" if b"\r\n" in content else b"\n"
    return content + (b"" if content[-1:] in b"\n" else end) + b"".join(each.encode() + end for each in lines)


def _exceptions(folder: Path, files: list[Path]) -> list[str]:
    """Return the patterns that let git see those of the files that it ignores."""
    # A site in an ignored folder is not meant for this repository.
    if not files or not folder.is_dir() or ask(folder, "check-ignore", f"{folder}/"):
        return []
    folders = {f"{parent.as_posix()}/" for each in files for parent in each.parents[:-1]}
    names = sorted(folders | {each.as_posix() for each in files})
    patterns = []
    for name in ask(folder, "-c", "core.quotePath=false", "check-ignore", "--", *names).splitlines():
        pattern = re.sub(r"[*?\[]", r"\\\g<0>", name)
        patterns.append(f"!/{pattern}")
        if name in folders and (folder / name).exists():
            # What the folder holds already stays ignored.
            patterns.append(f"/{pattern}*")
    return patterns


def _lacking(file: Path, lines: list[str]) -> list[str]:
    known = set(map(_pattern, decode(_content(file), strict=False).splitlines()))
    return [line for line in lines if _pattern(line) not in known]


def _pattern(line: str) -> str:
    return line.strip().partition(" ")[0].strip("/")


def _content(file: Path) -> bytes:
    return file.read_bytes() if file.exists() else b""
