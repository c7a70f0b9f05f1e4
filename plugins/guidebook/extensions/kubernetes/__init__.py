"""Kubernetes and Helm: reference pages, checks of the examples, and what can break an upgrade."""
