"""Kubernetes CustomResourceDefinitions: a reference page for each kind."""
