"""Starts MLP Sandbox from a checkout; the same as the installed `mlp-sandbox` command."""

import sys

from ui.cli import main

if __name__ == "__main__":
    sys.exit(main())
