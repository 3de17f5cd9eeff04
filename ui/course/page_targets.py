"""What a page hides, and what it points at, as widgets."""

from PySide6.QtWidgets import QWidget

from sandbox.exercises.pages import Page
from ui.control.controller import Controller
from ui.course.spotlight import Spotlight
from ui.panels.panel import Panel
from ui.window.board import Board
from ui.window.toolbar import Toolbar


class PageTargets:
    def __init__(self, controller: Controller, toolbar: Toolbar, board: Board) -> None:
        self.controller, self.board = controller, board
        self.spotlight = Spotlight(board.window())
        self._panels: dict[str, Panel] = {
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

    def refresh(self) -> set[Panel]:
        """Moves the ring, and gives the panels that the page hides."""
        exercise = self.controller.state.exercise
        page = exercise.current if exercise else Page()
        self.spotlight.point_at(self.targets.get(page.point_at or ""))
        return {panel for name, panel in self._panels.items() if name in page.hide}

    def needed(self, chosen: set[Panel]) -> set[Panel]:
        """Those, and in an exercise the details and whatever is pointed at."""
        if not self.controller.state.exercise:
            return chosen
        board, target = self.board, self.spotlight.target
        cards = board.cards.values()
        pointed_at = {c for c in cards if target and (c is target or c.isAncestorOf(target))}
        # Beside the page, a row has room for two.
        if board.hidden in pointed_at:
            chosen = chosen - {board.decision}
        return {*chosen, board.details, *pointed_at}
