"""Read each source in each of its versions, by its format."""
