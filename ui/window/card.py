"""A card of the board: one panel under its title, or several that take turns as tabs."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from ui import theme
from ui.panels.panel import Panel, declared_panels
from ui.widgets.card import MARGINS, paint_card
from ui.widgets.controls import IconButton, Tabs
from ui.widgets.layouts import column, row
from ui.window.panels import Panels


class Card(QWidget):
    # Each names the panel in front, or the one that is to be.
    picked = Signal(str)
    title_double_clicked = Signal(str)
    menu_wanted = Signal(str, QPoint)

    def __init__(self, keys: Sequence[str], every: Panels, front: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.panels, self._every, self.front = tuple(keys), every, every[front]
        self.menu_button = IconButton("more", "Change, move, enlarge or export this panel")
        self.menu_button.clicked.connect(self._drop_menu)
        self._header = row(spacing=6)
        self.tabs: Tabs | None = None
        if len(keys) > 1:
            kinds = (declared_panels()[key] for key in keys)
            self.tabs = Tabs("What this card shows", {k.key: (k.label, k.tip) for k in kinds})
            self.tabs.picked.connect(self.picked)
            self._header.addWidget(self.tabs)
        self._header.addWidget(self.menu_button)
        self._body = column(self._header, spacing=3)
        self._body.setContentsMargins(*MARGINS)
        self._body.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._body)
        # A click on nothing in particular takes the keys back from a field.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def holds_a_panel(self) -> bool:
        return bool(self._taken)

    @property
    def _taken(self) -> list[Panel]:
        """Those that have been in front, and have not since gone to another card."""
        built = map(self._every.built.get, self.panels)
        return [panel for panel in built if panel and panel.parent() is self]

    def bring_to_front(self, key: str) -> None:
        self.front = front = self._every[key]
        if front not in self._taken:
            self._header.insertWidget(self._header.count() - 1, front.heading, 1)
            self._body.addWidget(front, 1)
            front.title.setHidden(self.tabs is not None)
            self._fit_tabs()
        if self.tabs:
            self.tabs.show_value(key)
        # The one in front last, so that the card never has to hold two.
        for panel in sorted(self._taken, key=lambda panel: panel is self.front):
            panel.setVisible(panel is self.front)
            panel.heading.setVisible(panel is self.front)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit_tabs()

    def _fit_tabs(self) -> None:
        if self.tabs:
            heading = max((each.header.minimumSize().width() for each in self._taken), default=0)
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


def order_for_tab_key(cards: Sequence[Card]) -> None:
    # Not by `nextInFocusChain`, whose answer PySide 6.11 takes to die with the widget before it.
    controls = (
        widget
        for card in cards
        for widget in card.findChildren(QWidget)
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and card.isAncestorOf(widget)
    )
    for one, following in pairwise(controls):
        QWidget.setTabOrder(one, following)
