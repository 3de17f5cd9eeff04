"""Times the engine beside the NumPy loop that a tutorial would write: python -m benchmarks.engine

Both start from the same weights, see the same batches, and must end on the same weights.
"""

import statistics
from dataclasses import replace
from time import perf_counter

import numpy as np

from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.engine.design import new_state
from sandbox.engine.training import train

# name, hidden widths, training rows, batch size, steps
SMALL_SHAPES = [
    ("4, batch 4", [4], 4, 4, 8000),
    ("8, batch 140", [8], 140, 140, 6000),
    ("4-2, batch 10", [4, 2], 250, 10, 6000),
    ("6 x 8, batch 10", [8] * 6, 250, 10, 3000),
    ("8 x 16, batch 64", [16] * 8, 256, 64, 1500),
]
LARGE_SHAPE = ("128-128, batch 256", [128, 128], 1024, 256, 200)
REPEATS = 7


def make_state(hidden, rows, batch_size):
    recipe = Recipe("xor") if rows == 4 else Recipe("moons", size=rows, held_out_share=0)
    state = new_state(generate(recipe), hidden)
    training = replace(state.training, learning_rate=0.03, batch_size=batch_size, shuffle=False)
    return replace(state, training=training)


def plain_loop(state, steps):
    weights = [block[:-1].copy() for block in state.network.blocks]
    biases = [block[-1].copy() for block in state.network.blocks]
    x, y, size, rate = state.data.x, state.data.y, state.batch_size, state.training.learning_rate
    for step in range(steps):
        start = step * size % len(x)
        values = [x[start : start + size]]
        for w, b in zip(weights[:-1], biases[:-1], strict=True):
            values.append(np.tanh(values[-1] @ w + b))
        p = 1 / (1 + np.exp(-(values[-1] @ weights[-1] + biases[-1])))
        delta = (p - y[start : start + size]) / size
        for layer in reversed(range(len(weights))):
            weight_gradient, bias_gradient = values[layer].T @ delta, delta.sum(axis=0)
            if layer:
                delta = (delta @ weights[layer].T) * (1 - values[layer] ** 2)
            weights[layer] -= rate * weight_gradient
            biases[layer] -= rate * bias_gradient
    return np.concatenate([np.vstack(pair).ravel() for pair in zip(weights, biases, strict=True)])


def engine(state, steps):
    return train(state, steps).state.network.parameters


def compare(name, hidden, rows, batch_size, steps):
    state = make_state(hidden, rows, batch_size)
    seconds, results = {plain_loop: [], engine: []}, {}
    for _ in range(REPEATS):
        for contender, times in seconds.items():
            began = perf_counter()
            results[contender] = contender(state, steps)
            times.append(perf_counter() - began)
    np.testing.assert_allclose(results[engine], results[plain_loop], atol=1e-6)
    plain, ours = (statistics.median(times) / steps * 1e6 for times in seconds.values())
    print(f"| {name} | {plain:.1f} | {ours:.1f} | {plain / ours:.1f}x |")
    return plain / ours


def main():
    print("| hidden layers | plain loop, µs a step | engine | ratio |\n|---|---|---|---|")
    ratios = [compare(*shape) for shape in SMALL_SHAPES]
    compare(*LARGE_SHAPE)
    print(f"\nGeometric mean of the five small shapes: {statistics.geometric_mean(ratios):.2f}x")


if __name__ == "__main__":
    main()
