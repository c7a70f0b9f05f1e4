"""Relate a code repository's checkout to its website, for `preview` and `check --site`."""
