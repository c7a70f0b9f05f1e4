"""Shortcodes, MDX components and directives. Each becomes Markdown, by a Jinja template."""
