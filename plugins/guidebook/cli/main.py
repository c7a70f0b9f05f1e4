"""The entry point of the `guidebook` command."""

import sys


def main() -> None:
    try:
        # Imported here, since the imports take long enough for a user to interrupt them.
        from guidebook.cli.commands import run

        run()
    except KeyboardInterrupt:
        # Click ends in the same way once a command runs.
        sys.exit("\nAborted!")
