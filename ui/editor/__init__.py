"""The node-and-edge view of the network, and the inspector for one neuron."""
