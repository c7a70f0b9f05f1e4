"""The source formats: one folder each, listed in `registry`. All return the types of `model`."""
