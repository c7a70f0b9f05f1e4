"""Write a `requirements.txt` that installs the Guidebook that is running, and the site's other packages."""

import base64
import hashlib
import json
import re
from importlib.metadata import Distribution, distribution
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from guidebook.editing.plans import PlannedSite
from guidebook.editing.starting.git_settings import appended
from guidebook.editing.starting.new_site import Step
from guidebook.editing.starting.site_packages import (
    OWN_NAME,
    conflicting_pins,
    installed_extras,
    package_name,
    site_packages,
)
from guidebook.sources.forge import is_remote
from guidebook.support.credentials import without_credentials
from guidebook.support.disk import files_below
from guidebook.support.text import decode
from guidebook.support.values import mapping
from guidebook_templates import FOLDER

_STAND_IN = "wheels/mkdocs_material-9.999+materialx-py3-none-any.whl"
# Matches a requirement that is a URL, or the path of a wheel or a folder.
_NAMES_A_PLACE = re.compile(rb"(?im)^((?>[^#\n]*?guidebook)[^#\n]*[@/]|[^#\n/]*+/[^#\n]*guidebook)")


def plan_requirements(site: PlannedSite) -> Step:
    """Plan a new `requirements.txt`, or add the missing lines to the existing one.

    Guidebook is always required by URL or as a wheel, never by its bare name, because anyone could register
    that name on a package index.
    """
    file, needed, wheels, tasks = site.folder / "requirements.txt", {}, {}, []
    written = file.read_bytes() if file.exists() else b""
    listed = set(map(package_name, decode(written, strict=False).splitlines()))
    settings = site.read_settings(site.config_file) if site.config_file.exists() else {}
    lines = []
    if not _NAMES_A_PLACE.search(written):
        own = distribution(OWN_NAME)
        name = f"wheels/mkdocs_guidebook-{own.version}-py3-none-any.whl"
        extra = f"[{','.join(extras)}]" if (extras := installed_extras()) else ""
        needed[OWN_NAME] = f"{OWN_NAME}{extra} @ {url}" if (url := _install_url(own)) else f"./{name}{extra}"
        if not url and not (site.folder / name).exists():
            wheels[site.folder / name] = _own_wheel()
            lines.append(f"Write {name}, since this Guidebook came from no URL. Commit it too.")
    if _uses_materialx(settings) and _STAND_IN.encode() not in written:
        needed["mkdocs-material"] = f"./{_STAND_IN}"
        wheels[site.folder / _STAND_IN] = _stand_in_wheel()
        lines.append(f"Write {_STAND_IN}, which installs MaterialX in place of Material. Commit it too.")
    for name, package in site_packages(site.config_file, settings).items():
        if name in listed:
            continue
        if line := _pinned(package):
            needed[name] = line
        else:
            tasks.append(
                f"make requirements.txt install {name}, which came from a place that CI may not have"
            )
    site = site.with_files(wheels)
    if not needed:
        return Step(site, lines, tasks)
    conflicts = conflicting_pins(decode(written, strict=False))
    tasks += [f"change the line {pin} in requirements.txt: Guidebook needs {own}" for pin, own in conflicts]
    if written.strip() and (conflicts or listed & needed.keys() or not _can_be_extended(written)):
        task = f"add {' and '.join(needed.values())} to requirements.txt"
        if replaced := sorted(listed & needed.keys()):
            task += f", in place of any line that names {' or '.join(replaced)}"
        return Step(site, lines, [task, *tasks])
    lines.append(
        f"Add a line for {', '.join(needed)} to requirements.txt." if written else "Write requirements.txt."
    )
    return Step(site.with_files({file: appended(written, list(needed.values()))}), lines, tasks)


def _can_be_extended(written: bytes) -> bool:
    """Whether it is safe to append lines to this requirements file.

    It must already list MkDocs or a related package, use no hashes, and include no other files.
    """
    is_for_docs = re.search(rb"(?im)^[^#\n]*(mk|proper)docs", written)
    return bool(is_for_docs) and not re.search(rb"(?m)--hash|^[ \t]*(-[rc]|--req|--cons)", written)


def _uses_materialx(settings: dict[str, Any]) -> bool:
    theme = settings.get("theme")
    return "materialx" in (theme, mapping(theme).get("name"))


def _pinned(package: Distribution) -> str | None:
    """Return a requirements.txt line that pins the installed package to its version, commit or archive.

    Return None if that is impossible, as for a package that was installed from a local folder.
    """
    if not package.read_text("direct_url.json"):
        return f"{package.name}=={package.version}"
    return (url := _install_url(package)) and f"{package.name} @ {url}"


def _install_url(package: Distribution) -> str | None:
    """Return the URL of the commit or archive that pip installed from, or None if that is not remote."""
    origin = json.loads(package.read_text("direct_url.json") or "{}")
    url = without_credentials(origin.get("url", ""))
    if not is_remote(url) or url.startswith("file:"):
        return None
    folder = f"subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    if vcs := origin.get("vcs_info"):
        return f"{vcs.get('vcs', 'git')}+{url}@{vcs['commit_id']}#{folder}".removesuffix("#")
    sha256 = origin.get("archive_info", {}).get("hashes", {}).get("sha256")
    return f"{url}#sha256={sha256}&{folder}".removesuffix("&") if sha256 else None


def _own_wheel() -> bytes:
    """Pack the installed files as a wheel."""
    installed = distribution(OWN_NAME)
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

    MaterialX and Material install the same files, and pip cannot skip a dependency. This wheel satisfies
    Guidebook's dependency on Material without installing Material.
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
