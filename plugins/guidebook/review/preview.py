"""Detect whether this build is a deploy preview, from the host's environment variables."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from msgspec.structs import replace

from guidebook.config.project import Project
from guidebook.stored.manifest import MANIFEST


class Preview(Struct, frozen=True):
    site_url: str
    # The built site to compare with: a folder or a URL.
    old_site: str | None
    review: str
    cause: str


def detect_preview(environment: Mapping[str, str], project: Project) -> Preview | None:
    options, site_url, folder = project.options.preview, project.site_url, project.config_file.parent
    ours = environment.get("GUIDEBOOK_PREVIEW", "")
    if ours.lower() in ("0", "false", "no"):
        return None
    on_netlify = environment.get("CONTEXT") in ("deploy-preview", "branch-deploy")
    branch = environment.get("CF_PAGES_BRANCH")
    on_cloudflare = bool(branch) and branch not in options.production_branches
    if ours:
        cause = "GUIDEBOOK_PREVIEW is set"
    elif on_netlify:
        cause = f"CONTEXT is {environment['CONTEXT']}"
    elif on_cloudflare:
        cause = f"the branch {branch!r} is not in `preview.production_branches`"
    else:
        return None
    hosted_url = environment.get("DEPLOY_PRIME_URL") or environment.get("CF_PAGES_URL")
    own_url = ours if "://" in ours else hosted_url or site_url
    configured = options.baseline and (
        options.baseline if "://" in options.baseline else str(folder / options.baseline)
    )
    # Netlify's `URL` is the production site's.
    production = site_url or (environment.get("URL") if on_netlify else None)
    old_site = environment.get("GUIDEBOOK_PREVIEW_BASELINE") or configured or production
    return Preview(own_url and f"{own_url.rstrip('/')}/", old_site, environment.get("REVIEW_ID", ""), cause)


@contextmanager
def old_site_kept(preview: Preview | None, site_dir: Path) -> Iterator[Preview | None]:
    """Protect the site that a preview is compared with from being overwritten by the build.

    If that site is in `site_dir`, copy it to a temporary folder and yield a preview that points to the copy.
    Otherwise yield `preview` unchanged.
    """
    is_overwritten = preview and Path(preview.old_site or "").resolve() == site_dir.resolve()
    if preview and is_overwritten and (site_dir / MANIFEST).exists():
        with TemporaryDirectory(prefix="guidebook-") as copy:
            shutil.copytree(site_dir, copy, symlinks=True, dirs_exist_ok=True)
            yield replace(preview, old_site=copy)
    else:
        yield preview
