"""A git working tree, and how it differs from one of its commits."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from msgspec import Struct

from guidebook.sources.git import ask, git
from guidebook.support.file_names import is_markdown

# How much of a folder is on disk. "partial" and "left out" occur only in a sparse checkout, and "absent"
# means that the folder does not exist at all.
Presence = Literal["whole", "partial", "left out", "absent"]


class Checkout(Struct, frozen=True):
    root: Path

    @property
    def index_file(self) -> Path:
        return self.root / ask(self.root, "rev-parse", "--git-path", "index")

    def commit_of(self, ref: str) -> str:
        """Return the commit of a ref, or "" if there is no such ref."""
        return ask(self.root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def heads(self) -> list[str]:
        """Return the working tree's parent commits: any that are being merged, and HEAD."""
        file = self.root / ask(self.root, "rev-parse", "--git-path", "MERGE_HEAD")
        return [*(file.read_text(encoding="utf-8").split() if file.is_file() else ()), "HEAD"]

    def changes(self, commit: str) -> dict[Path, Path | None]:
        """Map each file that differs from `commit` to its path in that commit. A new file maps to None."""
        # Run `git diff` on a copy of the index, since it rewrites the index when a file's timestamp changes.
        with TemporaryDirectory(prefix="guidebook-") as folder:
            own, index = self.index_file, Path(folder, "index")
            if own.is_file():
                shutil.copy2(own, index)
            flags = "--name-status", "--find-renames", "--no-ext-diff"
            fields = iter(self._listed("diff", *flags, commit, "--", index=index))
        changes: dict[Path, Path | None] = {}
        for status in fields:
            old = self.root / next(fields)
            changes[self.root / next(fields) if status[0] in "RC" else old] = None if status == "A" else old
        return changes | {
            self.root / name: None for name in self._listed("ls-files", "--others", "--exclude-standard")
        }

    def presence(self, folder: str) -> Presence:
        skipped = self.left_out(folder)
        if not (self.root / folder).is_dir():
            return "left out" if skipped else "absent"
        return "partial" if any(map(is_markdown, skipped)) else "whole"

    def left_out(self, folder: str = "") -> list[str]:
        """Return the files below a folder that a sparse checkout does not have on disk."""
        listed = self._listed("ls-files", "-t", "--", f":(literal){folder or '.'}")
        return [each[2:] for each in listed if each.startswith("S ") and not (self.root / each[2:]).exists()]

    def had(self, commit: str, path: str) -> bool:
        return bool(ask(self.root, "rev-parse", "--verify", "--quiet", f"{commit}:{path}"))

    def content_at(self, commit: str, path: Path) -> bytes:
        return git(self.root, "cat-file", "blob", f"{commit}:{path.relative_to(self.root).as_posix()}")

    def parents_of_losses(self, marker: Path) -> list[str]:
        """Return the parent of each commit that deleted a recently added Markdown file.

        "Recently" means after the last commit that changed the file at the path `marker`, such as the lock
        file.
        """
        if not (
            since := ask(self.root, "rev-list", "-1", "--first-parent", "HEAD", "--", f":(literal){marker}")
        ):
            return []
        flags = "--first-parent -m --reverse --name-status --no-renames --no-show-signature --format=%x01%P"
        fields = iter(
            self._listed("log", *flags.split(), f"{since}..HEAD", "--", ":(icase)*.md", ":(icase)*.mdx")
        )
        added, parents, parent = set(), [], ""
        for field in map(str.strip, fields):
            if field.startswith("\x01"):
                parent = field[1:].partition(" ")[0]
            elif (name := next(fields)) in added and field == "D":
                parents.append(parent)
            elif field == "A":
                added.add(name)
        return list(dict.fromkeys(parents))

    def is_tracked(self, path: Path) -> bool:
        return bool(ask(self.root, "ls-files", "--", f":(literal){path}"))

    def is_committed(self, path: Path) -> bool:
        """Whether the file on disk is identical to its version in HEAD.

        This avoids `git diff`, which would rely on the index's cached state and could rewrite the index.
        """
        if not path.is_relative_to(self.root):
            return False
        name = path.relative_to(self.root).as_posix()
        if path.is_symlink():
            return ask(self.root, "cat-file", "blob", f"HEAD:{name}") == str(path.readlink())
        stored = ask(self.root, "rev-parse", "--verify", "--quiet", f"HEAD:{name}")
        return bool(stored) and stored == ask(self.root, "hash-object", "--", name)

    def copy_to(self, folder: Path, commit: str, needed: Iterable[Path]) -> None:
        """Check out `commit` into `folder`.

        Files in `needed` that git does not check out, such as ignored files and those in submodules, are
        copied from this working tree.
        """
        git(self.root, "clone", "--quiet", "--shared", "--no-checkout", "--template=", ".", str(folder))
        # Turn off Git LFS downloads and the user's git hooks.
        plain = {
            "filter.lfs.smudge": "",
            "filter.lfs.process": "",
            "filter.lfs.required": "false",
            "core.hooksPath": str(folder / ".git/none"),
        }
        git(folder, "checkout", "--quiet", "--detach", commit, config=plain)
        # Make the copy ignore the same files as this checkout, even if the commit lacks the rule for them.
        ignored = self._listed("ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
        rules = ("/" + re.sub(r"[^\w/\n]", r"\\\g<0>", name) for name in ignored)
        (folder / ".git/info").mkdir(exist_ok=True)
        (folder / ".git/info/exclude").write_bytes("\n".join(rules).encode(errors="surrogateescape"))
        changed = self.changes(commit)
        for path in needed:
            copy = folder / path.relative_to(self.root)
            # Check the resolved path too, since git reports a file in a symlinked folder by its real path.
            is_changed = path in changed or path.resolve() in changed
            if not is_changed and path.is_file() and copy.resolve().is_relative_to(folder.resolve()):
                is_same = copy.is_file() and copy.stat().st_size == path.stat().st_size
                if not is_same and not copy.is_dir():
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)

    def _listed(self, command: str, *arguments: str, index: Path | None = None) -> list[str]:
        output = git(self.root, command, "-z", *arguments, index=index)
        return output.decode(errors="surrogateescape").split("\0")[:-1]


def checkout_of(folder: Path) -> Checkout | None:
    root = ask(folder, "rev-parse", "--show-toplevel")
    return Checkout(Path(root).resolve()) if root else None
