from dataclasses import replace
from functools import partial

import pytest

from sandbox.editing.weights import set_weight
from sandbox.engine.places import Edge
from sandbox.workspace import timeline, undo
from sandbox.workspace.scheduling import jobs
from sandbox.workspace.scheduling.pace import Pace
from tests.helpers import built_in, case, same, trained, workspace_of

EDGE = Edge(0, 0, 0)


def work(workspace, steps_due=10):
    job = replace(workspace.next_job(steps_due), seconds=10)
    return workspace.commit(jobs.run(job))


def finish(workspace):
    work(workspace)
    while workspace.runs:
        work(workspace)


def edit_weight(workspace, value):
    workspace.edit("weight", partial(set_weight, edge=EDGE, value=value))


@pytest.fixture
def workspace():
    made = workspace_of(built_in(optimizer="adam", batch_size=16, learning_rate=0.01))
    work(made)
    return made


def test_a_late_result_loses_neither_the_edit_nor_the_click(workspace):
    start = workspace.state
    for _ in range(5):
        workspace.request_steps("step", 1)
    late = jobs.run(workspace.next_job(0))
    edit_weight(workspace, 3)
    assert not workspace.commit(late)
    finish(workspace)
    assert same(workspace.state, trained(set_weight(start, EDGE, 3), 5))


def test_a_late_picture_is_still_shown_but_not_taken_for_the_present(workspace):
    edit_weight(workspace, 1)
    late = jobs.run(workspace.next_job(0))
    edit_weight(workspace, 2)
    assert workspace.commit(late)
    assert workspace.timeline.now.metrics is None


def test_a_run_a_drag_and_an_edit_are_one_undo_each(workspace):
    stages = [workspace.state]
    workspace.play()
    for _ in range(4):
        work(workspace)
    workspace.pause()
    stages.append(workspace.state)
    workspace.begin_gesture()
    for value in (1, 2, 3):
        edit_weight(workspace, value)
    workspace.end_gesture()
    stages.append(workspace.state)
    edit_weight(workspace, 4)
    last = workspace.state
    for stage in reversed(stages):
        workspace.undo()
        assert workspace.state is stage
    assert (workspace.history.undo_label, workspace.is_modified) == (None, False)
    for _ in stages:
        workspace.redo()
    assert workspace.state is last


def test_an_edit_adds_no_step_to_the_curve(workspace):
    workspace.request_steps("run", 5)
    finish(workspace)
    for value in (1, 2, 3):
        edit_weight(workspace, value)
        work(workspace)
    assert workspace.timeline.losses[0].tolist() == [0, 1, 2, 3, 4, 5, 5]


def test_training_goes_on_from_where_the_timeline_was_left(workspace):
    start = workspace.state
    workspace.request_steps("run", 60)
    finish(workspace)
    workspace.travel(lambda line: line.at(25))
    assert same(workspace.state, trained(start, 25))
    workspace.request_steps("run", 10)
    finish(workspace)
    assert same(workspace.state, trained(start, 35))
    assert workspace.timeline.moments[-1].step == 35
    workspace.undo()
    assert (workspace.state.step, workspace.timeline.moments[-1].step) == (25, 60)


def test_a_long_run_is_thinned_evenly_and_every_checkpoint_is_true(workspace, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_MOMENTS", 90)
    monkeypatch.setattr(timeline, "CHECKPOINT_BYTES", 40_000)
    start = workspace.state
    workspace.play()
    while workspace.state.step < 1000:
        work(workspace)
    line = workspace.timeline
    steps = [line.moments[index].step for index in line.checkpoints]
    assert len(line.moments) <= 90
    assert 10 <= len(steps) <= 20
    assert (steps[0], steps[-1]) == (0, 1000)
    assert abs(line.at(500).state.step - 500) < 100
    assert same(line.at(500).state, trained(start, line.at(500).state.step))


def test_undo_is_capped_by_bytes(workspace, monkeypatch):
    monkeypatch.setattr(undo, "UNDO_BYTES", 20_000)
    for value in range(100):
        edit_weight(workspace, value)
    for _ in range(100):
        workspace.undo()
    assert 80 < workspace.state.network.weight(EDGE) < 95


def test_divergence_stops_play():
    workspace = workspace_of(case("diverges"))
    workspace.play()
    finish(workspace)
    assert (workspace.diverged, workspace.state.step) == (True, 511)
    workspace.undo()
    assert (workspace.diverged, workspace.state.step) == (False, 0)


@pytest.mark.parametrize(("speed", "rate"), [("slow", 5), ("watch", 250), ("fast", 2500)])
def test_each_speed_keeps_its_rate(speed, rate):
    pace, made = Pace(), 0
    pace.speed = speed
    pace.start(100)
    for frame in range(601):
        pace.pay(due := pace.due(100 + frame / 60))
        made += due
    assert made == 10 * rate + 1


@pytest.mark.parametrize("is_large", [False, True])
def test_the_best_step_does_not_depend_on_how_the_frames_fall(monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr("sandbox.workspace.marks.MUCH_WORK", 0)
    recipe = {"size": 80, "label_noise": 0.2, "held_out_share": 0.5}
    start, found = built_in(hidden=[16], recipe=recipe, batch_size=4, learning_rate=0.05), set()
    for frame in (3, 17, 41, 1000):
        workspace = workspace_of(start)
        workspace.play()
        while workspace.state.step < 2000:
            job = workspace.next_job(min(frame, 2000 - workspace.state.step))
            workspace.commit(
                jobs.run(replace(job, seconds=10, skip_evaluation=is_large and frame < 20))
            )
        lowest = min(workspace.timeline.since_last_edit(), key=lambda at: at[1].held_out_loss)
        found |= {workspace.timeline.best().step, lowest[0]}
    assert len(found) == 1
    assert 200 < found.pop() < 2000
