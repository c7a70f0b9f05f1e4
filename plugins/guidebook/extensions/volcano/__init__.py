"""Volcano's queue hierarchies: their notation, rules and pictures."""
