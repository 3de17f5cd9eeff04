import numpy as np
import pytest
from numpy.testing import assert_allclose

from sandbox.analysis.snapshot import Snapshot
from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.editing.settings import set_init
from sandbox.editing.weights import new_weights, rewind
from sandbox.engine.running.sweep import sweep
from sandbox.engine.running.trainer import train
from sandbox.work import finish
from tests.helpers import SMOOTH, built_in, decode, encode, random_state, same, trained


@pytest.mark.parametrize("count", [1, 5, 30])
@pytest.mark.parametrize("seed", range(14))
def test_each_run_ends_as_its_seed_does_alone(seed, count):
    state = random_state(seed, SMOOTH)
    runs = finish(sweep(state, range(count), 25, keep=lambda end: end.network.parameters))
    assert [run.seed for run in runs] == list(range(count))
    for run in (runs[0], runs[-1]):
        alone = Snapshot(trained(new_weights(state, run.seed), 25))
        assert_allclose(run.kept, alone.network.parameters, atol=1e-9)
        expected = (
            alone.metrics.loss,
            alone.accuracy,
            alone.metrics.held_out_loss,
            alone.held_out_accuracy,
        )
        assert run.scores == pytest.approx(expected)


def test_a_run_that_diverges_does_not_spoil_the_others():
    state = set_init(built_in("curve", [2], "linear", learning_rate=0.1), scale=2.0)
    runs = finish(sweep(state, range(30), 300))
    assert 0 < sum(run.diverged for run in runs) < 30
    for run in runs:
        alone = train(new_weights(state, run.seed), 300)
        assert (run.diverged, run.step) == (alone.diverged, alone.state.step)
        assert run.scores.loss == pytest.approx(alone.metrics.loss)


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize(("size", "tolerance"), [(200, 1e-9), (9000, 0.1)])
@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_a_curve_is_the_loss_or_on_many_rows_near_it_and_the_scores_are_exact(
    count, size, tolerance, reduction
):
    state = built_in(recipe={"size": size}, batch_size=10, learning_rate=0.01, reduction=reduction)
    run = finish(sweep(state, range(count), 80))[0]
    assert run.curve[:, 0].tolist() == list(range(0, 81, 2))
    losses = [Snapshot(trained(new_weights(state, 0), step)).metrics.loss for step in (0, 40, 80)]
    assert_allclose(run.curve[::20, 1], losses, rtol=tolerance)
    assert run.scores.loss == pytest.approx(losses[-1])


def test_training_stops_at_a_target_loss():
    end = train(built_in("xor", [4], learning_rate=1, stop_at_loss=0.05), 10_000)
    assert "below 0.05" in end.stopped
    assert end.metrics.loss < 0.05 < train(rewind(end.state), end.state.step - 10).metrics.loss


def test_early_stopping_ends_at_the_same_step_across_pauses_and_saves():
    recipe = {"size": 80, "label_noise": 0.3, "held_out_share": 0.5}
    state = built_in(hidden=[32], recipe=recipe, optimizer="adam", learning_rate=0.03, patience=200)
    whole, piecewise = train(state, 10_000), train(state, 0)
    while not piecewise.stopped:
        piecewise = train(decode(encode(piecewise.state)), 37)
    assert same(whole.state, piecewise.state)
    assert f"lowest at step {whole.state.step - 200}." in whole.stopped


def test_wrong_labels_and_extra_points_leave_the_held_out_rows_alone():
    clean = generate(Recipe("blobs", size=1000, classes=3))
    noisy = generate(Recipe("blobs", size=1000, classes=3, label_noise=0.2))
    more = generate(Recipe("blobs", size=1000, classes=3, label_noise=0.2, extra=500))
    changed = noisy.labels != clean.labels
    assert not changed[clean.held_out].any()
    assert changed[~clean.held_out].mean() == pytest.approx(0.2, abs=0.04)
    assert np.array_equal(more.x[:1000], clean.x)
    assert np.array_equal(more.y[:1000], noisy.y)
    assert (len(more), more.held_out_rows.tolist()) == (1500, clean.held_out_rows.tolist())
