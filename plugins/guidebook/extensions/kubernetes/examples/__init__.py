"""Checks on the YAML and commands that readers copy."""
