"""What a page hides, and what it points at, as widgets."""

from PySide6.QtWidgets import QWidget

from sandbox.errors import InputError, unknown
from sandbox.exercises.pages import Page
from sandbox.exercises.rules import CONTROLS
from ui.control.controller import Controller
from ui.course.spotlight import Spotlight
from ui.panels.panel import Panel
from ui.window.board import Board
from ui.window.toolbar import Toolbar


class PageTargets:
    def __init__(self, controller: Controller, toolbar: Toolbar, board: Board) -> None:
        self.controller, self.board = controller, board
        self.spotlight = Spotlight(board.window())
        self._panels = {card.page_name: card for card in board.cards.values() if card.page_name}
        self.targets: dict[str, QWidget] = {
            **{
                name: each for card in board.cards.values() for name, each in card.targets().items()
            },
            **toolbar.controls,
            "play": toolbar.play,
            "step": toolbar.step,
            "rewind": toolbar.rewind,
            "data": toolbar.data,
            "more": toolbar.more,
        }

    def refresh(self) -> set[Panel]:
        """Moves the ring, and gives the panels that the page hides."""
        page = self.controller.document.page or Page()
        for name in set(page.hide) - set(CONTROLS) - set(self._panels):
            self.controller.complain(InputError(unknown(name, self._panels, "panel to hide")))
        self.spotlight.point_at(self.targets.get(page.point_at or ""))
        return {panel for name, panel in self._panels.items() if name in page.hide}

    def needed(self, chosen: set[Panel]) -> set[Panel]:
        """Those, and in an exercise the details and whatever is pointed at."""
        if not self.controller.document.exercise:
            return chosen
        board, target = self.board, self.spotlight.target
        cards = board.cards.values()
        pointed_at = {c for c in cards if target and (c is target or c.isAncestorOf(target))}
        # Beside the page, a row has room for two.
        if board.cards["hidden"] in pointed_at:
            chosen = chosen - {board.cards["decision"]}
        return {*chosen, board.details, *pointed_at}
