"""The lock file, the baseline and the manifest, and the code that upgrades their older formats."""
