"""The whole site as plain values, which a host only has to draw. `editions.composer` is the way in."""
