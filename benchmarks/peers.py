"""The same training in other tools. Each takes a project at step 0, and gives weights and biases.

All have tanh layers, a sigmoid output with cross-entropy, and plain descent on batches in order.
"""

import warnings
from importlib.util import find_spec

import numpy as np

RATE = 0.03


def plain_loop(project, size, steps, rate=RATE):
    """As a tutorial would write it."""
    weights, biases = (
        [part.copy() for part in parts] for parts in (project.weights, project.biases)
    )
    x, y = project.x, project.y[:, None].astype(float)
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
    return weights, biases


def scikit_learn(project, size, steps):
    from sklearn.neural_network import MLPClassifier

    starts = iter(zip(project.weights, project.biases, strict=True))

    class FromOurWeights(MLPClassifier):
        def _init_coef(self, *_):
            return tuple(part.copy() for part in next(starts))

    model = FromOurWeights(
        [len(b) for b in project.biases[:-1]],
        "tanh",
        solver="sgd",
        alpha=0,
        batch_size=size,
        learning_rate_init=RATE,
        momentum=0,
        shuffle=False,
        max_iter=steps * size // len(project.x),
        n_iter_no_change=steps,
    )
    with warnings.catch_warnings(action="ignore"):
        model.fit(project.x, project.y)
    return model.coefs_, model.intercepts_


def pytorch(project, size, steps, precision="float32"):
    import torch

    dtype, layers = getattr(torch, precision), []
    for w, b in zip(project.weights, project.biases, strict=True):
        layers += [linear := torch.nn.Linear(*w.shape), torch.nn.Tanh()]
        linear.weight.data, linear.bias.data = (
            torch.tensor(a.copy(), dtype=dtype) for a in (w.T, b)
        )
    model = torch.nn.Sequential(*layers[:-1])
    optimiser, loss = torch.optim.SGD(model.parameters(), RATE), torch.nn.BCEWithLogitsLoss()
    x, y = (torch.tensor(a, dtype=dtype).split(size) for a in (project.x, project.y[:, None]))
    for step in range(steps):
        optimiser.zero_grad()
        loss(model(x[step % len(x)]), y[step % len(x)]).backward()
        optimiser.step()
    return [a.weight.detach().numpy().T for a in layers[::2]], [
        a.bias.detach().numpy() for a in layers[::2]
    ]


def jax_trainer(project, size, steps, rate=RATE, many=False):
    """A function from (weights, biases) to the trained ones. Its first call compiles it."""
    import jax
    from jax import numpy as jnp

    x, y = (np.float32(a).reshape(len(project.x) // size, size, -1) for a in (project.x, project.y))

    def loss(parameters, x, y):
        for w, b in zip(*parameters, strict=True):
            x = jnp.tanh(z := x @ w + b)
        return jnp.mean(jnp.logaddexp(0, z) - y * z)

    def step(at, parameters):
        slopes = jax.grad(loss)(
            parameters, jnp.asarray(x)[at % len(x)], jnp.asarray(y)[at % len(x)]
        )
        return jax.tree.map(lambda p, g: p - rate * g, parameters, slopes)

    def train(parameters):
        return jax.lax.fori_loop(0, steps, step, parameters)

    compiled = jax.jit(jax.vmap(train) if many else train)
    return lambda parameters: jax.tree.map(
        np.asarray, compiled(jax.tree.map(np.float32, parameters))
    )


def loss_of(project, weights, biases):
    x = project.x
    for w, b in zip(weights, biases, strict=True):
        x = np.tanh(z := x @ w + b)
    return np.mean(np.logaddexp(0, z[:, 0]) - project.y * z[:, 0])


def has(package):
    return find_spec(package) is not None
