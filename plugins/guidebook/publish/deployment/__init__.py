"""Deploy to a branch that also has other files, such as a `gh-pages` that hosts a package index too."""
