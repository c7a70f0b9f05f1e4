"""Compose the site as plain values that a theme can render. Start at `editions.composer`."""
