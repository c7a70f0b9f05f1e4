"""Helm charts: a reference page for the values of each."""
