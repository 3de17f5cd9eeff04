"""Making a handout, and marking what is handed in."""

import numpy as np

from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.weights import set_locked, with_network
from sandbox.engine.design import at_step_zero
from sandbox.engine.places import Node
from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.exercises.goals import GOALS, Condition, judge
from sandbox.exercises.pages import Page
from sandbox.exercises.rules import breaches, same_rows


def handed_out(state: State, only_free: Node | None) -> State:
    """It begins here: Rewind must not lead to the lecturer's own start."""
    state, network = at_step_zero(state, state.network.parameters), state.network
    if only_free is None:
        return state
    state = with_network(state, locked=np.ones(network.parameters.size, bool))
    return set_locked(state, network.incoming(only_free), False)


def check(work: State, page: Page | None) -> list[Condition]:
    if page is None or not page.goal:
        raise InputError("it has no exercise with a goal")
    return judge(Snapshot(work), page.goal)


def check_against(
    work: State, own_page: Page | None, handout: State, page: Page | None
) -> list[Condition]:
    """The handout's conditions, and a failed one for each thing that was tampered with."""
    if page is None or not page.goal:
        raise InputError("the handout has no exercise with a goal")
    reasons = []
    if own_page is None or own_page.goal != page.goal:
        reasons.append("the goal was changed")
    if not same_rows(handout, work):
        reasons.append("the data was changed")
    is_about_loss = any(GOALS[key].is_loss for key in page.goal)
    if is_about_loss and _loss_definition(work) != _loss_definition(handout):
        reasons.append("the loss was changed")
    reasons += [f"changed {breach}" for breach in breaches(page, handout, work)]
    return [*check(work, page), *(Condition(reason, False) for reason in reasons)]


def _loss_definition(state: State) -> object:
    """Another loss, or other scaling of the targets, would give the same bound another meaning."""
    training, targets = state.training, state.network.encoding.targets
    return training.loss, training.reduction, targets and targets.spread.tolist()
