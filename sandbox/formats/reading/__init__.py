"""From the sections of a project file to a state, checking that they fit one another."""
