"""The addresses that Docusaurus's bundler gives the files that pages link to."""

import posixpath


def bundled_address(path: str, content: bytes, is_image: bool) -> str:
    # The bundler's digest, which Python no longer has.
    from Crypto.Hash import MD4

    name, suffix = posixpath.splitext(posixpath.basename(path))
    return f"assets/{'images' if is_image else 'files'}/{name}-{MD4.new(content).hexdigest()}{suffix}"
