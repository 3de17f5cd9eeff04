"""The defaults for tables, against scikit-learn on the tables that it bundles."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import accuracy_score, r2_score
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import sandbox
from sandbox.analysis.pictures.region import agreement
from sandbox.analysis.pictures.slices import input_plane
from sandbox.analysis.snapshot import Snapshot
from sandbox.formats.scripts.writing import script
from tests.data.test_course_tables import TABLES
from tests.helpers import run_script


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes"])
def test_they_come_close_to_the_better_of_its_mlp_and_its_linear_model(tmp_path, name):
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    np.savetxt(path := tmp_path / "t.txt", np.column_stack([x, y]))
    scores = []
    for seed in range(5):
        made = sandbox.new(path, x.shape[1] + 1, seed=seed).train(2000)
        held_out = made._state.data.held_out
        score, linear, mlp = r2_score, LinearRegression(), MLPRegressor
        if made.classes:
            score, linear, mlp = accuracy_score, LogisticRegression(max_iter=1000), MLPClassifier
        peers = (
            make_pipeline(StandardScaler(), peer).fit(made.x[~held_out], made.y[~held_out])
            for peer in (linear, mlp(max_iter=1000, random_state=seed))
        )
        scores.append(
            [score(made.y[held_out], m.predict(made.x[held_out])) for m in (made, *peers)]
        )
    ours, *theirs = np.mean(scores, axis=0)
    assert ours >= max(theirs) - (0.02 if made.classes else 0.03)


def test_the_pytorch_script_of_a_table_fills_its_gaps():
    made = sandbox.new(TABLES / "gaps.csv").train(50)
    module = run_script(script(made._state, "torch"))
    found = module.predict([module.row({"weight": 8.7, "coat": "shiny"})])
    assert found.item() == pytest.approx(made.outputs(made.x[0]).item())


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_the_plane_that_a_table_opens_on_agrees_with_its_network(tmp_path, name):
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    np.savetxt(path := tmp_path / "t.txt", np.column_stack([x, y]))
    for seed in range(3):
        state = sandbox.new(path, x.shape[1] + 1, seed=seed).train(2000)._state
        assert agreement(Snapshot(state), input_plane(state.data)) >= 0.95
