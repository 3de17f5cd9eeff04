"""Whole exercises: handouts from a lecturer's copy, hand-ins, their marks and the gradebook."""
