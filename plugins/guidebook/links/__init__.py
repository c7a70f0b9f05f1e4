"""Resolve the target of every link, image and old address."""
