"""Write a minimal site into the user's cache, to preview a checkout's guides without a website."""

import posixpath
from pathlib import Path

from msgspec.structs import replace

from guidebook.editing.starting.configuration import Choices, configuration
from guidebook.editing.starting.detection import detect
from guidebook.editing.starting.places import flags_checked, open_source
from guidebook.links.svg_files import without_scripts
from guidebook.reading.model import Detected
from guidebook.sources.tree import Tree, is_below, join
from guidebook.support.disk import write_if_changed
from guidebook.support.text import digest


def write_site(root: Path, wanted: Path, cache: Path) -> Path:
    """Write a site for the guides that `init` would find, and return its mkdocs.yml.

    `root` is the checkout's root folder. `wanted` is the path to preview: `root` itself, a folder of guides,
    or one guide.
    """
    # Use the same folder on every run. The cache of rendered pages depends on the site's configuration, so a
    # new folder would mean rendering every page again.
    folder = cache / "previews" / digest(str(wanted))
    # The source is not `trusted`: the checkout may hold a stranger's pull request.
    place = {"repo": str(root)}
    with flags_checked():
        tree = open_source(place, None, folder).development_tree()
        detected = _detected(tree, join(wanted.relative_to(root).as_posix()))
    # Turn off analytics, so that a preview does not count as a visit. Also turn off `is_website`: a website's
    # menus need a home page, and the preview has none.
    identity = detected.identity and replace(detected.identity, analytics=None)
    detected = replace(detected, identity=identity, is_website=False)
    choices = Choices(
        place=place,
        default_version=None,
        for_host={},
        docs_dir="content",
        site_dir="site",
        components_dir="components",
    )
    (folder / choices.docs_dir).mkdir(parents=True, exist_ok=True)
    for name, image in identity.files.items() if identity else ():
        content = without_scripts(tree.read(image)) if image.lower().endswith(".svg") else tree.read(image)
        write_if_changed(folder / choices.docs_dir / name, content)
    write_if_changed(folder / "mkdocs.yml", configuration(detected, choices).encode())
    return folder / "mkdocs.yml"


def _detected(tree: Tree, path: str) -> Detected:
    if tree.is_folder(path):
        return detect(tree, path or None)[1]
    usual = detect(tree, None)[1]
    has_it = any(is_below(path, join(each.get("path", ""))) for each in usual.sources.values())
    return usual if has_it else detect(tree, posixpath.dirname(path))[1]
