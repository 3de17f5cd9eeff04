"""The mathematics. Read it in this order: network, activations, losses, passes, optimisers, step.

Those six files are plain NumPy and run as they stand. `running/` makes the same code fast.
"""
