"""Compute the site's redirects, each resolved to a single hop. `plan.py` sets their precedence."""
