"""Starts MLP Sandbox from a checkout; the same as the installed `mlp-sandbox` command."""

from ui.__main__ import run

if __name__ == "__main__":
    run()
