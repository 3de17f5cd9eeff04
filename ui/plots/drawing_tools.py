"""Adding, moving, relabelling and erasing examples with the mouse."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QButtonGroup, QWidget

from sandbox.analysis import names
from sandbox.analysis.pictures.region import Region
from sandbox.arrays import Array
from sandbox.editing.data import add_class, add_points, change_point, remove_points
from sandbox.engine.state import State
from sandbox.notation import parse_number
from ui.control.controller import Controller
from ui.plots.plot import Plot
from ui.plots.points import Points
from ui.widgets.controls import Choice, IconButton
from ui.widgets.fields import Field
from ui.widgets.layouts import column, row

TOOLS = {
    "probe": "Probe: click to send an input through the network, or drag a neuron's line",
    "pencil": "Points: click to add one or relabel one, drag to move one",
    "spray": "Spray: drag to add a cloud of points, or to draw a curve",
    "eraser": "Erase: drag over points to delete them",
}
# In pixels.
SPRAY_SPREAD, SPRAY_SPACING, ERASER_RADIUS, CLICK_SLOP = 12, 7, 12, 3
NEW_CLASS = -1


class DrawingTools(QWidget):
    def __init__(self, controller: Controller, plot: Plot, points: Points) -> None:
        super().__init__()
        self.controller, self.plot, self.points = controller, plot, points
        self.region: Region | None = None
        self.buttons = {name: IconButton(name, tip, name) for name, tip in TOOLS.items()}
        group = QButtonGroup(self)
        for button in self.buttons.values():
            group.addButton(button)
            button.clicked.connect(controller.repaint)
        self.buttons["probe"].setChecked(True)
        self.label = Choice("Class", "The class of the points that you draw", "compact")
        self.label.picked.connect(self._pick_label)
        self.value = Field("Target", parse_number, "−0.5", "The target of the points that you draw")
        self.value.entered.connect(self._pick_value)
        self.value.refused.connect(controller.complain)
        self._label, self._value = 1, 1.0
        # While the button is down: where the last point went, and the row that is held.
        self._last: QPointF | None = None
        self._held: int | None = None
        self._has_moved = False
        self._random = np.random.default_rng(0)
        self.setLayout(column(*self.buttons.values(), spacing=0))
        # What the points that are drawn get, for the panel to put under its plot.
        self.options = row(self.label, self.value, spacing=2)
        plot.dragged.connect(self._drag)
        plot.drag.ended.connect(self._release)
        controller.opened.connect(self.buttons["probe"].click)

    @property
    def tool(self) -> str:
        return next(name for name, button in self.buttons.items() if button.isChecked())

    def follow(self, region: Region, state: State) -> None:
        """A slice takes no drawing: its points would have other inputs that nobody chose."""
        self.region, data = region, state.data
        can_draw = data.inputs <= 2 and data.y.shape[1] == 1 and not data.is_text.any()
        can_draw &= not self.controller.hides("data")
        if not can_draw:
            self.buttons["probe"].setChecked(True)
        self.setVisible(can_draw)
        adds = self.tool in ("pencil", "spray")
        self.label.setVisible(adds and bool(data.classes))
        self.value.setVisible(adds and not data.classes and data.inputs == 2)
        if adds:
            self._label = min(self._label, max(len(data.classes) - 1, 1))
            labels = [(at, names.class_name(state, at)) for at in range(len(data.classes))]
            self.label.offer([*labels, (NEW_CLASS, "New class")], self._label)
            self.value.show_text(f"{self._value:g}")

    def press(self, pixel: QPointF) -> bool:
        """Says whether a tool has taken the press."""
        if self.tool == "probe" or not self.region:
            return False
        self.controller.hold(self.plot.drag)
        # The plot holds still while points come and go.
        self.plot.zoomed.emit(self.plot.box)
        self._last, self._has_moved = pixel, False
        self._held = self.points.row_at(pixel) if self.tool == "pencil" else None
        if self.tool == "eraser":
            self._erase(pixel)
        elif self.tool == "spray":
            self._spray(np.array([[pixel.x(), pixel.y()]]))
        elif self._held is None:
            self._held, self._has_moved = len(self.controller.state.data), True
            self._add(np.array([[pixel.x(), pixel.y()]]))
        return True

    def _drag(self, pixel: QPointF) -> None:
        if (last := self._last) is None:
            return
        start, end = np.array([last.x(), last.y()]), np.array([pixel.x(), pixel.y()])
        distance = float(np.hypot(*(end - start)))
        if self.tool == "eraser":
            self._erase(pixel)
        elif self.tool == "spray" and distance >= SPRAY_SPACING:
            self._last = pixel
            self._spray(np.linspace(start, end, int(distance / SPRAY_SPACING) + 1)[1:])
        elif self._held is not None and (self._has_moved or distance > CLICK_SLOP):
            self._has_moved = True
            (x,), (y,) = self._examples(end[None])
            move = partial(change_point, row=self._held, x=x, y=y if self._is_curve else None)
            self.controller.edit("draw", move)

    def _release(self) -> None:
        if self._last is None:
            return
        if self._held is not None and not self._has_moved and not self._is_curve:
            (y,) = self._examples(np.zeros((1, 2)))[1]
            self.controller.edit("draw", partial(change_point, row=self._held, y=y))
        self._last = self._held = None

    @property
    def _is_curve(self) -> bool:
        data = self.controller.state.data
        return data.inputs == 1 and not data.classes

    def _examples(self, pixels: Array) -> tuple[Array, Array]:
        assert self.region
        area = self.plot.area
        inside = np.clip(pixels, (area.left(), area.top()), (area.right(), area.bottom())).tolist()
        places = np.array([self.plot.to_data(QPointF(x, y)) for x, y in inside])
        target = self._label if self.controller.state.data.classes else self._value
        y = places[:, 1:] if self._is_curve else np.full((len(places), 1), float(target))
        return self.region.plane.inputs_at(places), y

    def _add(self, pixels: Array) -> None:
        x, y = self._examples(pixels)
        self.controller.edit("draw", partial(add_points, x=x, y=y))

    def _spray(self, pixels: Array) -> None:
        if not self._is_curve:
            pixels = self._random.normal(pixels.repeat(2, axis=0), SPRAY_SPREAD)
        self._add(pixels)

    def _erase(self, pixel: QPointF) -> None:
        """Measured on the present data: the picture may be a deletion behind."""
        assert self.region
        data = self.controller.state.data
        if data.inputs != len(self.region.plane.origin):
            return
        places = (
            np.hstack([data.x, data.y])[:, :2]
            if data.inputs == 1
            else self.region.plane.project(data.x)
        )
        if data.inputs == 1 and data.classes:
            places[:, 1] = self.plot.to_data(pixel)[1]
        rows = np.flatnonzero(self.plot.distances(places, pixel) <= ERASER_RADIUS).tolist()
        self.controller.edit("erase", partial(remove_points, rows=rows))

    def _pick_label(self, label: int) -> None:
        if label == NEW_CLASS:
            self.controller.edit("add a class", add_class)
            label = len(self.controller.state.data.classes) - 1
        self._label = label

    def _pick_value(self, value: float) -> None:
        self._value = value
        self.value.show_text(f"{value:g}")
