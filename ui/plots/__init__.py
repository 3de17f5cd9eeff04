"""The pieces that plots are made of, on pyqtgraph."""
