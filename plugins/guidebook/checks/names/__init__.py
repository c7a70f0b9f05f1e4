"""The `unknown-name` check: find flags, settings and other names in guides that the code does not define."""
