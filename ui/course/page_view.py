"""What a page does to the window: its panels, its controls, and a ring around what it is about."""

from collections.abc import Mapping

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from sandbox.errors import InputError, unknown
from sandbox.exercises.pages import ALL_CONTROLS, Page
from sandbox.exercises.rules import CONTROLS
from sandbox.workspace.layouts.areas import Layout
from ui.course.spotlight import Spotlight
from ui.panels.panel import Panel, declared_panels
from ui.window.board import Board
from ui.window.layouts import page_layout, six_panels
from ui.window.toolbar import Toolbar


class PageView(QObject):
    def __init__(self, toolbar: Toolbar, board: Board) -> None:
        super().__init__(board)
        self.controller, self.board = board.controller, board
        self.spotlight = Spotlight(board.window())
        self._toolbar = toolbar
        board.arranged.connect(self._point)
        toolbar.everything.clicked.connect(self.toggle_everything)

    def open_page(self) -> None:
        page = self.controller.document.page
        self.controller.set_view(
            page_layout=page and page_layout(page),
            controls=(*page.controls, page.point_at or "") if page and page.panels else None,
            enlarged=None,
            **{"asked_for": ()} if page and page.panels else {},
        )
        self.board.arrange()
        self._point()
        if page:
            self._check_names(page)

    def toggle_everything(self) -> None:
        if self.controller.view.controls is None:
            self.open_page()
        else:
            # Where there is no room for all, the page's own panels stay in front.
            own = self.board.wanted
            self.controller.set_view(
                page_layout=Layout(six_panels().area, own.subject),
                asked_for=(own.subject, *own.area.keys),
                controls=None,
                enlarged=None,
            )

    def _point(self) -> None:
        page = self.controller.document.page
        self.spotlight.point_at(self._target(page.point_at) if page and page.point_at else None)

    def _target(self, name: str) -> QWidget | None:
        board = self.board
        if name == "details":
            return next((card for card in board.cards if card.tabs), None)
        keys = (key for key, kind in declared_panels().items() if name in (key, kind.page_name))
        return self._controls(board.panels.built).get(name) or board.card_of(next(keys, ""))

    def _controls(self, panels: Mapping[str, Panel]) -> dict[str, QWidget]:
        controls = dict(self._toolbar.targets)
        for panel in panels.values():
            controls |= panel.targets()
        return controls

    def _check_names(self, page: Page) -> None:
        panels, controls = (
            declared_panels(),
            [*self._controls(self.board.panels.built), ALL_CONTROLS],
        )
        if not set(page.controls) <= set(controls):
            # It may belong to a panel that has not been needed yet.
            controls = [*self._controls(self.board.panels), ALL_CONTROLS]
        named = {
            "panel to hide": (
                set(page.hide) - set(CONTROLS),
                [p.page_name for p in panels.values() if p.page_name],
            ),
            "panel": ({*page.panels, *filter(None, [page.subject])}, list(panels)),
            "control": (set(page.controls), controls),
        }
        for what, (given, known) in named.items():
            for name in given.difference(known):
                self.controller.complain(InputError(unknown(name, known, what)))
