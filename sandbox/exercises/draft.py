"""An exercise while it is being written: pages, each with the set-up that it starts from."""

from typing import NamedTuple

import numpy as np

from sandbox import limits
from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.weights import set_locked, with_network
from sandbox.engine.design import at_step_zero, is_as_drawn
from sandbox.engine.places import Node
from sandbox.engine.state import State
from sandbox.exercises.goals import GOALS, holds, of_network
from sandbox.exercises.measures import MEASURES, measure
from sandbox.exercises.pages import MOST_PAGES, Page
from sandbox.exercises.personal import personalised

# A personal page's goal is tried on the starts of so many students.
SAMPLE_STUDENTS = 8


class DraftPage(NamedTuple):
    # Without a `start`.
    page: Page
    set_up: State
    # The student goes on with their work from the page before. The first page never does.
    goes_on: bool = False


class Draft(NamedTuple):
    pages: tuple[DraftPage, ...] = ()
    personal: bool = False

    def with_page(self, index: int, page: DraftPage) -> "Draft":
        """In the place of that one, or after the last."""
        limits.require(index + 1, MOST_PAGES, "pages")
        return self._replace(pages=(*self.pages[:index], page, *self.pages[index + 1 :]))

    def without_page(self, index: int) -> "Draft":
        return self._replace(pages=self.pages[:index] + self.pages[index + 1 :])

    def moved(self, index: int, to: int) -> "Draft":
        others = self.without_page(index).pages
        return self._replace(pages=(*others[:to], self.pages[index], *others[to:]))


def handed_out(state: State, only_free: Node | None = None) -> State:
    """It begins here: Rewind must not lead to the lecturer's own start."""
    state, network = at_step_zero(state, state.network.parameters), state.network
    if only_free is None:
        return state
    state = with_network(state, locked=np.ones(network.parameters.size, bool))
    return set_locked(state, network.incoming(only_free), False)


def warnings(draft: Draft, index: int) -> list[str]:
    """What the lecturer should know about a page before it is handed out."""
    page, set_up, goes_on = draft.pages[index]
    found, bounds = [], of_network(page.goal)
    if "steps_at_least" in bounds and {"play", "step"} <= set(page.hide):
        found.append("The goal needs training, but Play and Step are hidden.")
    if goes_on and index:
        before = draft.pages[index - 1].page
        if bounds and bounds == of_network(before.goal):
            found.append("The goal is already met by whoever has met the one before.")
        return found
    snapshot = Snapshot(set_up)
    names = [GOALS[key].measure for key in bounds]
    names += [question.figure for question in page.questions if question.figure]
    lacking = (MEASURES[name].label for name in names if measure(name, snapshot) is None)
    found += [f"This set-up has no {label}." for label in dict.fromkeys(lacking)]
    if not bounds or bounds != page.goal:
        met = 0
    elif draft.personal:
        starts = (Snapshot(personalised(set_up, seed)) for seed in range(SAMPLE_STUDENTS))
        met = sum(holds(start, bounds) for start in starts)
    else:
        met = SAMPLE_STUDENTS * holds(snapshot, bounds)
    if met:
        whom = f", for {met} of {SAMPLE_STUDENTS} sample students" * (met < SAMPLE_STUDENTS)
        found.append(f"The goal is already met at the start{whom}.")
    if draft.personal and not is_as_drawn(set_up):
        found.append("Each student gets new weights here, but for the locked ones.")
    return found
