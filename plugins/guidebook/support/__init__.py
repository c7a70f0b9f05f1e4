"""Helpers that know nothing about sites: text, data files, the disk, the cache and worker processes."""
