"""Docusaurus sites: their configuration, documents and sidebars."""
