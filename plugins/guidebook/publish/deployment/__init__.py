"""Deploying to a branch that others write to as well, such as a `gh-pages` with a chart repository."""
