"""Pure functions from a state to the arrays and findings that a picture shows."""
