"""One file a panel, found by its `key`. Panels do not import one another."""
