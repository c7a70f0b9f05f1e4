"""Expand shortcodes, MDX components and directives into Markdown, using a Jinja template for each."""
