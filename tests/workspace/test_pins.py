import numpy as np
import pytest

from sandbox.editing.settings import set_training
from sandbox.formats import project
from sandbox.workspace.document import Document
from sandbox.workspace.pins import Pin, pin_names
from sandbox.workspace.timeline import Timeline
from tests.helpers import built_in, in_api, trained


def names(*states):
    return pin_names([Pin.of(Timeline.starting_at(each)) for each in states[:-1]], states[-1])


def test_runs_are_named_by_what_differs():
    start = built_in()
    rates = [set_training(start, learning_rate=rate) for rate in (0.1, 1, 3)]
    assert names(*rates) == ["rate 0.1", "rate 1", "now: rate 3"]
    assert names(built_in(activation="relu"), start) == ["ReLU", "now: tanh"]
    assert names(trained(start, 5), trained(start, 9), start) == ["step 5", "step 9", "now"]
    assert len(set(names(start, start, start))) == 3


def test_a_file_keeps_a_pins_name_its_path_and_the_penalties():
    run = in_api(built_in(l2=0.02, l1=0.001)).train(200)
    document = Document.pinned(run._document).with_pin_named(0, "<b>mine</b>")
    opened = project.decode(project.encode(document))
    assert pin_names(opened.pins, opened.state) == ["<b>mine</b>", "now"]
    assert opened.pins[0].path == pytest.approx(document.pins[0].path, rel=1e-5)
    assert len(opened.pins[0].path) > 10
    weights = np.concatenate([layer.ravel() for layer in run.weights])
    penalty = 0.01 * np.sum(weights**2) + 0.001 * np.abs(weights).sum()
    assert run.inspect().penalty == pytest.approx(penalty)
    assert opened.timeline.evaluated().losses[1][-1, 2] == pytest.approx(penalty)


@pytest.mark.parametrize(
    ("vary", "value", "setting"),
    [("optimizer", "adam", "adam"), ("batch_size", 5, 5), ("batch_size", "all", None)],
)
def test_a_sweep_over_the_optimiser_or_the_batch_is_that_run(vary, value, setting):
    start = in_api(built_in(batch_size=20, learning_rate=0.03))
    (run,) = start.sweep([0], 60, vary=vary, values=[value])
    alone = start.with_training(**{vary: setting}).train(60)
    assert run.loss == pytest.approx(alone.inspect().loss, rel=1e-6)
