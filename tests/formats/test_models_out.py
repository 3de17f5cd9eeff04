import builtins
import os
import subprocess
import symtable
import sys
import tracemalloc
from dataclasses import replace
from unittest import mock

import numpy as np
import onnx
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from onnx import TensorProto, helper

import sandbox
from sandbox.editing.scaling import set_scaling
from sandbox.editing.settings import set_training
from sandbox.editing.weights import rename
from sandbox.engine.places import Node
from sandbox.formats.onnx.writing import to_onnx
from sandbox.formats.scripts.writing import script
from sandbox.workspace.view import ViewState
from tests.helpers import (
    CASES,
    case,
    dressed_states,
    from_json,
    in_api,
    onnx_session,
    run_script,
    trained,
    with_parameters,
)


def raw_inputs(state):
    """Spread twice as wide as the data that the network expects."""
    x = 2 * np.random.default_rng(0).standard_normal((17, state.data.inputs))
    scale = state.network.encoding.inputs
    return x * scale.spread + scale.shift if scale else x


@given(dressed_states)
def test_the_numpy_script_predicts_and_trains_as_the_engine_does(state):
    state = set_training(state, shuffle=False)
    module, x = run_script(script(state, "numpy")), raw_inputs(state)
    assert_allclose(module.predict(x), in_api(state).outputs(x), atol=1e-10)
    assert module.loss(module.X, module.Y) == pytest.approx(in_api(state).inspect().loss)
    module.train(6)
    assert_allclose(module.predict(x), in_api(trained(state, 6)).outputs(x), atol=1e-6)


@pytest.mark.parametrize(
    "words", ['"""\nraise SystemExit\n"""', "\\", "'; raise SystemExit #\r", "$x \0 \u2028"]
)
def test_a_users_words_stay_words_and_importing_does_nothing(words, capsys):
    state = rename(case("xor-relu"), Node(0, 0), words)
    state = replace(state, data=replace(state.data, classes=(words, "b")))
    module = run_script(script(state, "numpy", words))
    assert (module.TITLE, module.CLASSES[0], capsys.readouterr().out) == (words, words, "")
    assert module.predict([[0, 1]]).tolist() == [[1]]


@given(dressed_states)
def test_the_pytorch_script_compiles_and_uses_only_names_that_it_defines(state):
    """tests/peers runs it; this holds where PyTorch is not installed."""
    source = script(state, "torch")
    table = symtable.symtable(source, "exported.py", "exec")
    compile(source, "exported.py", "exec")

    def globals_used(scope):
        yield from (each.get_name() for each in scope.get_symbols() if each.is_global())
        for inner in scope.get_children():
            yield from globals_used(inner)

    defined = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    assert set(globals_used(table)) <= defined | set(dir(builtins))


def test_a_users_own_module_named_resources_does_not_break_script_export(tmp_path):
    (tmp_path / "resources.py").write_text("MINE = 1")
    (tmp_path / "mine.py").write_text(
        f"import resources, sandbox\nsandbox.load({str(CASES / 'xor-relu.json')!r}).export('n.py')"
    )
    environment = os.environ | {"PYTHONPATH": str(CASES.parent.parent)}
    subprocess.run([sys.executable, "mine.py"], cwd=tmp_path, env=environment, check=True)
    assert run_script((tmp_path / "n.py").read_text("utf-8")).predict([[0, 1]]).tolist() == [[1]]


def test_a_bare_network_exports():
    module = run_script(script(from_json([{"weights": [[2]], "activation": "linear"}]), "numpy"))
    module.train()
    assert module.predict([1, 3]).tolist() == [[2], [6]]


@given(dressed_states)
def test_onnx_passes_the_checker_runs_and_comes_back(tmp_path_factory, state):
    (content, _), x = to_onnx(state), raw_inputs(state)
    expected = in_api(state).outputs(x)
    onnx.checker.check_model(content, full_check=True)
    session = onnx_session(content)
    for rows in (slice(1), slice(None)):
        assert_allclose(
            session.run(None, {"x": x[rows].astype("f4")})[0], expected[rows], 1e-3, 1e-4
        )
    (path := tmp_path_factory.mktemp("onnx") / "m.onnx").write_bytes(content)
    back = sandbox.import_from(path)
    assert_allclose(back.outputs(x), expected, 1e-3, 1e-4)
    assert back.classes == state.data.classes
    assert [[n.function for n in layer] for layer in back._state.network.layers] == [
        [n.function for n in layer] for layer in state.network.layers
    ]


def model_of(path, *nodes):
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, 2])] for name in "xy"]
    weights = [onnx.numpy_helper.from_array(np.array([[1, 2], [3, 4]], "f4"), "w")]
    onnx.save(helper.make_model(helper.make_graph(nodes, "g", *ends, weights)), path)
    return path


@pytest.mark.parametrize(
    ("operator", "inputs", "attributes", "message"),
    [
        ("Conv", ["z", "w"], {}, "the operator Conv is not supported"),
        ("Elu", ["z"], {}, "the operator Elu is not supported"),
        ("LeakyRelu", ["z"], {"alpha": 0.2}, "LeakyRelu is not supported with slope 0.2"),
        ("Add", ["z", "x"], {}, "the operator Add is not supported"),
        ("Softmax", ["z"], {"axis": 0}, "across the examples"),
    ],
)
def test_what_is_not_a_dense_network_is_refused_by_name(
    tmp_path, operator, inputs, attributes, message
):
    nodes = (
        helper.make_node("MatMul", ["x", "w"], ["z"]),
        helper.make_node(operator, inputs, ["y"], **attributes),
    )
    with pytest.raises(sandbox.InputError, match=message):
        sandbox.import_from(model_of(tmp_path / "m.onnx", *nodes))


def test_weights_are_not_fetched_from_outside_the_models_folder(tmp_path):
    (tmp_path / "secret").write_bytes(bytes(16))
    (tmp_path / "in").mkdir()
    model = onnx.load(
        path := model_of(tmp_path / "in" / "m.onnx", helper.make_node("MatMul", ["x", "w"], ["y"]))
    )
    onnx.external_data_helper.set_external_data(model.graph.initializer[0], "../secret")
    model.graph.initializer[0].ClearField("raw_data")
    path.write_bytes(model.SerializeToString())
    with pytest.raises(sandbox.InputError, match="not a readable ONNX model"):
        sandbox.import_from(path)


def test_without_onnx_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(sandbox.InputError, match="pip install onnx"):
        to_onnx(case("xor-relu"))


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("what", ["times in", "places in", "times out"])
def test_onnx_keeps_what_float32_would_lose(tmp_path, what, scale):
    small = np.random.default_rng(0).uniform(0, 1, (200, 1))
    x, y = {
        "times in": (1.7e9 + 100 * small, small),
        "places in": (52.52 + 1e-5 * small, small),
        "times out": (small, 1.7e9 + 100 * small),
    }[what]
    state = sandbox.build(x, y, [], scale=True, learning_rate=0.3).train(50)._state
    if not scale:
        slope, intercept = np.polyfit(x[:, 0] - x.min(), y[:, 0], 1)
        state = with_parameters(set_scaling(state, False), [slope, intercept - slope * x.min()])
    notes = in_api(state).export(path := tmp_path / "m.onnx")
    session = onnx_session(path)
    given = x.astype({"tensor(float)": "f4", "tensor(double)": "f8"}[session.get_inputs()[0].type])
    assert_allclose(session.run(None, {"x": given})[0], y, 0, 1e-3 * np.ptp(y))
    assert_allclose(sandbox.import_from(path).outputs(x), y, 0, 1e-3 * np.ptp(y))
    assert "float64" in notes[0]


@given(dressed_states)
def test_a_packed_script_is_the_same_program(state):
    plain = run_script(script(state, "numpy"))
    with mock.patch("sandbox.formats.scripts.writing.MOST_WRITTEN_OUT", 0):
        packed = run_script(source := script(state, "numpy"))
    for module in (plain, packed):
        module.train(3)
    assert "X = unpack(" in source
    assert_allclose(packed.predict(state.data.x), plain.predict(state.data.x), 0, 0)


def test_a_large_script_is_imported_in_a_few_times_the_memory_of_its_numbers():
    x = np.random.default_rng(0).random((500, 784))
    source = script(sandbox.build(x, np.arange(500) % 10, [128])._state, "numpy")
    tracemalloc.start()
    module = run_script(source)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(module.X, x)
    assert peak < 10 * x.nbytes


@pytest.mark.parametrize("inputs", [1, 2, 3])
def test_a_model_without_data_is_drawn_where_its_scaling_says_that_the_data_was(tmp_path, inputs):
    x = np.random.default_rng(0).normal([50, -300, 7][:inputs], 4, (60, inputs))
    sandbox.build(x, x[:, 0] > 50, [3], scale=True).export(model := tmp_path / "m.onnx")
    plane = ViewState().plane(sandbox.import_from(model)._state)
    (left, right, *_), across = plane.box, plane.project(x)[:, 0]
    assert ((left < across) & (across < right)).mean() > 0.9 and right - left < 30
    assert plane.inputs_at(np.zeros(2))[2:] == pytest.approx(x.mean(axis=0)[2:], abs=0.01)
