"""Comparing two sites: a preview's report, `guidebook diff`, and what `guidebook update` says."""
