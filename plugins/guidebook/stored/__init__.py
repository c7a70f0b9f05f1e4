"""The files that outlast a release: the lock file, the baseline and the manifest, with their migrations."""
