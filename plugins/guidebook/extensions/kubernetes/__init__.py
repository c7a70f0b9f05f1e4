"""Support for Kubernetes and Helm: reference pages, checks of examples, and reports of breaking changes."""
