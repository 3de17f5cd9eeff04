"""What the worker does next, and for how long."""
