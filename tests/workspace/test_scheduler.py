from dataclasses import replace

import pytest

from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.engine.design import built_in_state
from sandbox.work import finish
from sandbox.workspace import replay
from sandbox.workspace.charts import loss_chart
from sandbox.workspace.scheduling import jobs
from sandbox.workspace.scheduling.backlog import caught_up
from sandbox.workspace.scheduling.budget import EVERY_FRAME, FIGURES, FrameBudget
from sandbox.workspace.scheduling.scheduler import Scheduler
from sandbox.workspace.timeline import Timeline
from sandbox.workspace.view import ViewState
from tests.helpers import built_in, same, trained, workspace_of
from tests.workspace.test_workspace import edit_weight


def test_only_large_work_skips_measuring_after_a_slow_measurement():
    small, large = (built_in_state(generate(Recipe("moons", n)), [8], 0) for n in (200, 10_000))
    budget = FrameBudget()
    budget.note_measurement(0.05, now=1.0)
    assert [budget.should_skip_evaluation(state, now=1.1) for state in (small, large)] == [
        False,
        True,
    ]
    assert not budget.should_skip_evaluation(large, now=3.6)


class Panel:
    reading_seconds = 0.0

    def __init__(self, urgency=FIGURES, is_exact=False):
        self.urgency, self.is_exact, self.steps, self.is_visible = urgency, is_exact, [], True

    def isVisible(self):
        return self.is_visible

    def request(self, state, view):
        return jobs.Request(step_of, is_exact=self.is_exact)

    def present(self, picture, state):
        assert picture == state.step
        self.steps.append(picture)


def step_of(snapshot):
    return snapshot.state.step


class Screen:
    """A scheduler with no window, no thread, and a clock that only the test moves."""

    def __init__(self, state, *panels):
        self.workspace, self.now, self.jobs = workspace_of(state), 0.0, []
        self.scheduler, self.exact_steps = Scheduler(self.workspace), []
        self.scheduler.ahead.can_train = lambda _state: False
        for panel in panels:
            self.scheduler.attach(panel)
        self.frame()

    def frame(self, seconds=0.001, meanwhile=lambda: None, **measured):
        if job := self.scheduler.begin_frame(ViewState(), self.now):
            self.jobs.append(job)
            result = replace(jobs.run(replace(job, seconds=10)), training_seconds=0.001)
            if result.measuring_seconds:
                result = replace(result, **measured)
            meanwhile()
            if self.scheduler.commit(result, self.now):
                self.scheduler.present(result)
                self.exact_steps += [result.state.step] * (not result.snapshot.is_estimate)
        self.now += seconds
        return self.scheduler.end_frame(self.now)

    def play(self, speed):
        self.scheduler.pace.speed = speed
        self.scheduler.pace.start(self.now)
        self.workspace.play()


def test_at_rest_there_is_no_job_and_no_next_frame_and_hidden_panels_are_not_drawn():
    shown, hidden = Panel(), Panel()
    hidden.is_visible = False
    screen = Screen(built_in(), shown, hidden)
    assert (screen.frame(), len(screen.jobs), shown.steps, hidden.steps) == (None, 1, [0], [])


@pytest.mark.parametrize(("speed", "rate"), [("slow", 5), ("watch", 250)])
def test_play_keeps_its_pace(speed, rate):
    screen = Screen(built_in(), Panel())
    screen.play(speed)
    while screen.now < 2:
        wait = screen.frame()
        screen.now += wait
    assert screen.workspace.state.step == pytest.approx(2 * rate, rel=0.02, abs=1)
    assert len(screen.jobs) < 2 * 70


def test_a_result_that_an_edit_has_overtaken_is_not_shown():
    screen = Screen(built_in(), panel := Panel())
    screen.workspace.request_steps("step", 5)
    assert screen.frame(meanwhile=lambda: edit_weight(screen.workspace, 3)) == 0
    assert (screen.workspace.state.step, panel.steps) == (0, [0])


def test_even_in_slow_frames_every_panel_is_drawn_on_each():
    screen = Screen(built_in(), *(panels := [Panel(EVERY_FRAME), *(Panel() for _ in range(6))]))
    screen.play("watch")
    for _ in range(60):
        screen.frame(seconds=0.04)
    assert [len(panel.steps) for panel in panels] == [61] * 7


@pytest.mark.parametrize("drawing", [0.001, 0.008, 0.015, 0.022, 0.026])
def test_training_leaves_time_for_thirty_frames_a_second(drawing):
    budget = FrameBudget()
    for _ in range(100):
        training = budget.training_seconds(is_counted=False)
        budget.note_frame(drawing + training, training)
    assert 0.15 * drawing <= training < 1 / 30 - drawing
    assert budget.training_seconds(is_counted=True) > 0.99 * drawing


def test_in_a_slow_drag_panels_take_turns_and_all_catch_up_at_the_end():
    first, *others = Panel(EVERY_FRAME), *(Panel() for _ in range(6))
    screen = Screen(built_in(), first, *others)
    screen.workspace.begin_gesture()
    for move in range(30):
        edit_weight(screen.workspace, move)
        screen.frame(seconds=0.04)
    assert (len(first.steps), all(8 < len(panel.steps) < 15 for panel in others)) == (31, True)
    drawn = [len(panel.steps) for panel in others]
    while screen.frame() is not None:
        pass
    assert sum(len(panel.steps) for panel in others) == sum(drawn) + 4


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
def test_frames_that_skip_evaluation_reach_the_same_weights_and_leave_no_panel_out(optimizer):
    start = built_in(hidden=[32, 32], recipe={"size": 6000}, batch_size=32, optimizer=optimizer)
    screen = Screen(start, light := Panel(), heavy := Panel(is_exact=True))
    screen.play("fast")
    # With a goal to stop at, no mark can be left for later.
    screen.workspace.runs[0].goal = {"steps_at_least": 10**9}
    for _ in range(80):
        screen.frame(seconds=0.016, measuring_seconds=0.03)
    end = screen.workspace.state
    assert sum(job.skip_evaluation for job in screen.jobs) > 60
    assert (len(light.steps), heavy.steps) == (81, screen.exact_steps)
    assert 1 < len(heavy.steps) < 40
    assert end.step > 1000
    assert same(end, trained(start, end.step))


def test_words_stay_long_enough_to_be_read_in_a_run_and_are_true_when_it_ends():
    words = Panel()
    words.reading_seconds = 0.2
    screen = Screen(built_in(), words)
    screen.play("watch")
    for _ in range(50):
        screen.frame(seconds=0.021)
    assert len(words.steps) == 5
    assert words.steps[-1] < screen.workspace.state.step
    screen.workspace.pause()
    screen.frame()
    assert words.steps[-1] == screen.workspace.state.step


def large_run(*panels):
    """Playing, with marks that are still to be measured."""
    start = built_in(hidden=[32, 32], recipe={"size": 6000}, batch_size=32)
    screen = Screen(start, *panels)
    screen.play("top")
    screen.scheduler.pace.due = lambda _now: 200
    while len(screen.workspace.timeline.waiting) < 3:
        screen.frame()
    return start, screen


@pytest.fixture
def thin_slices(monkeypatch):
    monkeypatch.setattr(jobs, "MEASURING_SECONDS", 0)


def readings(timeline):
    return [(m.step, m.metrics) for m in timeline.moments if m.is_mark]


def test_a_large_run_measures_its_marks_while_it_goes_on_and_misses_none(thin_slices):
    start, screen = large_run(Panel())
    assert all(job.leaves_marks for job in screen.jobs[1:])
    screen.workspace.pause()
    for_a_file = finish(caught_up(screen.workspace.timeline))
    while screen.frame() is not None:
        pass
    timeline = screen.workspace.timeline
    in_order = replay.trained(Timeline.starting_at(start), timeline.state.step)
    assert same(timeline.state, in_order.state)
    assert readings(timeline) == readings(in_order)
    assert readings(for_a_file)[:-1] == readings(in_order)[:-1]
    assert timeline.best().step == in_order.best().step


def test_exact_pictures_come_from_the_backlog_but_never_from_before_an_edit(thin_slices):
    _, screen = large_run(exact := Panel(is_exact=True))
    screen.scheduler.pace.due = lambda _now: 1
    shown = len(exact.steps)
    while len(exact.steps) == shown:
        screen.frame()
    assert exact.steps[-1] < screen.workspace.state.step
    assert screen.workspace.timeline.waiting
    edit_weight(screen.workspace, 3)
    edited_at, shown = screen.workspace.state.step, len(exact.steps)
    while screen.workspace.timeline.waiting:
        screen.frame()
    assert min(exact.steps[shown:]) >= edited_at


def test_marks_wait_only_as_far_as_memory_allows(thin_slices, monkeypatch):
    monkeypatch.setattr("sandbox.workspace.timeline.CHECKPOINT_BYTES", 70_000)
    _, screen = large_run()
    for _ in range(30):
        screen.frame()
        assert len(screen.workspace.timeline.checkpoints) <= 10
    assert not all(job.leaves_marks for job in screen.jobs[1:])
    assert all(m.metrics or m.state for m in screen.workspace.timeline.moments if m.is_mark)


def test_the_curve_of_a_large_run_has_no_estimate_in_it_and_jumps_straight_up_at_an_edit():
    screen = Screen(built_in(hidden=[32, 32], recipe={"size": 6000}, batch_size=32))
    screen.play("watch")
    while screen.workspace.state.step < 20:
        screen.frame(seconds=0.02)
    timeline = screen.workspace.timeline
    guess = replace(timeline.moments[0].metrics, loss=1e-3)
    assert loss_chart(timeline, [], guess, is_estimate=True).curves[0][0][:, 1].min() > -1
    edit_weight(screen.workspace, 30)
    screen.workspace.pause()
    while screen.frame() is not None:
        pass
    assert screen.workspace.timeline.losses[0][-2:].tolist() == [timeline.state.step] * 2
