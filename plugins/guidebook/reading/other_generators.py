"""Recognise site generators that Guidebook does not support. Their pages are read as plain Markdown."""

from guidebook.sources.tree import Tree, enclosing_folders, join

# Each generator's name, with a file or folder that identifies it.
_GENERATORS = (
    ("Sphinx", "conf.py"),
    ("VitePress", ".vitepress"),
    ("VuePress", ".vuepress"),
    ("Jekyll", "_config.yml"),
    ("Starlight", "astro.config.mjs"),
    ("Antora", "antora.yml"),
    ("Quarto", "_quarto.yml"),
    ("Nextra", "theme.config.tsx"),
    ("Docsify", "_sidebar.md"),
    ("Zensical", "zensical.toml"),
    ("GitBook", ".gitbook.yaml"),
    ("Docusaurus 1", "website/siteConfig.js"),
    ("pydoc-markdown", "pydoc-markdown.yml"),
    ("DocFX", "docfx.json"),
    ("Retype", "retype.yml"),
    ("Rspress", "rspress.config.ts"),
    ("Mintlify", "mint.json"),
    ("Fumadocs", "source.config.ts"),
    ("Starlight", "astro.config.ts"),
    ("mdBook and a generated SUMMARY.md", "book.toml"),
)


def other_generator(tree: Tree, path: str) -> str | None:
    """Return the name of the generator that the pages in this folder were written for, if any."""
    inner = (join(path, name) for name, is_folder in tree.entries(path).items() if is_folder)
    for folder in (path, *inner, *enclosing_folders(path)[1:]):
        for name, file in _GENERATORS:
            if tree.locate(join(folder, file)) is not None:
                return name
    return None
