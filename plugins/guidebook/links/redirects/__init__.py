"""The site's redirects, each resolved to a single hop. `plan` sets their precedence."""
