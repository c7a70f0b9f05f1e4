"""Publish guides from the repositories where they are written. `book.assemble` shows the stages."""
