"""One weight or bias in the inspector."""

import math
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from sandbox.analysis import names
from sandbox.editing.weights import nudge, set_locked, set_weight, toggle_cut
from sandbox.engine.places import BIAS, Edge
from sandbox.engine.state import State
from sandbox.notation import fixed, parse_number, significant
from ui.control.controller import Controller
from ui.widgets import glossary
from ui.widgets.controls import IconButton, Slider
from ui.widgets.fields import Field
from ui.widgets.text import RIGHT, Text, set_role

LEAST_REACH = 5.0
LONGEST_LABEL = 11


class NumberRow(QObject):
    """The inspector reuses a few of these for however many weights a neuron has."""

    def __init__(self, controller: Controller, grid: QGridLayout, line: int) -> None:
        super().__init__(grid)
        self.controller = controller
        self.edge = Edge(0, 0, BIAS)
        self._reach = LEAST_REACH
        self.label = Text(room="bias")
        self.slider = Slider("Weight", "Drag to change this number")
        self.slider.setMinimumWidth(40)
        self.field = Field("Weight", parse_number, "−20.000", "Type a number, such as 0.5 or 1/2")
        self.field.setAlignment(RIGHT)
        self.gradient = Text(role="quiet", align=RIGHT, room="−8.8×10⁻⁸")
        self.gradient.tip = glossary.sentence("Gradient")
        self.lock = IconButton("unlocked", "Lock: training leaves this number alone", "locked")
        self.cut = IconButton("cut", "Cut this edge, or restore it", "cut")
        self.widgets: list[QWidget] = [
            *(self.label, self.slider, self.field),
            *(self.gradient, self.lock, self.cut),
        ]
        for column, widget in enumerate(self.widgets):
            grid.addWidget(widget, line, column)
        self.field.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

        self.slider.sliderPressed.connect(partial(controller.hold, self.slider.drag))
        self.slider.picked.connect(self._slide)
        self.slider.nudged.connect(self._nudge)
        self.field.entered.connect(self._set)
        self.field.refused.connect(controller.complain)
        self.lock.clicked.connect(self._lock)
        self.cut.clicked.connect(self._cut)

    def show(self, state: State, edge: Edge, gradient: str) -> None:
        if edge != self.edge:
            # What was typed was meant for the number that the row showed then.
            self.field.commit()
            self._reach = LEAST_REACH
        self.edge, network = edge, state.network
        index = network.index(edge)
        value = float(network.parameters[index])
        text = "bias" if edge.source == BIAS else f"from {names.source_symbol(state, edge)}"
        if text != self.label.text():
            self.label.set_text(text, short := text.removeprefix("from "))
            self.label.set_room(text if len(text) <= LONGEST_LABEL else short[: 2 * LONGEST_LABEL])
            self.field.setAccessibleName(text)
            self.slider.setAccessibleName(text)
        if not self.slider.isSliderDown() and not self._reach / 8 < abs(value) < 0.95 * self._reach:
            doublings = math.ceil(math.log2(max(min(abs(value), 1e300) / LEAST_REACH / 0.95, 1)))
            self._reach = LEAST_REACH * 2.0**doublings
        self.slider.show_value((value / self._reach + 1) / 2)
        is_plain = 0.01 <= abs(value) < 100 or not value
        text = fixed(value, 3) if is_plain else significant(value, 2)
        self.field.set_room(text)
        self.field.show_text(text)
        set_role(self.field, "chosen" if edge == self.controller.view.selected else "")
        self.gradient.set_text(gradient, "")
        self.lock.setChecked(bool(network.locked[index]))
        # In an exercise the learner cannot change a locked number either.
        is_free = self.controller.document.exercise is None
        self.lock.setEnabled(is_free)
        for control in (self.slider, self.field, self.cut):
            control.setEnabled(is_free or not network.locked[index])
        self.cut.setChecked(bool(network.cut[index]))

    def show_columns(self, with_gradient: bool, with_locks: bool) -> None:
        shown: dict[QWidget, bool] = {self.gradient: with_gradient, self.lock: with_locks}
        shown[self.cut] = with_locks and self.edge.source != BIAS
        for widget in self.widgets:
            widget.setVisible(shown.get(widget, True))

    def hide(self) -> None:
        for widget in self.widgets:
            widget.hide()

    def _slide(self, share: float) -> None:
        self._set(round((2 * share - 1) * self._reach, 2))

    def _set(self, value: float) -> None:
        change = partial(set_weight, edge=self.edge, value=value)
        self.controller.edit("change a weight", change)

    def _nudge(self, by: int) -> None:
        self.controller.edit("change a weight", partial(nudge, edge=self.edge, by=by))

    def _lock(self, locked: bool) -> None:
        change = partial(set_locked, edges=[self.edge], locked=locked)
        self.controller.edit("lock a number" if locked else "unlock a number", change)

    def _cut(self) -> None:
        self.controller.edit("cut or restore an edge", partial(toggle_cut, edge=self.edge))
