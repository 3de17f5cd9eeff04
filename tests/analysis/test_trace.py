import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sandbox.analysis.backprop.arithmetic import Arithmetic, Key
from sandbox.analysis.backprop.marking import SLIPS, Verdict, mark
from sandbox.analysis.backprop.trace import stages, trace
from sandbox.analysis.backprop.walk import Walk, sheet
from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.settings import set_training
from sandbox.editing.weights import rename
from sandbox.engine.places import Node
from sandbox.formats.worked_step import markdown
from tests.engine import textbook
from tests.helpers import (
    calculate,
    case,
    from_json,
    random_state,
    same,
    smooth_states,
    states,
    trained,
    with_parameters,
)


def all_lines(worked, decimals=12):
    arithmetic = Arithmetic(worked, decimals, most_terms=99)
    places = [(stage, node) for stage in stages(worked.state) for node in arithmetic.nodes(stage)]
    return [line for stage, node in places for line in arithmetic.lines(stage, node)]


@given(states, st.booleans())
def test_every_line_adds_up_on_a_calculator(state, whole_batch):
    for line in all_lines(trace(trained(state, 2), None, whole_batch)):
        assert calculate(line.working) == pytest.approx(line.value, rel=1e-7, abs=1e-8), line


@given(states)
def test_the_update_of_the_batch_is_what_step_does(state):
    state = trained(state, 3)
    assert same(trace(state, whole_batch=True).after, trained(state, 1))


@given(smooth_states)
def test_the_gradient_of_one_row_matches_the_textbook_and_finite_differences(state):
    worked, network = trace(state, 1), state.network
    assert_allclose(worked.gradient, textbook.gradient(state, network.parameters, [1]), atol=1e-9)
    estimates = [worked.finite_difference(network.edge_at(i)) for i in range(worked.gradient.size)]
    assert_allclose(estimates, worked.gradient, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("decimals", [2, 3, 5])
@pytest.mark.parametrize("seed", range(12))
def test_rounded_answers_are_right_and_the_first_wrong_one_is_found(seed, decimals):
    worked = trace(random_state(seed), whole_batch=bool(seed % 2))
    lines = all_lines(worked)
    entries = {line.key: f"{line.value:.{decimals}f}" for line in reversed(lines)}
    assert mark(worked, entries).right == len(lines)
    first = len(lines) // 3
    for line in lines[first:]:
        entries[line.key] = f"{line.value + 3:.{decimals}f}"
    verdict = mark(worked, entries)
    assert (verdict.right, verdict.wrong.key) == (first, lines[first].key)


@given(states, st.booleans())
def test_lines_that_are_cut_short_still_add_up(state, whole_batch):
    worked = trace(trained(state, 2), None, whole_batch)
    arithmetic = Arithmetic(worked, 12, most_terms=2)
    for stage in stages(state):
        for line in arithmetic.lines(stage, arithmetic.nodes(stage)[-1]):
            assert calculate(line.working) == pytest.approx(line.value, rel=1e-7, abs=1e-8), line


@pytest.mark.parametrize(("shown", "typed"), [(2, 2), (2, 6), (4, 3), (4, 8)])
@pytest.mark.parametrize("seed", range(10))
def test_working_from_the_numbers_in_the_panel_passes(monkeypatch, seed, shown, typed):
    state, entries = random_state(seed), {}
    snapshot = Snapshot(state)

    def look(stage):
        walk = Walk(state.network.widths, stage, whole_batch=bool(seed % 2), is_quiz=True)
        return sheet(snapshot, walk, None, None, shown, tuple(entries.items()))

    # Marking after each entry would make this quadratic.
    monkeypatch.setattr("sandbox.analysis.backprop.walk.mark", lambda *_: Verdict(0))
    # Every other stage is skipped on some seeds, so that its results have to be given.
    for stage in range(0, len(stages(state)), 1 + (seed % 3 == 0)):
        for at in range(len(look(stage).lines)):
            line = look(stage).lines[at]
            entries[line.key] = f"{calculate(line.working):.{typed}f}"
    monkeypatch.undo()
    assert look(0).verdict == Verdict(len(entries))


@given(states, st.booleans())
def test_working_from_the_numbers_in_the_diagram_passes(state, whole_batch):
    # Adam's direction and the sign of a weight are in the panel alone.
    state = set_training(state, optimizer="sgd", l1=0.0, learning_rate=0.5)
    as_shown = with_parameters(state, state.network.parameters.round(2))
    as_shown = replace(as_shown, data=replace(state.data, x=state.data.x.round(2)))
    lines = all_lines(trace(as_shown, None, whole_batch))
    entries = {line.key: f"{line.value:.5f}" for line in lines}
    assert mark(trace(state, None, whole_batch), entries, 4) == Verdict(len(lines))


@pytest.mark.parametrize(("typed", "right"), [("1.8200", 1), ("1.8188", 1), ("1.8224", 0)])
def test_a_small_update_is_not_lost_in_the_rounding_of_the_diagram(typed, right):
    layer = {"weights": [[1.8212]], "activation": "linear"}
    state = from_json([layer], {"x": [[1]], "y": [1.2212]}, learning_rate=0.001)
    assert mark(trace(state), {Key("update", 0, 0, 0): typed}, 4).right == right


def test_a_result_is_not_given_away_by_the_next_line_of_its_own_stage():
    state = case("worked-2-2-2")
    walk = Walk(state.network.widths, 6, is_quiz=True)
    lines = sheet(Snapshot(state), walk, None, None, 4, ()).lines
    assert [line.working for line in lines[:2]] == ["0.7514 × (1 − 0.7514)", "0.7414 × slope(ŷ₁)"]


def test_rounding_that_is_carried_forward_is_allowed_for():
    worked = trace(case("worked-2-2-2"))
    entries = {Key("activate", 0, 0): "0.59", Key("activate", 0, 1): "0,60"}
    # 0.4 × 0.59 + 0.45 × 0.60 + 0.6, where the exact sum is 1.1059.
    assert mark(worked, entries | {Key("sum", 1, 0): "1.1060"}).right == 3
    assert mark(worked, entries | {Key("sum", 1, 0): "1.1160"}).wrong.name == "z(ŷ₁)"
    assert mark(worked, {Key("activate", 0, 0): "1"}).wrong


@pytest.mark.parametrize(
    ("key", "typed", "slip"),
    [
        (Key("gate", 1, 0), "0.7414", "slope"),
        (Key("gradients", 0, 0, 0), "0.001818", "slope"),
        (Key("error", 1, 0), "-0.741", "sign"),
        (Key("update", 1, 0, 0), "0.4411", "sign"),
        # 0.35891648 × 0.138498562 + 0.51130127 × −0.038098237
        (Key("reweight", 0, 0), "0.03023", "early"),
        (Key("update", 0, 0, 0), "0.1498176", "early"),
        (Key("sum", 0, 0), "0.9", None),
    ],
)
def test_classic_slips_are_named(key, typed, slip):
    verdict = mark(trace(case("worked-2-2-2")), {key: typed})
    assert (verdict.wrong.key, verdict.slip) == (key, SLIPS.get(slip, ""))


def test_the_sum_in_place_of_the_mean_is_named():
    worked = trace(case("xor-learned"), whole_batch=True)
    assert mark(worked, {Key("batch loss", 1, 0): "2.878"}).slip == SLIPS["mean"]
    typed = f"{4 * worked.gradient[-1]:.4f}"
    assert mark(worked, {Key("gradients", 1, 0): typed}).slip == SLIPS["mean"]


def test_markdown_has_the_answers_and_a_worksheet_has_none():
    worked = trace(case("worked-2-2-2"))
    answers = [
        "0.593269992",
        "0.75136507",
        "0.298371109",
        "0.082167041",
        "0.149780716",
        "0.291027774",
    ]
    assert all(f"= {answer}\n" in markdown(worked) for answer in answers)
    worksheet = markdown(worked, with_answers=False)
    assert not re.search(r"\d\.\d{3}", worksheet)
    assert worksheet.count("= ____") == len(all_lines(worked)) + 1


def test_names_stay_text_in_markdown():
    name = "```\n<img src=x> {0}"
    state = rename(case("xor-relu"), Node(0, 0), name)
    lines = markdown(trace(state)).splitlines()
    assert [line for line in lines if "<img" in line and not line.startswith("    ")] == []
    assert any("<img src=x> {0} = ReLU" in line for line in lines)
