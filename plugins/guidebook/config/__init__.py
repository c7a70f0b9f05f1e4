"""A site's configuration: its options, its environment variables, and the `Project` class."""
