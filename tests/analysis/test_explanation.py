import numpy as np
import pytest

import sandbox
from benchmarks import planting
from resources import example_files
from sandbox.analysis.diagnosis import trials
from sandbox.analysis.diagnosis.case import Case
from sandbox.analysis.diagnosis.explanation import explain
from sandbox.work import finish
from tests.helpers import CASES, built_in, case, in_api, same

# What the evidence alone shows at step 0 and at step 5,000; and what the trials find.
SICK = {
    "output-range": ("output_range", "output_range", "output_range"),
    "dead-output": ("dead_units", "dead_units", "dead_units"),
    "unscaled-inputs": ("unscaled_inputs", "unscaled_inputs", "unscaled_inputs"),
    "decay-too-strong": (None, "penalty", "penalty"),
    "locked-bias": (None, "locked", "locked"),
    "rate-too-small": (None, "stall", "rate_too_small"),
    "deep-sigmoid-plateau": (None, "vanishing", "vanishing"),
    "local-minimum": (None, "stall", "bad_start"),
    "one-class": (None, "one_class", "one_class"),
    "penalty-hidden": (None, None, None),
    "l1-never-zero": (None, None, None),
}


def sick(name):
    return sandbox.load(CASES / "sick" / f"{name}.json")


def first(findings):
    return findings[0].kind if findings else None


@pytest.mark.parametrize("name", SICK)
def test_questions_from_forums_get_their_true_cause_and_a_cure(name, tmp_path):
    start = sick(name)
    start.train(5000).save(tmp_path / "p.json")
    end, cause = sandbox.load(tmp_path / "p.json"), SICK[name][2]
    assert (first(start.inspect().findings), first(end.inspect().findings)) == SICK[name][:2]
    assert first(start.explain().findings) == first((found := end.explain()).findings) == cause
    if cause == "one_class":
        assert "same inputs have different targets" in found.findings[0].text
    elif cause:
        assert planting.score(found.remedied.train(5000)) > planting.score(end) + 0.2


def test_the_sentence_has_the_losses_that_the_two_runs_really_reach():
    end = sick("locked-bias").train(1000)
    found = end.explain()
    control, cured = (
        end.train(5000).inspect().loss,
        found.remedied.train(trial_steps(end)).inspect().loss,
    )
    assert found.findings[0].text == (
        "The bias of p is locked at 0. "
        f"With nothing locked, the loss falls from {control:.2g} to {cured:.2g}."
    )


def trial_steps(project):
    return finish(explain(Case(project._snapshot))).trials[0].course.readings[-1].steps


def test_the_answer_does_not_depend_on_the_clock(monkeypatch):
    end = sick("unscaled-inputs").train(300)
    usual = end.explain()
    monkeypatch.setattr(trials, "SLICE_SECONDS", 0.0002)
    other = end.explain()
    assert str(other) == str(usual) and same(other.remedied._state, usual.remedied._state)


def test_evidence_that_a_trial_does_not_bear_out_is_no_cause():
    (found,) = (
        in_api(built_in("circles", [1], l2=0.0001, learning_rate=0.3))
        .train(2000)
        .explain()
        .findings
    )
    assert (found.kind, "More neurons help" in found.text) == ("too_small", True)


def test_if_nothing_helps_it_says_what_was_tried():
    x, y = [[0], [1e-9], [1], [1 + 1e-9]], [0, 1, 0, 1]
    (found,) = sandbox.build(x, y, hidden=[4]).train(1000).explain().findings
    assert (found.kind, found.remedy) == ("stall", None)
    assert all(
        words in found.text for words in ("No cause was found", "seed 1", "8 hidden neurons")
    )


@pytest.mark.parametrize("held_out", [0, 0.3])
def test_a_regression_at_its_noise_floor_is_not_ill(held_out):
    random = np.random.default_rng(1)
    x = random.standard_normal((300, 3))
    end = sandbox.build(
        x, x[:, 0] + random.standard_normal(300), hidden=[], held_out=held_out
    ).train(3000)
    assert end.inspect().loss > 0.8 and not end.inspect().findings and not end.explain().findings
    assert all(run.succeeded for run in end.sweep(range(2), 1000))


def test_the_commonest_class_is_no_success():
    start = sick("one-class")
    runs = start.sweep(range(3), 2000)
    assert [(run.accuracy, run.succeeded) for run in runs] == [(0.96, False)] * 3
    assert "accuracy 96.0% (always class 0: 96.0%)" in start.train(2000).summary()


def test_overfitting_is_named_from_a_file_with_the_way_back(tmp_path):
    recipe = {"size": 100, "noise": 0.45, "held_out_share": 0.6}
    start = in_api(built_in(hidden=[32], recipe=recipe, optimizer="adam", learning_rate=0.03))
    start.train(2000).save(tmp_path / "p.json")
    found = (end := sandbox.load(tmp_path / "p.json")).explain()
    assert found.findings[0].remedy == f"Go back to step {found.remedied.step}"
    assert found.remedied.inspect().held_out_loss < end.inspect().held_out_loss / 2


def test_large_data_is_sampled_and_that_is_said():
    state = built_in(
        "circles", [16] * 2, "linear", {"size": 50_000}, reduction="sum", learning_rate=1e-5
    )
    found = in_api(state).explain()
    assert first(found.findings) == "linear_layers"
    assert "1,000 of the 35,000 training rows" in found.summary


def test_a_diverged_run_is_explained_after_it_is_reopened(tmp_path):
    in_api(case("diverges")).train(2000).save(tmp_path / "p.json")
    opened = sandbox.load(tmp_path / "p.json")
    assert first(opened.inspect().findings) == first(opened.explain().findings) == "learning_rate"


def test_a_sample_of_planted_faults_and_healthy_runs():
    named, cured = [], []
    for seed in range(len(planting.FAULTS)):
        kind, end, twin = planting.sick(340 + seed)
        found = end.explain()
        named.append(first(found.findings) == kind)
        cured.append(planting.is_cured(kind, end, found.remedied, twin))
    assert sum(named) >= 15 and sum(cured) >= 16
    assert not any(planting.well(seed).explain().findings for seed in range(340, 352))


def test_two_faults_at_once_are_cured_together():
    state = built_in("circles", [8], "linear", learning_rate=0.3, l2=0.5)
    found = in_api(state).train(1000).explain()
    assert found.findings[0].remedy == "Rewind with no penalty and tanh"
    assert found.remedied.train(1000).inspect().accuracy > 0.95


def test_rows_sorted_by_class_are_named_and_shuffled():
    data = built_in(recipe={"size": 20_000, "held_out_share": 0}).data
    order = np.argsort(data.labels)
    start = sandbox.build(
        data.x[order], data.labels[order], [8], shuffle=False, batch_size=10, learning_rate=0.5
    )
    found = start.train(1000).explain().findings[0]
    assert (found.kind, found.remedy) == ("row_order", "Rewind with shuffled rows")


def test_a_tiny_rate_is_named_before_a_network_that_is_also_a_little_small():
    for seed in range(4):
        state = built_in(hidden=[8], activation="relu", seed=seed, learning_rate=1e-5)
        assert first(in_api(state).train(2000).explain().findings) == "rate_too_small"


def test_labels_that_mean_nothing_are_not_cured_by_memorising():
    random = np.random.default_rng(0)
    start = sandbox.build(
        random.standard_normal((200, 5)), random.integers(2, size=200), [2], held_out=0.4
    )
    found = start.train(1000).explain()
    assert "may not predict the target" in found.findings[-1].text
    assert "but held-out rows gain little" in found.summary


def test_a_code_for_a_missing_target_is_pointed_out():
    x = np.linspace(-1, 1, 200)
    start = sandbox.build(x, np.where(np.arange(200) % 50, x, -9999), [4])
    assert "4 as far out as −9999" in start.inspect().findings[0].text


def test_a_rate_that_the_cure_kept_is_not_called_too_large():
    start = sandbox.load(example_files()[0]).with_training(l2=0.3)
    assert [finding.kind for finding in start.train(1000).explain().findings] == ["penalty"]


def test_a_run_that_has_learnt_is_not_accused_for_a_later_wobble():
    run = planting.well(2144)
    assert run.inspect().accuracy > 0.99
    assert not run.explain().findings
