"""The built-in data. To add a kind, write its function and list it in `KINDS`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sandbox import limits
from sandbox.arrays import Indexes
from sandbox.data import playground
from sandbox.data.dataset import (
    MOST_HELD_OUT,
    Dataset,
    Examples,
    Recipe,
    numbered_classes,
    polar,
    split,
)
from sandbox.errors import InputError, choose

MOST_CLASSES = 5


class Kind(NamedTuple):
    label: str
    # The quotes keep numpy.random unimported until it is needed.
    draw: Callable[[Recipe, "np.random.RandomState"], Examples]
    regression: bool = False
    many_classes: bool = False
    is_table: bool = False
    # Not offered in the window, and brings its own noise.
    from_playground: bool = False


def _table(column: list[int], _recipe: Recipe, _random: "np.random.RandomState") -> Examples:
    return np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array(column)


def _moons(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    label = _labels(recipe)
    x = polar(1.0, random.uniform(0, np.pi, recipe.size))
    x[label == 1] = np.array([1.0, 0.5]) - x[label == 1]
    return x, label


def _circles(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    label = _labels(recipe)
    inner = 0.8 * np.sqrt(random.uniform(0, 1, recipe.size))
    radius = np.where(label == 1, inner, random.uniform(1.3, 1.8, recipe.size))
    return polar(radius, random.uniform(0, 2 * np.pi, recipe.size)), label


def _quadrants(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    x = random.uniform(0.2, 2, (recipe.size, 2)) * random.choice([-1, 1], (recipe.size, 2))
    return x, (x[:, 0] * x[:, 1] > 0).astype(np.intp)


def _blobs(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    label = _labels(recipe)
    centres = polar(1.3, 2 * np.pi * (label / recipe.classes + 0.625))
    return centres + 0.25 * random.standard_normal((recipe.size, 2)), label


def _spirals(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    label = _labels(recipe)
    along = np.sqrt(random.uniform(0.02, 1, recipe.size))
    # Fewer turns for more arms keeps the gap between arms the same.
    turns = (2.4 * along + label) / recipe.classes
    return polar(2 * along, 2 * np.pi * turns), label


def _checkerboard(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    cell = random.randint(-1, 2, (recipe.size, 2))
    return 1.3 * cell + random.uniform(-0.52, 0.52, (recipe.size, 2)), cell.sum(axis=1) % 2


def _curve(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    x = random.uniform(-2, 2, (recipe.size, 1))
    return x, np.sin(2.5 * x[:, 0]) + 0.3 * x[:, 0]


def _surface(recipe: Recipe, random: "np.random.RandomState") -> Examples:
    x = random.uniform(-2, 2, (recipe.size, 2))
    return x, np.sin(1.5 * x[:, 0]) * np.cos(x[:, 1])


def _labels(recipe: Recipe) -> Indexes:
    return np.arange(recipe.size) % recipe.classes


KINDS = {
    "xor": Kind("XOR", partial(_table, [0, 1, 1, 0]), is_table=True),
    "and": Kind("AND", partial(_table, [0, 0, 0, 1]), is_table=True),
    "or": Kind("OR", partial(_table, [0, 1, 1, 1]), is_table=True),
    "nand": Kind("NAND", partial(_table, [1, 1, 1, 0]), is_table=True),
    "moons": Kind("Two moons", _moons),
    "circles": Kind("Circles", _circles),
    "quadrants": Kind("Quadrants", _quadrants),
    "blobs": Kind("Blobs", _blobs, many_classes=True),
    "spirals": Kind("Spirals", _spirals, many_classes=True),
    "checkerboard": Kind("Checkerboard", _checkerboard),
    "curve": Kind("Curve", _curve, regression=True),
    "surface": Kind("Surface", _surface, regression=True),
    "playground_circle": Kind("Circle", playground.circle, from_playground=True),
    "playground_xor": Kind("Exclusive or", playground.xor, from_playground=True),
    "playground_gauss": Kind("Gaussian", playground.gauss, from_playground=True),
    "playground_spiral": Kind("Spiral", playground.spiral, from_playground=True),
    "playground_reg_plane": Kind("Plane", playground.plane, True, from_playground=True),
    "playground_reg_gauss": Kind("Six cones", playground.cones, True, from_playground=True),
}
OFFERED = {name: kind for name, kind in KINDS.items() if not kind.from_playground}


def checked(recipe: Recipe) -> Recipe:
    """The recipe with its name spelt our way, or an error that names the bad ingredient."""
    ranges = {
        "the number of points": (recipe.size, 2 * MOST_CLASSES, limits.ROWS),
        "the noise": (recipe.noise, 0, 10),
        "the held-out share": (recipe.held_out_share, 0, MOST_HELD_OUT),
        "the share of wrong labels": (recipe.label_noise, 0, 0.5),
        "the number of extra points": (recipe.extra, 0, limits.ROWS - recipe.size),
        "the seed": (recipe.seed, 0, limits.SEED),
        "the number of classes": (recipe.classes, 2, MOST_CLASSES),
    }
    for what, (value, lowest, highest) in ranges.items():
        if not lowest <= value <= highest:
            raise InputError(f"{what} must be from {lowest:,} to {highest:,}")
    name = choose(recipe.name, KINDS, "data")
    return replace(recipe, name=name, classes=recipe.classes if KINDS[name].many_classes else 2)


def generate(recipe: Recipe) -> Dataset:
    """Noise is a standard deviation: of the position for classes, of the target for regression."""
    recipe = checked(recipe)
    data = _draw(recipe, np.random.RandomState(recipe.seed))
    if KINDS[recipe.name].is_table:
        return data
    data = split(data, recipe.held_out_share, recipe.seed)
    x, y, held_out = data.x, data.y, data.held_out
    if recipe.extra:
        more = _draw(replace(recipe, size=recipe.extra), np.random.RandomState([recipe.seed, 1]))
        x, y, held_out = (
            np.vstack([x, more.x]),
            np.vstack([y, more.y]),
            np.append(held_out, more.held_out),
        )
    if recipe.label_noise and data.classes:
        # A row's luck does not depend on how many rows follow it.
        luck, jump = np.random.RandomState([recipe.seed, 2]).random_sample((len(y), 2)).T
        jump = 1 + np.floor(jump * (len(data.classes) - 1))
        y = (y + (jump * (luck < recipe.label_noise) * ~held_out)[:, None]) % len(data.classes)
    return replace(data, x=x, y=y, held_out=held_out)


def _draw(recipe: Recipe, random: "np.random.RandomState") -> Dataset:
    kind = KINDS[recipe.name]
    x, target = kind.draw(recipe, random)
    y = target.astype(float)[:, None]
    if not (kind.is_table or kind.from_playground):
        noisy = y if kind.regression else x
        noisy += recipe.noise * random.standard_normal(noisy.shape)
    classes = () if kind.regression else numbered_classes(recipe.classes)
    return Dataset(x, y, np.zeros(len(x), bool), classes, recipe)
