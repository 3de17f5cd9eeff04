"""Everything in MLP Sandbox that is not Qt."""

__version__ = "0.1.0"
