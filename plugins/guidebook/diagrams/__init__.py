"""Mermaid to inline SVG."""
