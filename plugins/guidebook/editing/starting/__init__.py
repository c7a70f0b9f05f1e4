"""What `guidebook init` writes: a new site, or the plugin in a site that exists."""
