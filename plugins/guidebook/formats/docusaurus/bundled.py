"""The copies of linked documents that Docusaurus's bundler has made under hashed names."""

from guidebook.formats.docusaurus.config import find_root
from guidebook.reading.model import Request
from guidebook.sources.tree import below, join


def bundled_files(request: Request) -> dict[str, str]:
    """Return each one's address and its path in the build folder, which need not exist."""
    build = join(find_root(request.tree, join(request.options.path)) or "", "build")
    return {below(path, build): path for path in request.tree.files(f"{build}/assets/files")}
