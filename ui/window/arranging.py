"""Choosing and changing layouts, and remembering the user's own between launches."""

from collections.abc import Callable
from functools import partial

import msgspec
from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QMenu

from sandbox.workspace.layouts.areas import Layout
from ui.window.board import Board


class Arranging(QObject):
    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.board, self.controller = board, board.controller
        self.own = self._remembered("own")
        self.controller.set_view(layout=self._remembered("last"))
        board.edited.connect(self._keep)

    def choose(self, layout: Layout) -> None:
        """On a page, it comes with every control."""
        view = self.controller.view
        self.controller.set_view(**view.rearranged(layout), controls=None, asked_for=())

    def choose_own(self) -> None:
        if self.own:
            self.choose(self.own)
        else:
            self.controller.say(
                "Change a panel with the button in its corner; that becomes your layout."
            )

    def fill_menu(self, menu: QMenu, key: str) -> None:
        """What can be done with one panel's place."""
        board, layout = self.board, self.board.shown

        def add_others(title: str, change: Callable[[str], Layout]) -> None:
            submenu = menu.addMenu(title)
            for other in (panel for panel in board.offered if panel.key != key):
                submenu.addAction(other.label, partial(board.edit, change(other.key), other.key))

        add_others("Show here instead", partial(layout.replacing, key))
        add_others("Put beside it", partial(layout.adding, host=key, is_row=True))
        add_others("Put below it", partial(layout.adding, host=key, is_row=False))
        if self.controller.view.enlarged:
            menu.addAction("Back to the layout", partial(board.toggle_enlarged, None))
        elif len(layout.area.keys) > 1:
            menu.addAction("Make it the large one", partial(board.edit, layout.led_by(key)))
            menu.addAction("Show it alone", partial(board.toggle_enlarged, key))
            menu.addAction("Close it", partial(board.edit, layout.without([key])))

    def save(self) -> None:
        for name, layout in (("own", self.own), ("last", self.controller.view.layout)):
            QSettings().setValue(f"layout/{name}", msgspec.json.encode(layout).decode())

    def _keep(self, before: Layout, after: Layout) -> None:
        """Resizing a named layout does not take the place of the user's own."""
        if self.controller.view.page_layout:
            return
        outline = after.area.outline
        if outline != before.area.outline or not self.own or outline == self.own.area.outline:
            self.own = after

    def _remembered(self, name: str) -> Layout | None:
        try:
            layout = msgspec.json.decode(str(QSettings().value(f"layout/{name}")), type=Layout)
        except msgspec.DecodeError:
            return None
        keys = layout.area.keys
        is_sound = layout.subject in keys and len(set(keys) & set(self.board.panels)) == len(keys)
        return layout.without(()) if is_sound else None
