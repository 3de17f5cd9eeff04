"""Everything in MLP Sandbox that is not Qt."""
