"""Mermaid to inline SVG."""

# The prefix of all ids in a drawing. It is replaced by a unique one when the drawing is put on a page.
DIAGRAM_ID = "gb-unplaced"
