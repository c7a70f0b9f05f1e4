"""Corrections: the site's own patches, which are applied to each version of a source before it is read."""
