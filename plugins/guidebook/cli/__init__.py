"""The `guidebook` command."""
