"""Training through the public API beside the peers that are installed, to the same loss."""

from functools import partial
from statistics import geometric_mean

import numpy as np

import sandbox
from benchmarks import peers
from benchmarks.timing import header, line, race

# hidden widths, rows, batch size
SMALL = {
    "4, batch 4": ([4], 4, 4),
    "8, batch 140": ([8], 140, 140),
    "4-2, batch 10": ([4, 2], 250, 10),
    "6 x 8, batch 10": ([8] * 6, 250, 10),
    "8 x 16, batch 64": ([16] * 8, 256, 64),
}
LARGE = ([128, 128], 1024, 256)
STEPS, LARGE_STEPS = 4000, 400


def make(hidden, rows, size, rate=peers.RATE, seed=0):
    random = np.random.default_rng(0)
    x = sandbox.new("xor").x if rows == 4 else random.standard_normal((rows, 2))
    y = (
        x[:, 0] != x[:, 1]
        if rows == 4
        else x[:, 1] > np.sin(2 * x[:, 0]) + random.normal(0, 0.3, rows)
    )
    return sandbox.build(
        x, y * 1, hidden, seed=seed, learning_rate=rate, batch_size=size, shuffle=False
    )


def ours(project, steps):
    trained = project.train(steps)
    return trained.weights, trained.biases


def compare(shape, steps):
    project, size = make(*shape), shape[2]
    start = project.weights, project.biases
    contenders = {
        "ours": partial(ours, project, steps),
        "plain NumPy": partial(peers.plain_loop, project, size, steps),
    }
    if peers.has("sklearn"):
        contenders["scikit-learn"] = partial(peers.scikit_learn, project, size, steps)
    if peers.has("torch"):
        # At equal precision only where arithmetic, not overhead, is what is timed.
        contenders["PyTorch"] = partial(
            peers.pytorch, project, size, steps, "float64" if shape is LARGE else "float32"
        )
    if peers.has("jax"):
        contenders["JAX from a new shape"] = lambda: peers.jax_trainer(project, size, steps)(start)
        contenders["JAX compiled"] = partial(peers.jax_trainer(project, size, steps), start)
    seconds, results = race(contenders, repeats=3)
    losses = [peers.loss_of(project, *result) for result in results.values()]
    np.testing.assert_allclose(losses, losses[0], rtol=0.02)
    return seconds


def many_seeds(count=256, steps=3000):
    starts = [make([2], 4, 4, rate=1.0, seed=seed) for seed in range(count)]
    sample = range(0, count, 32)
    contenders = {
        "ours": lambda: [run.loss for run in starts[0].sweep(range(count), steps)],
        "plain": lambda: [
            peers.loss_of(starts[n], *peers.plain_loop(starts[n], 4, steps, 1.0)) for n in sample
        ],
    }
    if peers.has("jax"):
        stacked = [
            [np.stack(each) for each in zip(*(getattr(s, part) for s in starts), strict=True)]
            for part in ("weights", "biases")
        ]
        contenders["jax"] = lambda: peers.jax_trainer(starts[0], 4, steps, 1.0, many=True)(stacked)
    seconds, results = race(contenders)
    np.testing.assert_allclose(results["ours"][::32], results["plain"], rtol=1e-4)
    plain = seconds["plain"] * count / len(sample) / seconds["ours"]
    print(f"\n{count} seeds of 2-2-1 XOR, {steps:,} steps: {seconds['ours']:.2f} s, ", end="")
    print(f"{plain:.0f}x the plain loop (timed on {len(sample)} of them)", end="")
    if "jax" in seconds:
        first = peers.loss_of(starts[0], *([layer[0] for layer in part] for part in results["jax"]))
        np.testing.assert_allclose(first, results["ours"][0], rtol=0.02)
        print(f", {seconds['jax'] / seconds['ours']:.1f}x JAX's vmap with its compile time", end="")
    print(".")


def main():
    rows = {name: compare(shape, STEPS) for name, shape in SMALL.items()}
    others = list(next(iter(rows.values())))[1:]
    header("hidden layers", "µs a step", *others)

    def show(name, seconds, steps):
        line(
            name,
            f"{seconds['ours'] / steps * 1e6:.1f}",
            *(f"{seconds[o] / seconds['ours']:.1f}x" for o in others),
        )

    for name, seconds in rows.items():
        show(name, seconds, STEPS)
    means = (geometric_mean(s[other] / s["ours"] for s in rows.values()) for other in others)
    line("**geometric mean**", "", *(f"**{mean:.2f}x**" for mean in means))
    show("128-128, batch 256", compare(LARGE, LARGE_STEPS), LARGE_STEPS)
    many_seeds()
