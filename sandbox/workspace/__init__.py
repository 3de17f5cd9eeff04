"""The one owner of the current state: edits, timeline, undo and jobs for the worker."""
