"""The check `unknown-name`: the names that guides give, against the code of their version."""
