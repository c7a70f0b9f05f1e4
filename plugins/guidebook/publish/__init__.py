"""Writing: the site's folder, host files, the manifest, the lock file, and a preview's report."""
