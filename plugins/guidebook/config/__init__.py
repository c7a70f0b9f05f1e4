"""What a site is configured with: the options, the environment, and the `Project` that holds them."""
