"""Which panels are on show and where, as plain values."""
