"""Does a page's actions one after another, through the same commands as a user's."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QObject

from sandbox.data.kinds import Letters, Pictures
from sandbox.data.letters import typed_example
from sandbox.engine.places import Node
from sandbox.errors import InputError, choose
from sandbox.exercises.actions import act
from sandbox.exercises.pages import Action
from sandbox.workspace.scheduling.pace import SPEEDS
from ui.control.controller import Controller
from ui.panels.gradients import MODES
from ui.panels.panel import declared_panels


class ActionPlayer(QObject):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.controller = controller
        self._script: Iterator[None] | None = None
        controller.shown.connect(self._go_on)

    @property
    def is_busy(self) -> bool:
        return self._script is not None

    def play(self, actions: Sequence[Action]) -> None:
        self._script = (pause for action in actions for pause in self._do(action))
        self._go_on()

    def _go_on(self) -> None:
        """The script pauses wherever it needs a picture, or the end of a run, first."""
        if self._script is None or self.controller.workspace.runs:
            return
        script, self._script = self._script, None
        try:
            if next(script, True) is None:
                self._script = script
                self.controller.repaint()
        except InputError as error:
            self.controller.complain(error)

    def _do(self, action: Action) -> Iterator[None]:
        controller = self.controller
        controller.attempt("show me", partial(act, action=action))
        if action.neuron:
            controller.set_view(selected=Node(*action.neuron))
        if action.to_step is not None and (steps := action.to_step - controller.state.step) > 0:
            controller.step(steps, "training")
        yield
        if action.to_best:
            controller.go_to_best()
        if action.pin:
            controller.pin()
        if action.tab:
            controller.panel_wanted.emit(choose(action.tab, declared_panels(), "panel"))
        changes = {
            "morph": action.morph,
            "temperature": action.temperature,
            "shows_lines": action.lines,
            "shows_pieces": action.pieces,
            "gradient_mode": action.gradients and choose(action.gradients, MODES, "view"),
        }
        controller.set_view(**{key: value for key, value in changes.items() if value is not None})
        if action.probe is not None:
            controller.set_view(row=action.probe, edge_mode="values")
        if action.stage is not None:
            controller.panel_wanted.emit("backprop")
            controller.set_view(**controller.view.at_stage(controller.state, action.stage - 1))
        if action.sweep:
            controller.sweep_wanted.emit(action.sweep)
        if action.quiz is not None and (walk := controller.view.walk):
            controller.set_view(walk=walk._replace(is_quiz=action.quiz))
        if action.speed:
            controller.set_speed(choose(action.speed, SPEEDS, "speed"))
        self._try_it(action)
        yield
        if action.fill_in:
            controller.working_wanted.emit()
            yield

    def _try_it(self, action: Action) -> None:
        controller, data = self.controller, self.controller.state.data
        if action.draw and isinstance(data.kind, Pictures):
            from sandbox.data.pictures.drawing import as_example

            controller.set_view(row=None, spot=as_example([action.draw], data.kind))
        if action.beginning is not None and isinstance(data.kind, Letters):
            spot = typed_example(data, action.beginning)
            controller.set_view(row=None, spot=spot, beginning=action.beginning)
