import doctest
import json
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement

import sandbox
from sandbox import InputError
from tests.helpers import CASES

ROOT = Path(__file__).parent.parent
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize("page", ["README.md", "docs/command-and-api.md", "sandbox/__init__.py"])
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text(encoding="utf-8").replace("```", "\n").replace('"""', "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 0) == (0, True)


def test_the_api_never_imports_qt():
    script = (
        "import sys, sandbox; p = sandbox.new('moons').train(5); p.inspect(); p.sweep([0], 1); "
        "sys.exit(any('PySide' in name for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("y", [[0, 1, 1, 0], ["no", "yes", "yes", "no"], [5, -2, -2, 5]])
def test_predictions_come_in_the_form_of_the_targets(y):
    trained = sandbox.build(XOR, y, [4], optimizer="adam", learning_rate=0.05).train(500)
    assert trained.predict(XOR).tolist() == trained.y.tolist() == y
    assert trained.probabilities(XOR).sum(axis=1) == pytest.approx(1)


def test_a_project_keeps_its_own_copy_and_never_changes():
    x = np.array(XOR, float)
    start = sandbox.build(x, [0.5, 1, 2, 3])
    x[0] = 9
    assert (start.train(3).step, start.step, start.x[0].tolist()) == (3, 0, [0, 0])
    hidden = np.tanh(start.x @ start.weights[0] + start.biases[0])
    assert start.outputs(XOR) == pytest.approx(hidden @ start.weights[1] + start.biases[1])


def test_divergence_is_told():
    end = sandbox.load(CASES / "diverges.json").train(2000)
    assert (end.diverged, "learning rate" in end.notes[0]) == (True, True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sandbox.build(XOR, [0, 1]), "a target for each of 4 rows"),
        (lambda: sandbox.build([[0, np.nan]], [0]), r"x\[0, 1\]: expected a finite"),
        (lambda: sandbox.build(XOR, [0, 1, 1, 0], learning_rat=1), 'did you mean "learning_rate"'),
        (lambda: sandbox.build(XOR, [0, 1, 1, 0], activation="tan"), 'did you mean "tanh"'),
        (lambda: sandbox.new("moons").predict([[1, 2, 3]]), "rows of 2 numbers"),
        (lambda: sandbox.new("moons").train(-1), "number of steps"),
        (lambda: sandbox.new("moons").sweep([0], 1, values=[1]), "no setting to vary"),
        (lambda: sandbox.new("moons").sweep([0], 1, vary="width"), "no values"),
        (lambda: sandbox.new("moon"), 'did you mean "moons"'),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_another_optimiser_keeps_the_users_rate(tmp_path):
    def rate(project):
        project.save(tmp_path / "a.json")
        return json.loads((tmp_path / "a.json").read_bytes())["training"]["learning_rate"]

    start = sandbox.build(XOR, [0, 1, 1, 0], learning_rate=0.5)
    assert rate(start.with_training(optimizer="adam")) == 0.5
    assert rate(start.with_training(optimizer="adam", learning_rate=None)) == 0.01
    assert rate(sandbox.build(XOR, [0, 1, 1, 0], optimizer="adam")) == 0.01


def test_a_rows_answer_does_not_depend_on_the_rows_beside_it():
    network = sandbox.build(XOR, [0.5, 1, 2, 3], hidden=[1])
    x = np.geomspace(1e-20, 10, 2000).reshape(-1, 2)
    alone = np.array([network.outputs(row)[0] for row in x])
    for order in (slice(None), slice(None, None, -1)):
        np.testing.assert_allclose(network.outputs(x[order]), alone[order], rtol=1e-12)


@pytest.mark.parametrize("call", ["outputs", "predict", "probabilities"])
def test_an_input_that_overflows_gets_no_answer(call):
    with pytest.raises(InputError, match=r"x\[1\]: its numbers overflow"):
        getattr(sandbox.load(CASES / "xor-or-and.json"), call)([[0, 1], [1e308, -1e308]])


def test_versions_that_are_known_to_fail_cannot_be_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    allowed = {each.name: each.specifier for each in map(Requirement, listed)}
    assert "6.12.0" not in allowed["PySide6-Essentials"]
    assert "0.20.0" not in allowed["msgspec"]
