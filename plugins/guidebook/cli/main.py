"""The entry point of the `guidebook` command."""

import sys


def main() -> None:
    try:
        # Import inside the `try`, because the imports are slow enough for a user to press Ctrl-C during them.
        from guidebook.cli.commands import run

        run()
    except KeyboardInterrupt:
        # Exit with the message that Click prints when a running command is interrupted.
        sys.exit("\nAborted!")
