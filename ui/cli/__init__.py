"""The `mlp-sandbox` command."""
