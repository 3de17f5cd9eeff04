"""Exercises and lessons: their pages, goals, rules and marking."""
