"""A card of the board: one panel under its title, or several that take turns as tabs."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from ui import theme
from ui.panels.panel import Panel
from ui.widgets.card import MARGINS, paint_card
from ui.widgets.controls import IconButton, Tabs
from ui.widgets.layouts import column, row


class Card(QWidget):
    # Each names the panel in front, or the one that is to be.
    picked = Signal(str)
    title_double_clicked = Signal(str)
    menu_wanted = Signal(str, QPoint)

    def __init__(self, panels: Sequence[Panel]) -> None:
        super().__init__()
        self.panels, self.front = {panel.key: panel for panel in panels}, panels[0]
        self.menu_button = IconButton("more", "Change, move, enlarge or export this panel")
        self.menu_button.clicked.connect(self._drop_menu)
        self._header = row(spacing=6)
        self.tabs: Tabs | None = None
        if len(panels) > 1:
            self.tabs = Tabs("What this card shows", {p.key: (p.label, p.tip) for p in panels})
            self.tabs.picked.connect(self.picked)
            self._header.addWidget(self.tabs)
        self.setLayout(body := column(self._header, spacing=3))
        body.setContentsMargins(*MARGINS)
        for panel in panels:
            self._header.addWidget(panel.heading, 1)
            body.addWidget(panel, 1)
            panel.title.setHidden(self.tabs is not None)
        self._header.addWidget(self.menu_button)
        # A click on nothing in particular takes the keys back from a field.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def bring_to_front(self, key: str) -> None:
        self.front = self.panels[key]
        if self.tabs:
            self.tabs.show_value(key)
        # The one in front last, so that the card never has to hold two.
        for panel in sorted(self.panels.values(), key=lambda panel: panel is self.front):
            panel.setVisible(panel is self.front)
            panel.heading.setVisible(panel is self.front)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        if self.tabs:
            heading = max(panel.header.minimumSize().width() for panel in self.panels.values())
            self.tabs.fit_into(self.width() - heading - theme.look.px(30) - 2 * theme.PADDING)

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_card(self, event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.position().y() <= self._header.geometry().bottom():
            self.title_double_clicked.emit(self.front.key)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(self.front.key, event.globalPos())

    def _drop_menu(self) -> None:
        corner = self.menu_button.mapToGlobal(self.menu_button.rect().bottomLeft())
        self.menu_wanted.emit(self.front.key, corner)
