"""Stand-alone NumPy and PyTorch scripts."""
