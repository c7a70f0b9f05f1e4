"""The code that is specific to the Material theme."""
