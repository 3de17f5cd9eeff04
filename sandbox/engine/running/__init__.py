"""What makes the engine fast: buffers, recorded calls, batches, the trainer and sweeps."""
