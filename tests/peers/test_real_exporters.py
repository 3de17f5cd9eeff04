"""Against PyTorch and scikit-learn themselves. They are heavy, so: pytest tests/peers"""

import numpy as np
import pytest
import torch
from hypothesis import given
from numpy.testing import assert_allclose
from skl2onnx import to_onnx
from sklearn.linear_model import LinearRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn

import sandbox
from sandbox.editing.settings import set_training
from sandbox.formats.scripts.writing import script
from tests.helpers import dressed_states, in_api, run_script, trained

pytestmark = pytest.mark.filterwarnings("ignore")
X = np.random.default_rng(0).standard_normal((60, 4)).astype("f4") * [1, 2, 3, 4] + 1


@given(dressed_states)
def test_the_torch_script_predicts_and_trains_as_the_engine_does(state):
    state, randomness = set_training(state, shuffle=False), torch.get_rng_state()
    module, x = run_script(script(state, "torch")), state.data.x
    assert torch.equal(torch.get_rng_state(), randomness)
    assert_allclose(module.predict(x), in_api(state).outputs(x), atol=1e-10)
    module.train(6)
    assert_allclose(module.predict(x), in_api(trained(state, 6)).outputs(x), atol=1e-6)


TORCH_MODELS = {
    "plain": lambda: [
        nn.Linear(4, 5),
        nn.ReLU(),
        nn.Linear(5, 3),
        nn.Tanh(),
        nn.Linear(3, 1),
        nn.Sigmoid(),
    ],
    "no bias": lambda: [
        nn.Linear(4, 4, bias=False),
        nn.SiLU(),
        nn.Linear(4, 3, bias=False),
        nn.Softmax(1),
    ],
    "dressed": lambda: [
        nn.Flatten(),
        nn.Linear(4, 6),
        nn.BatchNorm1d(6),
        nn.LeakyReLU(),
        nn.Dropout(),
        nn.Linear(6, 2),
    ],
    "linear layers": lambda: [nn.Linear(4, 3), nn.Linear(3, 2)],
    "wide": lambda: [nn.Linear(4, 300), nn.ReLU(), nn.BatchNorm1d(300), nn.Linear(300, 2)],
}


@pytest.mark.parametrize("dynamo", [False, True])
@pytest.mark.parametrize("name", TORCH_MODELS)
def test_what_pytorch_exports_is_imported(tmp_path, name, dynamo):
    torch.manual_seed(0)
    model, x = nn.Sequential(*TORCH_MODELS[name]()), torch.tensor(X, dtype=torch.float32)
    model(x)
    free = {"dynamic_shapes": ({0: "batch"},)} if dynamo else {"dynamic_axes": {"x": {0: "batch"}}}
    torch.onnx.export(
        model.eval(), (x,), tmp_path / "m.onnx", input_names=["x"], dynamo=dynamo, **free
    )
    imported = sandbox.import_from(tmp_path / "m.onnx")
    assert_allclose(imported.outputs(X), model(x).detach(), atol=1e-4)
    assert len(imported.weights) == sum(isinstance(layer, nn.Linear) for layer in model)


@pytest.mark.parametrize("zipmap", [False, True])
@pytest.mark.parametrize("activation", ["relu", "logistic", "tanh", "identity"])
@pytest.mark.parametrize("classes", [[0, 1], ["no", "yes"], [3, 5, 8]])
def test_scikit_learns_classifiers_are_imported(tmp_path, classes, activation, zipmap):
    network = MLPClassifier((5, 3), activation, max_iter=20, random_state=0)
    model = make_pipeline(StandardScaler(), network).fit(X, np.resize(classes, len(X)))
    exported = to_onnx(model, X[:1].astype("f4"), options={MLPClassifier: {"zipmap": zipmap}})
    (tmp_path / "m.onnx").write_bytes(exported.SerializeToString())
    imported = sandbox.import_from(tmp_path / "m.onnx")
    assert_allclose(imported.probabilities(X), model.predict_proba(X), atol=1e-5)
    assert imported.predict(X).tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_scikit_learns_regressor_is_imported(tmp_path, dtype):
    model = MLPRegressor(hidden_layer_sizes=(6,), max_iter=20, random_state=0).fit(X, X[:, 0])
    (tmp_path / "m.onnx").write_bytes(to_onnx(model, X[:1].astype(dtype)).SerializeToString())
    assert_allclose(
        sandbox.import_from(tmp_path / "m.onnx").predict(X), model.predict(X), atol=1e-4
    )


def test_another_kind_of_model_is_refused_by_name(tmp_path):
    model = LinearRegression().fit(X, X[:, 0])
    (tmp_path / "m.onnx").write_bytes(to_onnx(model, X[:1].astype("f4")).SerializeToString())
    with pytest.raises(sandbox.InputError, match="LinearRegressor"):
        sandbox.import_from(tmp_path / "m.onnx")
