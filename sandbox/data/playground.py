"""The shapes of TensorFlow Playground's data, for links to it. Each applies its own noise."""

import numpy as np

from sandbox.arrays import Array
from sandbox.data.dataset import Examples, Recipe, polar


def circle(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    is_inner = _halves(recipe, random)
    radius = np.where(
        is_inner, random.uniform(0, 2.5, recipe.size), random.uniform(3.5, 5, recipe.size)
    )
    x = polar(radius, random.uniform(0, 2 * np.pi, recipe.size))
    return x, 1.0 * (np.hypot(*_shifted(x, 5 * recipe.noise, random).T) < 2.5)


def xor(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    x = random.uniform(-5, 5, (recipe.size, 2))
    x += 0.3 * np.sign(x)
    return x, 1.0 * (_shifted(x, 5 * recipe.noise, random).prod(axis=1) >= 0)


def gauss(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    label = _halves(recipe, random)
    spread = np.sqrt(0.5 + 7 * recipe.noise)
    return (4 * label - 2)[:, None] + spread * random.standard_normal((recipe.size, 2)), label


def spiral(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    along, label = np.divmod(random.permutation(recipe.size), 2)
    share = along / (recipe.size / 2)
    # Their angle runs clockwise from the top.
    x = polar(5 * share, 2 * np.pi * 1.75 * share + np.pi * (1 - label))[:, ::-1]
    return _shifted(x, recipe.noise, random), label


def plane(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    x = random.uniform(-6, 6, (recipe.size, 2))
    return x, _shifted(x, 6 * recipe.noise, random).sum(axis=1) / 10


def cones(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    x = random.uniform(-6, 6, (recipe.size, 2))
    centres = np.array([(across, up) for up in (2.5, -2.5) for across in (-4, 0, 4)])
    distances = np.linalg.norm(_shifted(x, 6 * recipe.noise, random)[:, None] - centres, axis=2)
    return x, np.maximum(1 - distances / 2, 0) @ [1, -1, 1, -1, 1, -1]


def _halves(recipe: Recipe, random: "np.random.RandomState") -> Array:
    return (random.permutation(recipe.size) % 2).astype(float)


def _shifted(x: Array, reach: float, random: "np.random.RandomState") -> Array:
    return x + reach * random.uniform(-1, 1, x.shape)
