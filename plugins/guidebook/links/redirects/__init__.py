"""Every redirect of the site, each leading to its end in one rule. `plan` gives their precedence."""
