"""Commands that change files: `init`, `add`, `adopt`, `release` and `backport`."""
