"""`mkdocs serve`: the page that is being looked at is built first, and the whole site afterwards."""
