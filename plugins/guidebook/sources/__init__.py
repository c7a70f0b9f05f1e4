"""Git repositories and folders, read as trees of files."""
