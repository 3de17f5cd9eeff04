"""The panels, laid out on the one screen. Each declares its own place."""

from collections.abc import Collection
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget

from ui import theme
from ui.control.controller import Controller
from ui.panels.network import NetworkPanel
from ui.panels.neuron import NeuronPanel
from ui.panels.panel import Live, Panel, declared_panels
from ui.widgets.controls import Tabs

P = TypeVar("P", bound=Live)
COLUMN_SHARES, ROW_SHARES = [6000, 4000, 4000], [6100, 3900]


class Details(Panel):
    """The card whose tabs take turns."""

    key, label, order = "details", "Details", 4

    def __init__(self, controller: Controller, pages: dict[str, Live]) -> None:
        super().__init__(controller)
        self.title.hide()
        self.pages = pages
        self.tabs = Tabs("What this panel shows", {k: (p.label, p.tip) for k, p in pages.items()})
        self.tabs.picked.connect(lambda key: controller.set_view(tab=key))
        self._stack = QStackedWidget()
        for page in pages.values():
            self._stack.addWidget(page)
        self.header.addWidget(self.tabs)
        self.header.addStretch(1)
        self.body.addWidget(self._stack, 1)
        self._selected = controller.view.selected
        controller.view_changed.connect(self._follow_view)

    @property
    def page(self) -> Live:
        return self.pages[self.controller.view.tab]

    def turn_by(self, count: int) -> None:
        keys = list(self.pages)
        self.controller.set_view(tab=keys[(keys.index(self.page.key) + count) % len(keys)])

    def _follow_view(self) -> None:
        selected, before = self.controller.view.selected, self._selected
        self._selected = selected
        if selected and selected != before and not self.page.uses_selection:
            self.controller.set_view(tab=NeuronPanel.key)
        self.tabs.show_value(self.page.key)
        self._stack.setCurrentWidget(self.page)


class Board(QSplitter):
    def __init__(self, controller: Controller) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.controller = controller
        self.panels = {key: kind(controller) for key, kind in declared_panels().items()}
        tabs = {key: each for key, each in self.panels.items() if not isinstance(each, Panel)}
        self.details = Details(controller, tabs)
        cards = (each for each in (*self.panels.values(), self.details) if isinstance(each, Panel))
        self.cards = {card.key: card for card in sorted(cards, key=lambda card: card.order)}
        self.enlarged: Panel | None = None
        self._left_out: Collection[Panel] = ()
        self.rows = [QSplitter(), QSplitter()]
        for index, card in enumerate(self.cards.values()):
            self.rows[index >= len(COLUMN_SHARES)].addWidget(card)
            card.title_double_clicked.connect(partial(self.toggle_enlarged, card))
        for splitter in self.rows:
            self.addWidget(splitter)
        for splitter in (self, *self.rows):
            splitter.setHandleWidth(theme.GAP)
            splitter.setChildrenCollapsible(False)
        self.reset_layout()
        self.panel(NetworkPanel).diagram.typing_wanted.connect(self._start_typing)
        self.panel(NeuronPanel).typed.connect(self.panel(NetworkPanel).diagram.setFocus)

    def panel(self, kind: type[P]) -> P:
        return next(panel for panel in self.panels.values() if isinstance(panel, kind))

    def toggle_enlarged(self, card: Panel | None) -> None:
        """One panel alone, or, given it again or None, all of them."""
        self.enlarged = None if card is self.enlarged else card
        self._arrange()

    def leave_out(self, cards: Collection[Panel]) -> None:
        self._left_out = cards
        self._arrange()

    def _arrange(self) -> None:
        # The diagram keeps its inspector, or it could not be edited.
        shown = {self.enlarged, self.details if isinstance(self.enlarged, NetworkPanel) else None}
        for each in self.cards.values():
            each.setVisible(each in shown if self.enlarged else each not in self._left_out)
        for splitter in self.rows:
            cards = (card for card in self.cards.values() if card.parent() is splitter)
            splitter.setVisible(not all(card.isHidden() for card in cards))

    def reset_layout(self) -> None:
        self.toggle_enlarged(None)
        self.setSizes(ROW_SHARES)
        for splitter in self.rows:
            splitter.setSizes(COLUMN_SHARES)

    def _start_typing(self) -> None:
        self.controller.set_view(tab=NeuronPanel.key)
        if not self.details.isVisible():
            self.toggle_enlarged(self.panel(NetworkPanel))
        self.panel(NeuronPanel).start_typing()
