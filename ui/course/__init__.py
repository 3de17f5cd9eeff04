"""Exercises and the built-in course, which is made of them."""
