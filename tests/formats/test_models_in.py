"""Models as PyTorch exports them, against what onnxruntime makes of them."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from numpy.testing import assert_allclose
from onnx import helper

import sandbox
from sandbox.analysis.snapshot import Snapshot
from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.editing.scaling import set_scaling
from sandbox.editing.shape import set_data
from tests.formats.test_models_out import model_of
from tests.helpers import built_in, in_api, onnx_session, trained

MODELS = Path(__file__).parents[1] / "models"
X = np.random.default_rng(1).standard_normal((40, 4)).astype("f4") * 3


def run(name, x=X):
    """The last output. They were exported for one row at a time."""
    session = onnx_session(MODELS / name)
    return np.concatenate([session.run(None, {session.get_inputs()[0].name: [r]})[-1] for r in x])


@pytest.mark.parametrize("classes", [None, True, False])
def test_logits_keep_their_answers_under_class_data(classes):
    imported = sandbox.import_from(MODELS / "two-logits.onnx", classes=classes)
    moons = Snapshot(set_data(imported._state, generate(Recipe("moons"))))
    theirs = run("two-logits.onnx", moons.data.x.astype("f4")).argmax(axis=1)
    assert moons.predicted.tolist() == theirs.tolist()
    assert moons.accuracy > 0.95
    assert imported.classes == (("0", "1") if classes else ())
    assert any("--task classes" in note for note in imported.notes) == (classes is None)


def test_a_models_own_scaling_survives_other_data(tmp_path):
    model = in_api(trained(set_scaling(built_in("circles"), True), 50))
    model.export(path := tmp_path / "m.onnx")
    state = sandbox.import_from(path)._state
    for name in ("moons", "blobs"):
        state = set_data(state, generate(Recipe(name)))
        assert_allclose(in_api(state).outputs(X[:, :2]), model.outputs(X[:, :2]), atol=1e-5)


def test_log_softmax_is_read_as_softmax():
    imported = sandbox.import_from(MODELS / "log-softmax.onnx")
    assert_allclose(imported.probabilities(X), np.exp(run("log-softmax.onnx")), atol=1e-5)
    assert "LogSoftmax" in imported.notes[0]


def test_a_hidden_layer_among_the_outputs_does_not_cut_the_network_short():
    imported = sandbox.import_from(MODELS / "hidden-then-logits.onnx")
    assert_allclose(imported.outputs(X), run("hidden-then-logits.onnx"), atol=1e-5)
    assert '"relu"' in imported.notes[0]


def test_classes_that_count_from_one_still_do():
    imported = sandbox.import_from(MODELS / "argmax-plus-one.onnx")
    assert imported.predict(X).tolist() == run("argmax-plus-one.onnx").tolist()


def test_a_softmax_in_groups_is_refused():
    with pytest.raises(sandbox.InputError, match="not what a dense network"):
        sandbox.import_from(MODELS / "grouped-softmax.onnx")


@pytest.mark.parametrize(
    ("tail", "message"),
    [
        ([("ArgMax", ["z"], "y", {"axis": 0})], "not what a dense network"),
        ([("ArgMax", ["z"], "a", {"axis": 1}), ("Neg", ["a"], "y", {})], "Neg is not supported"),
        ([("Relu", ["z"], "y", {"domain": "mine"})], "Relu is not supported from mine"),
        (
            [
                ("Shape", ["z"], "s", {}),
                ("ConstantOfShape", ["s"], "c", {}),
                ("Identity", ["z"], "y", {}),
            ],
            "ConstantOfShape is not supported",
        ),
    ],
)
def test_a_tail_that_is_not_understood_is_refused(tmp_path, tail, message):
    nodes = [("MatMul", ["x", "w"], "z", {}), *tail]
    made = (helper.make_node(kind, given, [name], **more) for kind, given, name, more in nodes)
    with pytest.raises(sandbox.InputError, match=message):
        sandbox.import_from(model_of(tmp_path / "m.onnx", *made))


def test_a_missing_file_of_weights_is_named(tmp_path):
    model, path = onnx.load(MODELS / "two-logits.onnx"), tmp_path / "m.onnx"
    onnx.save(model, path, save_as_external_data=True, location="m.onnx.data", size_threshold=0)
    assert len(sandbox.import_from(path).weights) == 2
    (tmp_path / "m.onnx.data").unlink()
    with pytest.raises(
        sandbox.InputError, match=r'a second file, "m\.onnx\.data", which is missing'
    ):
        sandbox.import_from(path)
