"""Turning a guide's Markdown and components into an article, once for all editions."""
