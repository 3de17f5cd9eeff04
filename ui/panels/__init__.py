"""One file a panel. Panels do not import one another."""
