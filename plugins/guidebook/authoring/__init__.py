"""A code repository seen from the website: what `preview` and `check --site` need to know."""
