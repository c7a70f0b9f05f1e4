"""The parts of `guidebook add`."""
