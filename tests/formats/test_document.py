"""A file holds the whole document: history, pins and the work on each page."""

import json
from dataclasses import replace

import pytest
from numpy.testing import assert_allclose, assert_array_equal

from resources import FOLDER
from sandbox.analysis.diagnosis.findings import diagnose
from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.weights import rewind, set_weight
from sandbox.engine.places import BIAS, Edge
from sandbox.errors import InputError
from sandbox.formats import project
from sandbox.formats.project.pages import starting_again
from sandbox.work import finish
from sandbox.workspace import replay
from sandbox.workspace.document import Document
from tests.helpers import built_in, case_json, on_page, same, trained


def run_on(document, steps):
    return replace(document, timeline=replay.trained(document.timeline, steps))


def edited(document, edge, value):
    return replace(
        document, timeline=document.timeline.edited(set_weight(document.state, edge, value))
    )


def reopened(document):
    return project.decode(project.encode(document))


def findings(document):
    timeline = document.timeline.evaluated()
    return diagnose(Snapshot(document.state), timeline.since_last_edit())


@pytest.fixture(scope="module")
def overfitted():
    recipe = {"size": 100, "noise": 0.45, "held_out_share": 0.6}
    state = built_in(hidden=[32], recipe=recipe, optimizer="adam", learning_rate=0.03)
    return run_on(Document.of(state), 2000)


def test_the_curves_come_back_with_the_numbers_that_they_had(overfitted):
    before = dict(overfitted.timeline.metrics_by_step())
    after = reopened(overfitted).timeline.evaluated().metrics_by_step()
    assert (after[0][0], after[-1][0], 100 < len(after) <= 161) == (0, 2000, True)
    for step, metrics in after:
        assert (metrics.loss, metrics.held_out_loss) == (
            before[step].loss,
            before[step].held_out_loss,
        )
        assert metrics.gradient_norms == pytest.approx(before[step].gradient_norms, rel=1e-3)


def test_overfitting_is_remembered_and_the_best_step_can_be_gone_back_to(overfitted):
    (finding,), opened = findings(overfitted), reopened(reopened(overfitted))
    assert (finding.kind, findings(opened)) == ("overfitting", [finding])
    best = opened.timeline.at(finding.step).state
    assert same(best, trained(rewind(overfitted.state), finding.step))


def test_a_run_is_judged_from_its_last_edit_after_it_is_reopened(overfitted):
    changed = run_on(edited(overfitted, Edge(0, 0, 0), 0.5), 20)
    for document in (changed, reopened(changed)):
        assert document.timeline.evaluated().since_last_edit()[0][0] == 2000


def test_a_file_stays_small_however_long_the_run_and_saves_the_same_again():
    content = project.encode(run_on(Document.of(built_in("xor")), 30_000))
    assert len(content) < 16_000
    assert project.encode(project.decode(content)) == content


def test_pins_come_back_and_share_the_files_data_unless_they_have_their_own():
    first = run_on(Document.of(built_in("circles")), 30).pinned()
    second = run_on(replace(Document.of(built_in(hidden=[3])), pins=first.pins), 50).pinned()
    opened = reopened(second)
    assert ["data" in pin for pin in json.loads(project.encode(second))["pins"]] == [True, False]
    for before, after in zip(second.pins, opened.pins, strict=True):
        assert Snapshot(after.state).metrics == Snapshot(before.state).metrics
        assert_array_equal(after.run.evaluated().losses[1], before.run.losses[1])
        assert_allclose(after.path, before.path, rtol=1e-5)


def test_each_page_keeps_its_work_and_an_unvisited_one_starts_as_it_was_written():
    lesson, edge = project.load(FOLDER / "lessons" / "perceptron.json"), Edge(0, 0, BIAS)
    first = edited(lesson, edge, 7).pinned().answered(0, "½")
    opened = reopened(edited(on_page(first, 1), edge, 8))
    assert (opened.state.network.weight(edge), opened.pins, opened.answers) == (8, (), {})
    back = on_page(opened, 0)
    assert (back.state.network.weight(edge), len(back.pins)) == (7, 1)
    assert back.answers == first.answers
    assert same(on_page(opened, 2).state, on_page(lesson, 2).state)
    assert same((again := finish(starting_again(back))).state, lesson.state)
    assert (again.pins, again.answers) == ((), {})


@pytest.mark.parametrize("key", ["history", "pins", "resume"])
def test_what_the_program_adds_can_be_deleted_by_hand(overfitted, key):
    content = json.loads(project.encode(overfitted.pinned()))
    del content[key]
    opened = project.decode(json.dumps(content)).state
    assert opened.network.parameters.tolist() == overfitted.state.network.parameters.tolist()


def test_a_fault_in_a_pin_is_named_with_its_place(overfitted):
    content = json.loads(project.encode(overfitted.pinned()))
    content["pins"][0]["network"]["layers"][0]["activation"] = "tahn"
    with pytest.raises(InputError, match=r"pins\[0\].*tahn"):
        project.decode(json.dumps(content))


def test_the_captions_of_version_1_become_keys():
    later = {"show_me": [{"gradients": "WHY"}, {"tab": "Compare"}]}
    content = case_json("xor-relu") | {
        "version": 1,
        "exercise": {"view": [{"tab": "Backprop"}], "more_pages": [later]},
    }
    first, second = project.decode(json.dumps(content)).exercise.pages
    keys = first.view[0].tab, second.show_me[0].gradients, second.show_me[1].tab
    assert keys == ("backprop", "why", "compare")


def test_without_the_best_weights_no_other_step_is_called_the_best(overfitted):
    content = json.loads(project.encode(overfitted))
    del content["resume"]["checkpoint"]
    assert project.decode(json.dumps(content)).timeline.evaluated().best() is None
