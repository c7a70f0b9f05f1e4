"""All that touches MkDocs."""
