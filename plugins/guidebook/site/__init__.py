"""The MkDocs adapter. It hands composed editions to MkDocs and the theme, which render them."""
