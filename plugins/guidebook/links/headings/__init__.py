"""Redirect the anchors of renamed or moved headings to their current locations."""
