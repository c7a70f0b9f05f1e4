"""Every redirect of the site, each leading to its end in one hop. `plan` gives their precedence."""
