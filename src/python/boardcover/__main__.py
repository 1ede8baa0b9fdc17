"""The `boardcover` command."""

import sys

from . import _native


def main() -> None:
    """Runs the command on this process's arguments, and exits with its code."""
    sys.exit(_native.run(["boardcover", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
