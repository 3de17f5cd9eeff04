"""Pictures, animations and files that leave the window."""
