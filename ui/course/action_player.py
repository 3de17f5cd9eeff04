"""Does a page's actions in the window, one after another, as a user would."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QObject

from sandbox.analysis.backprop.trace import stages
from sandbox.analysis.experiments import VARIATIONS
from sandbox.engine.places import Node
from sandbox.errors import InputError, choose
from sandbox.exercises.pages import Action
from sandbox.exercises.rules import act
from ui.control.controller import Controller
from ui.window.board import Board


class ActionPlayer(QObject):
    def __init__(self, controller: Controller, board: Board) -> None:
        super().__init__(board)
        self.controller, self.board = controller, board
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
        controller, board = self.controller, self.board
        controller.attempt("show me", partial(act, action=action))
        if action.neuron:
            controller.set_view(selected=Node(*action.neuron))
        if action.to_step is not None and (steps := action.to_step - controller.state.step) > 0:
            controller.step(steps, "training")
        yield
        if action.to_best:
            board.loss.go_to_best()
        if action.pin:
            controller.pin()
        if action.tab:
            board.details.turn_to(choose(action.tab, board.details.pages, "tab"))
        if action.probe is not None:
            controller.set_view(row=action.probe, edge_mode="Values")
        if action.stage is not None:
            board.details.turn_to("Backprop")
            board.backprop.go_to(min(max(action.stage, 1), len(stages(controller.state))) - 1)
        if action.morph is not None:
            board.hidden.morph.set_share(action.morph)
        if action.pieces is not None:
            board.decision.show_pieces.setChecked(action.pieces)
        if action.gradients:
            board.gradients.mode.buttons[
                choose(action.gradients, board.gradients.mode.buttons, "view")
            ].click()
        if sweep := action.sweep:
            board.details.turn_to("Seeds")
            board.seeds.set_up(
                sweep.seeds, sweep.steps, sweep.vary and choose(sweep.vary, VARIATIONS, "setting")
            )
            if sweep.run:
                board.seeds.tasks.cancel()
                board.seeds.toggle()
        yield
