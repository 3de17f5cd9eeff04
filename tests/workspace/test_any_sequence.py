"""Edits, steps, undo, scrubs, loads and late results, in any order."""

from dataclasses import replace
from functools import partial

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from sandbox.editing.settings import set_training
from sandbox.editing.shape import add_neuron
from sandbox.editing.weights import rewind, set_weight, toggle_cut
from sandbox.engine.places import Edge
from sandbox.workspace.scheduling import jobs
from tests.helpers import built_in, decode, encode, same, trained, workspace_of

START = built_in(
    hidden=[2], recipe={"size": 20}, optimizer="adam", learning_rate=0.01, batch_size=4
)
EDITS = st.one_of(
    st.floats(-3, 3).map(lambda value: partial(set_weight, edge=Edge(0, 0, 0), value=value)),
    st.sampled_from(["sgd", "adam"]).map(lambda name: partial(set_training, optimizer=name)),
    st.just(partial(add_neuron, layer=0)),
    st.just(partial(toggle_cut, edge=Edge(1, 0, 0))),
    st.just(rewind),
)


class AnySequence(RuleBasedStateMachine):
    """`expected` is the state as it would be with no worker and no timeline."""

    def __init__(self):
        super().__init__()
        self.open(START)

    def open(self, state):
        self.workspace, self.first, self.expected = workspace_of(state), state, state
        self.in_flight, self.steps_owed = None, 0

    @rule(change=EDITS)
    def edit(self, change):
        self.workspace.edit("edit", change)
        self.expected = change(self.expected)

    @rule(steps=st.integers(1, 4))
    def ask_for_steps(self, steps):
        self.workspace.request_steps("step", steps)
        self.steps_owed += steps

    @rule(hold=st.booleans())
    def take_hold_or_let_go(self, hold):
        self.workspace.begin_gesture() if hold else self.workspace.end_gesture()

    @precondition(lambda self: not self.in_flight)
    @rule(seconds=st.sampled_from([0, 10]))
    def start_a_job(self, seconds):
        self.in_flight = jobs.run(replace(self.workspace.next_job(0), seconds=seconds))

    @precondition(lambda self: self.in_flight)
    @rule()
    def deliver_its_result(self):
        before = self.workspace.state.step
        self.workspace.commit(self.in_flight)
        made, self.in_flight = self.workspace.state.step - before, None
        self.expected, self.steps_owed = trained(self.expected, made), self.steps_owed - made

    @rule(move=st.sampled_from(["undo", "redo", 0, 2, 5]))
    def go_elsewhere(self, move):
        if isinstance(move, str):
            getattr(self.workspace, move)()
        else:
            self.workspace.travel(lambda timeline: timeline.at(move))
        self.expected, self.steps_owed = self.workspace.state, 0

    @rule()
    def save_and_open(self):
        self.open(decode(encode(self.workspace.state)))

    @invariant()
    def no_edit_is_lost_and_no_step_doubled(self):
        assert same(self.workspace.state, self.expected)
        assert sum(run.steps_left for run in self.workspace.runs) == self.steps_owed

    def teardown(self):
        while self.workspace.history.undo_label:
            self.workspace.undo()
        assert self.workspace.state is self.first


TestAnySequence = AnySequence.TestCase
TestAnySequence.settings = settings(stateful_step_count=40)
