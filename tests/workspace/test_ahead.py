"""Training in a second process gives what training here gives."""

import os
import time

import pytest

from sandbox.editing.weights import set_weight
from sandbox.engine.places import Edge
from sandbox.errors import InputError
from sandbox.notation import parse_number
from sandbox.work import finish
from sandbox.workspace.scheduling.ahead import Ahead
from sandbox.workspace.scheduling.processes import Elsewhere
from sandbox.workspace.scheduling.stretch import Allowance
from tests.helpers import built_in, same, trained

START = built_in("moons", optimizer="adam", batch_size=7)


@pytest.fixture
def ahead():
    ahead, deadline = Ahead(), time.monotonic() + 60
    while not ahead.can_train(START):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    yield ahead
    ahead.close()


def run(ahead, state, steps):
    """In frames that are too short for all of it."""
    last = state.step + steps
    while state.step < last:
        state = ahead.train(state, Allowance(last - state.step, 0.001, False)).end(state)
    return state


def test_it_makes_the_same_steps_bit_for_bit(ahead):
    assert same(run(ahead, START, 900), trained(START, 900))


def test_a_stretch_that_an_edit_has_overtaken_is_dropped(ahead):
    reached = ahead.train(START, Allowance(10**6, 0.001, False)).end(START)
    edited = set_weight(reached, Edge(0, 0, 0), 3.0)
    assert same(run(ahead, edited, 50), trained(edited, 50))
    other = built_in("circles")
    assert same(run(ahead, other, 50), trained(other, 50))


def test_it_says_when_the_process_has_gone(ahead):
    ahead._process._process.kill()
    ahead._process._process.wait()
    assert ahead.train(START, Allowance(10, 1, False)) is None
    assert not ahead.can_train(START)


def test_a_call_elsewhere_gives_its_own_result_or_error_also_after_one_was_cancelled():
    elsewhere = Elsewhere()
    assert finish(elsewhere.call(os.getpid)) == finish(elsewhere.call(os.getpid)) != os.getpid()
    with pytest.raises(InputError, match="not a number"):
        finish(elsewhere.call(parse_number, "x"))
    next(cancelled := elsewhere.call(time.sleep, 60))
    cancelled.close()
    assert finish(elsewhere.call(parse_number, "1/2")) == 0.5
    with pytest.raises(InputError, match="ended from outside"):
        finish(elsewhere.call(os._exit, 1))
    elsewhere.close()
