"""Compare two sites, for a preview's report and the output of `guidebook diff` and `guidebook update`."""
