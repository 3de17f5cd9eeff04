"""Notes what the learner does in the window, where the open page's conditions ask about it."""

from itertools import chain
from typing import Any

from msgspec import structs

from sandbox.exercises.goals import COMPARISONS, GOALS
from sandbox.workspace.page_text import PageText
from ui.control.controller import Controller

MOST_ROWS = 1000


def note_activity(controller: Controller) -> None:
    document, view, found = controller.document, controller.view, controller.experiment
    if not (page := document.page):
        return
    old = document.activity
    rows = {*old.rows_visited, *([] if view.row is None else [view.row])}
    done: dict[str, Any] = {
        "rows_visited": tuple(sorted(rows)[:MOST_ROWS]),
        "backprop_stage": max(old.backprop_stage, view.walk.stage + 1 if view.walk else 0),
        "morph": min(old.morph, view.morph),
        "numbers_checked": view.numbers_checked,
        "own_inputs": max(old.own_inputs, int(view.row is None and any(view.spot or ()))),
        "letters_typed": max(old.letters_typed, len(view.beginning) * (view.row is None)),
        "temperature": view.temperature,
    }
    keys = chain(page.goal, page.expect, *(remark.when for remark in page.remarks))
    asked = {GOALS[key].measure for key in keys}
    # What has met the goal is kept, though the view starts afresh when the page is next opened.
    asked -= {
        GOALS[key].measure
        for key, bound in page.goal.items()
        if GOALS[key].measure in ("numbers_checked", "temperature")
        and COMPARISONS[GOALS[key].comparison](getattr(old, GOALS[key].measure), bound)
    }
    changes = {name: value for name, value in done.items() if name in asked}
    if (new := structs.replace(old.after_sweep(found) if found else old, **changes)) != old:
        controller.workspace.amend(activity=new)
        controller.redraw()


def note_result(controller: Controller, shown: PageText) -> None:
    """Lessons invite the learner to try more, and that must not take their tick away."""
    old, standing = controller.document.activity, shown.standing
    # Undo, or starting again, may have overtaken the picture.
    if (shown.document.activity, shown.document.answers) != (old, controller.document.answers):
        return
    if shown.document.state is not controller.state and not controller.workspace.runs:
        return
    had_result = old.had_result or standing.has_result
    is_done = had_result and all(condition.is_met for condition in standing.questions)
    new = structs.replace(old, had_result=had_result, was_done=old.was_done or is_done)
    if new != old:
        controller.workspace.amend(activity=new)
        controller.redraw()
