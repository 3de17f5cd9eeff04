"""Between the widgets and the workspace: commands, frames, the worker and files."""
