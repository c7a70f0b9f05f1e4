"""The parts of `guidebook init`."""
