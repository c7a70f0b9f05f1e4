"""Add lines to `.gitignore` and `.gitattributes`, so that git commits the site but not its build output."""

import re
from pathlib import Path

from guidebook.editing.plans import PlannedSite
from guidebook.sources.git import ask
from guidebook.support.text import decode


def with_git_settings(site: PlannedSite, site_dir: str) -> PlannedSite:
    """Add the missing lines to `.gitignore` and `.gitattributes`. All other files must be planned first."""
    folder = site.folder.resolve()
    planned = [each.relative_to(folder) for each in site.files if each.is_relative_to(folder)]
    # Start each pattern with `/`, so that it does not match subfolders with the same name.
    ignored = _lacking(folder / ".gitignore", [f"/{name}/" for name in (".cache", site_dir)])
    # These make GitHub and GitLab collapse the lock file in diffs, and make git
    # merge it by keeping both sides.
    attributes = ["guidebook.lock linguist-generated gitlab-generated merge=union"]
    if any(each.suffix == ".whl" for each in planned):
        # Store wheels as ordinary binary files. A rule such as `* text eol=lf` would corrupt them, and files
        # in Git LFS may be missing from a checkout.
        attributes.append("wheels/mkdocs_*.whl binary -filter")
    added = {
        folder / ".gitignore": [*ignored, *_exceptions(folder, planned)],
        folder / ".gitattributes": _lacking(folder / ".gitattributes", attributes),
    }
    return site.with_files({file: appended(_content(file), lines) for file, lines in added.items() if lines})


def appended(content: bytes, lines: list[str]) -> bytes:
    """Append lines to a file's content, using the file's own line endings."""
    end = b"\r\n" if b"\r\n" in content else b"\n"
    return content + (b"" if content[-1:] in b"\n" else end) + b"".join(each.encode() + end for each in lines)


def _exceptions(folder: Path, files: list[Path]) -> list[str]:
    """Return `!` patterns for `.gitignore` that un-ignore any of these files that git currently ignores."""
    # Add none if the whole site folder is ignored, since the site is then not meant to be committed here.
    if not files or not folder.is_dir() or ask(folder, "check-ignore", f"{folder}/"):
        return []
    folders = {f"{parent.as_posix()}/" for each in files for parent in each.parents[:-1]}
    names = sorted(folders | {each.as_posix() for each in files})
    patterns = []
    for name in ask(folder, "-c", "core.quotePath=false", "check-ignore", "--", *names).splitlines():
        pattern = re.sub(r"[*?\[]", r"\\\g<0>", name)
        patterns.append(f"!/{pattern}")
        if name in folders and (folder / name).exists():
            # Un-ignoring the folder would un-ignore its existing files too, so ignore its contents again. The
            # planned files get their own `!` patterns after this one.
            patterns.append(f"/{pattern}*")
    return patterns


def _lacking(file: Path, lines: list[str]) -> list[str]:
    known = set(map(_pattern, decode(_content(file), strict=False).splitlines()))
    return [line for line in lines if _pattern(line) not in known]


def _pattern(line: str) -> str:
    return line.strip().partition(" ")[0].strip("/")


def _content(file: Path) -> bytes:
    return file.read_bytes() if file.exists() else b""
