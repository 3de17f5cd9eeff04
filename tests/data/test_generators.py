import numpy as np
import pytest

from sandbox.analysis.snapshot import Snapshot
from sandbox.data.dataset import Recipe
from sandbox.data.generators import OFFERED, generate
from sandbox.errors import InputError
from tests.helpers import built_in, trained

DRAWN = [name for name, kind in OFFERED.items() if not kind.is_table]


@pytest.mark.parametrize(
    ("name", "gate"),
    [
        ("xor", np.not_equal),
        ("and", np.logical_and),
        ("or", np.logical_or),
        ("nand", lambda a, b: a + b < 2),
    ],
)
def test_truth_tables(name, gate):
    data = generate(Recipe(name))
    assert data.x.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert data.labels.tolist() == gate(*data.x.T).tolist()
    assert not data.held_out.any()


@pytest.mark.parametrize("name", DRAWN)
def test_every_ingredient_has_its_effect(name):
    def numbers(**ingredients):
        data = generate(Recipe(name, **ingredients))
        return np.hstack([data.x, data.y])

    data = generate(Recipe(name, size=120, held_out_share=0.25))
    assert (len(data), len(data.held_out_rows)) == (120, 30)
    assert np.array_equal(numbers(), numbers())
    assert not np.array_equal(numbers(), numbers(seed=1))
    assert np.abs(numbers(noise=0.3) - numbers(noise=0)).std(axis=0).max() > 0.15


@pytest.mark.parametrize("name", ["blobs", "spirals"])
@pytest.mark.parametrize("classes", [2, 3, 4, 5])
def test_classes_keep_their_shares_when_held_out(name, classes):
    data = generate(Recipe(name, size=100 * classes, classes=classes))
    assert np.bincount(data.labels[data.held_out]).tolist() == [30] * classes


@pytest.mark.parametrize("name", OFFERED)
def test_a_small_network_can_learn_it(name):
    state = built_in(name, [16, 16], recipe={"size": 400}, optimizer="adam", learning_rate=0.01)
    snapshot = Snapshot(trained(state, 800))
    if OFFERED[name].regression:
        assert snapshot.metrics.held_out_loss < 0.03
    else:
        assert min(snapshot.accuracy, snapshot.held_out_accuracy or 1) > 0.88


@pytest.mark.parametrize(
    ("ingredients", "words"),
    [
        ({"name": "moon"}, 'did you mean "moons"'),
        ({"name": "moons", "size": 10**9}, "number of points"),
    ],
)
def test_a_bad_recipe_is_named(ingredients, words):
    with pytest.raises(InputError, match=words):
        generate(Recipe(**ingredients))
