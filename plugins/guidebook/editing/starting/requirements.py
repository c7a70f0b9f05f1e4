"""Write a `requirements.txt` that installs exactly the Guidebook that is running."""

import base64
import hashlib
import json
import re
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from guidebook.editing.plans import PlannedSite
from guidebook.editing.starting.new_site import Step
from guidebook.sources.forge import is_remote
from guidebook.support.credentials import without_credentials
from guidebook.support.disk import files_below
from guidebook.support.values import mapping
from guidebook_templates import FOLDER

_NAME = "mkdocs-guidebook"
_STAND_IN = "wheels/mkdocs_material-9.999+materialx-py3-none-any.whl"
# Matches a requirement that is a URL, or the path of a wheel or a folder.
_NAMES_A_PLACE = re.compile(rb"(?im)^((?>[^#\n]*?guidebook)[^#\n]*[@/]|[^#\n/]*+/[^#\n]*guidebook)")


def plan_requirements(site: PlannedSite) -> Step:
    """Plan `requirements.txt`, or say which lines the one that exists lacks.

    It never has the bare name, which belongs to whoever registers it on a package index.
    """
    file, lines, needed = site.folder / "requirements.txt", [], {}
    written = file.read_bytes() if file.exists() else b""
    if not _NAMES_A_PLACE.search(written):
        name = f"wheels/mkdocs_guidebook-{distribution(_NAME).version}-py3-none-any.whl"
        needed[_NAME] = (url := _install_url()) or f"./{name}"
        if not url and not (site.folder / name).exists():
            site = site.with_files({site.folder / name: _own_wheel()})
            lines.append(f"Write {name}, since this Guidebook came from no URL. Commit it too.")
    if _uses_materialx(site) and _STAND_IN.encode() not in written:
        needed["mkdocs-material"] = f"./{_STAND_IN}"
        site = site.with_files({site.folder / _STAND_IN: _stand_in_wheel()})
        lines.append(f"Write {_STAND_IN}, which installs MaterialX in place of Material. Commit it too.")
    if file.exists():
        task = "add {line} to requirements.txt, in place of any line that names {name}"
        return Step(site, lines, [task.format(line=line, name=name) for name, line in needed.items()])
    content = "".join(f"{line}\n" for line in needed.values()).encode()
    return Step(site.with_files({file: content}), [*lines, "Write requirements.txt."], [])


def _uses_materialx(site: PlannedSite) -> bool:
    theme = site.read_settings(site.config_file).get("theme") if site.config_file.exists() else None
    return "materialx" in (theme, mapping(theme).get("name"))


def _install_url() -> str | None:
    """Return the requirement for the commit or the archive that pip installed, if a host can reach that."""
    origin = json.loads(distribution(_NAME).read_text("direct_url.json") or "{}")
    url = without_credentials(origin.get("url", ""))
    if not is_remote(url) or url.startswith("file:"):
        return None
    if "vcs_info" in origin:
        return f"{_NAME} @ git+{url}@{origin['vcs_info']['commit_id']}"
    sha256 = origin.get("archive_info", {}).get("hashes", {}).get("sha256")
    return f"{_NAME} @ {url}#sha256={sha256}" if sha256 else None


def _own_wheel() -> bytes:
    """Pack the installed files as a wheel."""
    installed = distribution(_NAME)
    info = f"mkdocs_guidebook-{installed.version}.dist-info"
    packages = {"guidebook": Path(__file__).parents[2], "guidebook_templates": FOLDER}
    files = {
        f"{package}/{name}": path.read_bytes()
        for package, folder in packages.items()
        for name, path in files_below(folder)
        if "/." not in f"/{name}"
    }
    files[f"{info}/METADATA"] = (
        installed.read_text("METADATA") or installed.read_text("PKG-INFO") or ""
    ).encode()
    files[f"{info}/entry_points.txt"] = (installed.read_text("entry_points.txt") or "").encode()
    return _wheel(info, files)


def _stand_in_wheel() -> bytes:
    """Pack an empty `mkdocs-material` that depends on MaterialX.

    Both themes write the same files, and pip cannot leave a dependency out. This meets ours on Material.
    """
    info = "mkdocs_material-9.999+materialx.dist-info"
    metadata = b"Metadata-Version: 2.1\nName: mkdocs-material\nVersion: 9.999+materialx\n"
    return _wheel(info, {f"{info}/METADATA": metadata + b"Requires-Dist: mkdocs-materialx>=10.2,<11\n"})


def _wheel(info: str, files: dict[str, bytes]) -> bytes:
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    hashes = {name: base64.urlsafe_b64encode(hashlib.sha256(each).digest()) for name, each in files.items()}
    record = [
        f"{name},sha256={each.decode().rstrip('=')},{len(files[name])}\n" for name, each in hashes.items()
    ]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    output = BytesIO()
    with ZipFile(output, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return output.getvalue()
