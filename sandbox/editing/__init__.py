"""Edits. Each is a function from a state to a new state."""
