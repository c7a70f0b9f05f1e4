"""Read every version of every source, using the reader for the source's format."""
