"""The panels, laid out on the one screen. To add a panel, place it here."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from ui import theme
from ui.control.controller import Controller
from ui.panels.backprop import BackpropPanel
from ui.panels.compare import ComparePanel
from ui.panels.decision import DecisionPanel
from ui.panels.errors import ErrorsPanel
from ui.panels.gradients import GradientPanel
from ui.panels.hidden import HiddenPanel
from ui.panels.landscape import LandscapePanel
from ui.panels.loss import LossPanel
from ui.panels.network import NetworkPanel
from ui.panels.neuron import NeuronPanel
from ui.panels.panel import Panel
from ui.panels.seeds import SeedsPanel
from ui.panels.table import TablePanel
from ui.widgets.controls import Tabs

FIGURE_PANELS: dict[str, Callable[[Controller], Panel]] = {
    "network": NetworkPanel,
    "decision": DecisionPanel,
    "hidden": HiddenPanel,
    "loss": LossPanel,
    "gradients": GradientPanel,
}
COLUMN_SHARES, ROW_SHARES = [6000, 4000, 4000], [6100, 3900]


class Details(Panel):
    """The card whose tabs take turns."""

    def __init__(self, controller: Controller, pages: dict[str, tuple[QWidget, str]]) -> None:
        super().__init__(controller, "Details")
        self.title.hide()
        self.pages = {name: page for name, (page, _) in pages.items()}
        self.tabs = Tabs("What this panel shows", {name: tip for name, (_, tip) in pages.items()})
        self.tabs.picked.connect(self.turn_to)
        self._stack = QStackedWidget()
        for page in self.pages.values():
            self._stack.addWidget(page)
        self.header.addWidget(self.tabs)
        self.header.addStretch(1)
        self.turn_to(next(iter(pages)))
        self.body.addWidget(self._stack, 1)

    @property
    def page(self) -> QWidget:
        return self.pages[self.tabs.value]

    def turn_by(self, count: int) -> None:
        names = list(self.pages)
        self.turn_to(names[(names.index(self.tabs.value) + count) % len(names)])

    def turn_to(self, name: str) -> None:
        self.tabs.show_value(name)
        self._stack.setCurrentWidget(self.pages[name])


class Board(QSplitter):
    def __init__(self, controller: Controller) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.controller = controller
        self.network, self.decision = NetworkPanel(controller), DecisionPanel(controller)
        self.hidden, self.loss = HiddenPanel(controller), LossPanel(controller)
        self.gradients = GradientPanel(controller)
        self.inspector, self.table = NeuronPanel(controller), TablePanel(controller)
        self.backprop, self.landscape = BackpropPanel(controller), LandscapePanel(controller)
        self.errors, self.seeds = ErrorsPanel(controller), SeedsPanel(controller)
        self.compare = ComparePanel(controller)
        self.details = Details(
            controller,
            {
                "Neuron": (self.inspector, "Edit the selected neuron"),
                "Table": (self.table, "Every example, with every neuron's value"),
                "Errors": (self.errors, "A confusion matrix, or predicted against actual"),
                "Backprop": (self.backprop, "One training step, stage by stage, in numbers"),
                "Landscape": (self.landscape, "The loss around the present weights"),
                "Seeds": (self.seeds, "Train this set-up from many seeds at once"),
                "Compare": (self.compare, "Pin a run, and see it beside the next"),
            },
        )
        self.cards: dict[str, Panel] = {
            "Network": self.network,
            "Decision region": self.decision,
            "Hidden space": self.hidden,
            "Details": self.details,
            "Loss": self.loss,
            "Gradient flow": self.gradients,
        }
        self.figure_panels: dict[str, Panel] = {name: getattr(self, name) for name in FIGURE_PANELS}
        self.enlarged: Panel | None = None
        self._left_out: Collection[Panel] = ()
        self.rows = [QSplitter(), QSplitter()]
        for index, card in enumerate(self.cards.values()):
            self.rows[index // len(COLUMN_SHARES)].addWidget(card)
            card.title_double_clicked.connect(partial(self.toggle_enlarged, card))
        for splitter in self.rows:
            self.addWidget(splitter)
        for splitter in (self, *self.rows):
            splitter.setHandleWidth(theme.GAP)
            splitter.setChildrenCollapsible(False)
        self.reset_layout()
        self.network.diagram.typing_wanted.connect(self._start_typing)
        self.inspector.typed.connect(self.network.diagram.setFocus)
        self._selected = controller.view.selected
        controller.view_changed.connect(self._follow_selection)

    def toggle_enlarged(self, card: Panel | None) -> None:
        """One panel alone, or, given it again or None, all of them."""
        self.enlarged = None if card is self.enlarged else card
        self._arrange()

    def leave_out(self, cards: Collection[Panel]) -> None:
        self._left_out = cards
        self._arrange()

    def _arrange(self) -> None:
        # The diagram keeps its inspector, or it could not be edited.
        shown = {self.enlarged, self.details if self.enlarged is self.network else None}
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

    def _follow_selection(self) -> None:
        selected = self.controller.view.selected
        # The other tabs have their own use for a selection.
        if (
            selected
            and selected != self._selected
            and self.details.tabs.value in ("Table", "Errors")
        ):
            self.details.turn_to("Neuron")
        self._selected = selected

    def _start_typing(self) -> None:
        self.details.turn_to("Neuron")
        if not self.details.isVisible():
            self.toggle_enlarged(self.network)
        self.inspector.start_typing()
