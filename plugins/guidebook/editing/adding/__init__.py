"""What `guidebook add` and `guidebook adopt` write: a new source, in the place of its hand copies."""
