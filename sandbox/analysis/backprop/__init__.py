"""One training step, worked out in numbers, and the marking of a learner's own working."""
