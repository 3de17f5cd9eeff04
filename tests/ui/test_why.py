import json

import pytest

import sandbox
from sandbox.exercises.pages import Exercise
from sandbox.workspace.document import Document
from tests.analysis.test_explanation import sick
from tests.helpers import CASES, built_in, in_api, same
from tests.ui.legibility import faults

DECAY = CASES / "sick" / "decay-too-strong.json"


def test_a_stuck_run_is_noticed_explained_cured_and_that_undone(sit_down):
    user = sit_down(sick("decay-too-strong")._document)
    status, why = user.window.status, user.panels.why
    user.press("3", "Space")
    user.wait_until(status.why.isVisible)
    assert status.finding.kind == "penalty"
    user.click(status.why)
    user.wait_until(lambda: user.window.is_idle)
    stuck, expected = user.state, sandbox.Project(user.document).explain()
    assert why.verdicts[0].text.text() == expected.findings[0].text
    assert [name for _, name in why.legend.entries] == ["As it is", "With no penalty"]
    user.click(why.verdicts[0].apply)
    assert same(user.state, expected.remedied._state) and user.panels.decision.isVisible()
    user.open_tab("why")
    assert not why.verdicts[0].apply.isEnabled() and "before a setting" in why.note.text()
    user.press("Ctrl+Z")
    assert user.state is stuck and why.verdicts[0].apply.isEnabled()


@pytest.mark.parametrize("name", ["one-class", "unscaled-inputs"])
def test_the_answer_can_be_read_on_a_projector(sit_down, name):
    user = sit_down(sick(name).train(2000)._document, size=(1024, 768))
    user.present()
    assert faults(user.window) == []
    user.press("W")
    assert user.panels.why.inquiry.verdicts and faults(user.window) == []


def test_accuracy_stands_beside_guessing_when_classes_are_uneven(sit_down):
    user = sit_down(sick("one-class").train(2000)._document, size=(1280, 720))
    assert "guess" in user.panels.decision.score.shown_text()
    assert "guess" not in sit_down().panels.decision.score.text()


def test_trials_on_a_large_network_can_be_cancelled(sit_down):
    user = sit_down(start := built_in("spirals", [400] * 3, "sigmoid"))
    why, user.wait = user.panels.why, lambda: None
    user.press("W")
    user.wait_until(lambda: why.bar.value() > 0)
    user.click(why.run)
    assert (why.tasks.is_running, why.inquiry, user.state) == (False, None, start)


@pytest.mark.parametrize("hide", [(), ("why_panel",)])
def test_an_exercise_gets_no_remedy_and_may_hide_the_answer(sit_down, hide):
    user = sit_down(Document.of(sick("dead-output")._state, exercise=Exercise(hide=hide)))
    user.press("W")
    why = user.panels.why
    assert (why.isVisible(), user.window.status.why.isVisible()) == (not hide, not hide)
    assert not any(each.apply.isVisible() for each in why.verdicts)


def test_train_points_to_explain_which_writes_the_cure(command, tmp_path):
    stuck, cured = tmp_path / "stuck.json", tmp_path / "cured.json"
    said = command("train", DECAY, "--steps", 3000, "--out", stuck)[1]
    assert "Weight decay 1 holds the weights at 0." in said and f"explain {stuck}" in said
    status, printed, _ = command("explain", stuck, "--json", "--out", cured)
    (finding,) = json.loads(printed)["findings"]
    assert (status, finding) == (0, vars(sandbox.load(stuck).explain().findings[0]))
    assert sandbox.load(cured).train(2000).inspect().accuracy == 1
    assert finding["text"] in command("explain", stuck)[1]
    assert command("explain", stuck, "--out", stuck)[0] == 2 and sandbox.load(stuck).step == 3000


def test_a_project_without_rows_has_nothing_to_explain(command, tmp_path):
    layers = [{"weights": [[1]], "biases": [0], "activation": "linear"}]
    content = {"format": "mlp-sandbox", "version": 2, "network": {"layers": layers}}
    (path := tmp_path / "p.json").write_text(json.dumps(content))
    assert command("explain", path)[::2] == (
        2,
        f"mlp-sandbox: {path}: there are no training rows to learn from\n",
    )


def test_the_trials_can_be_drawn_for_a_slide(application, tmp_path):
    in_api(sick("dead-output")._state).export(path := tmp_path / "why.svg", panel="why")
    assert "With a linear output" in path.read_text(encoding="utf-8")


def test_a_tiny_rate_can_be_read_on_the_toolbar(sit_down):
    user = sit_down(built_in(learning_rate=2.5e-6))
    assert user.toolbar.controls["learning_rate"].field.text() == "2.5×10⁻⁶"
    assert faults(user.window) == []
