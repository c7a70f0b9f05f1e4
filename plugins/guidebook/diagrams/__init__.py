"""Mermaid to inline SVG, and queue trees to Mermaid."""
