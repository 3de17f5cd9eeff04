"""Training on the digits beside scikit-learn and PyTorch: ReLUs, and shuffled batches of 32."""

import warnings
from functools import partial
from itertools import pairwise

import numpy as np

import sandbox
from benchmarks import peers
from benchmarks.timing import header, line, race

BATCH, EPOCHS = 32, 16
RATES = {"sgd": 0.1, "adam": 0.001}


def ours(project, steps):
    return project.train(steps)


def scikit_learn(project, hidden, optimiser):
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier(
        hidden,
        solver=optimiser,
        alpha=0,
        batch_size=BATCH,
        learning_rate_init=RATES[optimiser],
        momentum=0,
        max_iter=EPOCHS,
        n_iter_no_change=EPOCHS,
        random_state=0,
    )
    x = project.x.astype(float)
    with warnings.catch_warnings(action="ignore"):
        return model.fit(x, project.y).score(x, project.y)


def pytorch(project, hidden, optimiser):
    import torch

    torch.manual_seed(0)
    widths, layers = [784, *hidden, 10], []
    for shape in pairwise(widths):
        layers += [torch.nn.Linear(*shape), torch.nn.ReLU()]
    model, x, y = (
        torch.nn.Sequential(*layers[:-1]),
        torch.tensor(project.x),
        torch.tensor(project.y),
    )
    kind = torch.optim.SGD if optimiser == "sgd" else torch.optim.Adam
    descent = kind(model.parameters(), RATES[optimiser])
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(x)).split(BATCH):
            descent.zero_grad()
            torch.nn.functional.cross_entropy(model(x[rows]), y[rows]).backward()
            descent.step()
    return float((model(x).argmax(1) == y).float().mean())


def main():
    others = {"scikit-learn": ("sklearn", scikit_learn), "PyTorch": ("torch", pytorch)}
    others = {name: train for name, (package, train) in others.items() if peers.has(package)}
    header("network", "µs a step", *others)
    for hidden in ([16, 16], [128]):
        for optimiser, rate in RATES.items():
            project = sandbox.new("digits", hidden=hidden, held_out=0)
            project = project.with_training(optimizer=optimiser, learning_rate=rate, l2=0)
            steps = EPOCHS * -(-len(project.x) // BATCH)
            contenders = {
                name: partial(train, project, hidden, optimiser) for name, train in others.items()
            }
            seconds, results = race({"ours": partial(ours, project, steps)} | contenders, repeats=3)
            results["ours"] = results["ours"].inspect().accuracy
            np.testing.assert_allclose(list(results.values()), results["ours"], atol=0.05)
            ratios = (f"{seconds[name] / seconds['ours']:.1f}x" for name in others)
            name = f"784-{'-'.join(map(str, hidden))}-10, {optimiser}"
            line(name, f"{seconds['ours'] / steps * 1e6:.0f}", *ratios)
