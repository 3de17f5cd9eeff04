"""The same mathematics written the slow, obvious way. It shares no code with the engine."""

import numpy as np

FUNCTIONS = {
    "step": lambda z: 1.0 * (z.real >= 0),
    "linear": lambda z: z,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
    "relu": lambda z: z * (z.real > 0),
    "leaky_relu": lambda z: z * np.where(z.real > 0, 1, 0.01),
    "silu": lambda z: z / (1 + np.exp(-z)),
    "sin": np.sin,
}


def outputs(network, parameters, x, keep=None):
    for layer in network.layers:
        size = (x.shape[1] + 1) * len(layer)
        block, parameters = parameters[:size].reshape(-1, len(layer)), parameters[size:]
        z = x @ block[:-1] + block[-1]
        if layer[0].activation == "softmax":
            x = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)
        else:
            x = np.column_stack([FUNCTIONS[n.activation](z[:, j]) for j, n in enumerate(layer)])
        if keep is not None and keep.size:
            x, keep = x * keep[: len(x), : len(layer)], keep[:, len(layer) :]
    return x


def loss(state, parameters, rows, keep=None):
    layer, y = state.network.outputs, state.data.y[rows]
    a = outputs(state.network, parameters, state.data.x[rows], keep)
    is_tanh = np.array([neuron.activation == "tanh" for neuron in layer])
    if state.data.classes:
        y = y if len(layer) == 1 else np.eye(len(layer))[y[:, 0].astype(int)]
        y = np.where(is_tanh, 2 * y - 1, y)
    if state.training.loss != "cross_entropy":
        terms = (a - y) ** 2 / (1 if state.training.loss == "squared_error" else 2)
    elif layer[0].activation == "softmax":
        terms = -y * np.log(a)
    else:
        p, y = np.where(is_tanh, (a + 1) / 2, a), np.where(is_tanh, (y + 1) / 2, y)
        terms = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return terms.sum() / (len(rows) if state.training.reduction == "mean" else 1)


def gradient(state, parameters, rows, keep=None):
    """By the complex step, which is exact to rounding and needs no backward pass."""
    nudges = 1e-30j * np.eye(len(parameters))
    return (
        np.array([np.imag(loss(state, parameters + nudge, rows, keep)) for nudge in nudges]) / 1e-30
    )


def train(state, steps, keeps=None):
    """Batches in row order; the optimisers as the documentation of torch.optim states them."""
    settings, w = state.training, state.network.parameters
    rows, size = np.flatnonzero(~state.data.held_out), settings.batch_size or len(state.data)
    batches = [rows[start : start + size] for start in range(0, len(rows), size)]
    is_weight = np.concatenate([np.arange(b.size) < b[:-1].size for b in state.network.blocks])
    m = v = 0
    for t in range(1, steps + 1):
        g = gradient(state, w, batches[(t - 1) % len(batches)], keeps and next(keeps))
        g = g + is_weight * (settings.l2 * w + settings.l1 * np.sign(w))
        if settings.optimizer == "momentum":
            g = m = 0.9 * m + g
        elif settings.optimizer == "rmsprop":
            v = 0.99 * v + 0.01 * g**2
            g = g / (np.sqrt(v) + 1e-8)
        elif settings.optimizer == "adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
            g = m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        w = np.where(state.network.locked, w, w - settings.learning_rate * g)
    return w
