"""Preview and check the guides in a code repository's checkout, for `preview` and `check --site`."""
