"""Code that the `crd` and `helm` formats share, to generate and compare reference pages."""
