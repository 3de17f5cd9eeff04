"""The command line and everything Qt."""
