"""All that knows the Material theme."""
