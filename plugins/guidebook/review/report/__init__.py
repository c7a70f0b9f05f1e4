"""A preview's report: what a change does to the site, and to each page."""
