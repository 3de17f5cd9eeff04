"""What the plots and the diagram draw, as arrays."""
