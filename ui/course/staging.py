"""Sets the window up for a page: hides what it hides, and rings what it points at."""

from PySide6.QtWidgets import QWidget

from ui.board import Board
from ui.controller import Controller
from ui.course.spotlight import Spotlight
from ui.toolbar import Toolbar


class Staging:
    def __init__(self, controller: Controller, toolbar: Toolbar, board: Board) -> None:
        self.controller, self.board = controller, board
        self.spotlight = Spotlight(board.window())
        self._panels = {
            "decision_panel": board.decision,
            "hidden_panel": board.hidden,
            "loss_panel": board.loss,
            "gradient_panel": board.gradients,
        }
        self.targets: dict[str, QWidget] = {
            **self._panels,
            **toolbar.controls,
            "play": toolbar.play,
            "step": toolbar.step,
            "rewind": toolbar.rewind,
            "data": toolbar.data,
            "more": toolbar.more,
            "network": board.network,
            "details": board.details,
            "layers": board.network.add_layer,
            "morph": board.hidden.morph,
        }

    def refresh(self) -> None:
        exercise = self.controller.state.exercise
        page = exercise.current if exercise else None
        self.board.leave_out(
            {panel for name, panel in self._panels.items() if page and name in page.hide}
        )
        self.spotlight.point_at(self.targets.get(page.point_at or "") if page else None)
