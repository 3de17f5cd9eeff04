"""What is wrong with a network or a run."""
