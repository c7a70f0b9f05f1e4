"""Git repositories and folders, read as trees of files, and the lock file that pins them."""
