"""The mathematics: networks, the forward and backward pass, optimisers and training."""
