"""The diagram as a widget: it turns the mouse and the keys into selections and edits."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from sandbox.analysis import names
from sandbox.analysis.diagnosis.health import Health
from sandbox.analysis.pictures.diagram import DiagramData
from sandbox.editing.shape import add_layer, add_neuron, remove_neuron
from sandbox.editing.weights import nudge, nudged, set_weight
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.state import State
from sandbox.notation import significant
from sandbox.workspace import navigation
from ui import theme
from ui.control.controller import Controller
from ui.editor import headings
from ui.editor.arrangement import Arrangement, arrange
from ui.editor.commands import context_menu
from ui.editor.drawing import Drawing, Target
from ui.editor.outputs import room_for_classes
from ui.editor.sheet_arrangement import SheetArrangement, arrange_sheets
from ui.editor.sheet_drawing import SheetDrawing, room_for_names
from ui.plots.painting import text_width
from ui.widgets.drag import Drag
from ui.widgets.pinch import pinch
from ui.widgets.text import show_tip

MOST_ZOOM = 16
# Of the width.
MOST_NAME_ROOM = 0.42
DRAG_THRESHOLD = 3
PULSE_MILLISECONDS = 900


class Diagram(QWidget):
    # The user wants to type the selected number.
    typing_wanted = Signal()
    features_wanted = Signal()
    rearranged = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.zoom, self.pan = 1.0, QPointF()
        self.shows_buttons = True
        self._frame: tuple[State, DiagramData] | None = None
        self._health = Health()
        self._drawing: Drawing | SheetDrawing | None = None
        self._hovered: Target | None = None
        # While the button is down: where it went down, the pan then, and the number being dragged.
        self._press: tuple[QPointF, QPointF] | None = None
        self._held: tuple[Edge, float] | None = None
        self._has_moved = False
        self._drag = Drag(self)
        self._drag.ended.connect(self._let_go)
        self.pulse = QVariantAnimation(
            self, startValue=0.0, endValue=1.0, duration=PULSE_MILLISECONDS
        )
        self.pulse.valueChanged.connect(lambda: self.update())
        self.setMouseTracking(True)
        self.setMinimumSize(200, 110)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Network diagram")
        self.setAccessibleDescription("Arrow keys move between neurons, and Enter edits one.")
        controller.view_changed.connect(self._redraw)
        controller.opened.connect(self.fit)

    @property
    def drawing(self) -> Drawing | SheetDrawing | None:
        if self._frame and not self._drawing:
            state, picture = self._frame
            view, area = self.controller.view, QRectF(self.rect())
            hidden = [key for key in ("shape", "layers") if self.controller.hides(key)]
            hidden += [] if view.shows("shape") else ["shape"]
            places, health = self.arrangement(state), self._health
            if isinstance(places, SheetArrangement):
                self._drawing = SheetDrawing(state, picture, health, places, view, area, hidden)
            else:
                self._drawing = Drawing(state, picture, health, places, view, area, hidden)
        return self._drawing

    @property
    def _numbers_are_weights(self) -> bool:
        return bool(self._frame and self._frame[1].mode == "weights" and not self._frame[1].stage)

    def arrangement(self, state: State) -> Arrangement:
        px, zoom = theme.look.px, self.zoom
        if kind := state.data.kind:
            top, right = px(headings.HEIGHT), room_for_names(state, self.width())
            size = self.width() * zoom - right - 1, (self.height() - top - 2) * zoom
            whole = (1 + self.pan.x(), top * zoom + self.pan.y(), *size)
            shape = state.network.widths, kind.sheet(state.data.inputs), kind.reconstructs
            return arrange_sheets(*shape, whole, zoom * px(100) / 100)
        has_room = state.network.inputs * px(13) <= (self.height() - px(headings.HEIGHT)) * zoom
        shown = state.data.input_names[:40] if state.data.columns and has_room else ()
        names_room = max(map(text_width, shown), default=0)
        left, top = (
            min(max(px(20), names_room + 6), MOST_NAME_ROOM * self.width()),
            px(headings.HEIGHT),
        )
        right = max(px(14), room_for_classes(state, self.width()))
        area = (
            left * zoom + self.pan.x(),
            top * zoom + self.pan.y(),
            (self.width() - left) * zoom - right,
            (self.height() - top - 2) * zoom,
        )
        return arrange(state.network.widths, area, zoom, px(100) / 100)

    def show_picture(self, picture: DiagramData, state: State) -> None:
        if picture.stage and picture.stage != (self._frame and self._frame[1].stage):
            self.pulse.stop()
            self.pulse.start()
        if picture.health:
            self._health = picture.health
        elif not self._frame or self._frame[0].network.layers != state.network.layers:
            self._health = Health()
        before, self._frame, self._drawing = self._drawing, (state, picture), None
        if before and self.drawing and before.headings == self.drawing.headings:
            self.update(self.drawing.body.toAlignedRect())
        else:
            self.update()
        self.rearranged.emit()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        about = QRectF(self.rect()).center() if about is None else about
        zoom = min(max(self.zoom * factor, 1.0), MOST_ZOOM)
        pan = about - (about - self.pan) * (zoom / self.zoom)
        self.zoom = zoom
        self._pan_to(pan)

    def fit(self) -> None:
        self.zoom_by(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setClipRect(event.rect())
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), QColor(theme.look.paper))
        if self.drawing:
            pulse, is_moving = self.pulse.currentValue(), self.controller.workspace.is_on_long_run
            self.drawing.paint(painter, self._hovered, self.shows_buttons, pulse, is_moving)

    def resizeEvent(self, _event: QEvent) -> None:
        self._pan_to(self.pan)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.2 ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.drawing:
            return
        point = event.position()
        target = self.drawing.target_at(point)
        if isinstance(target, headings.Heading):
            self._press_heading(target, event.globalPosition().toPoint())
            return
        self._drag.begin()
        self._press, self._has_moved = (point, self.pan), False
        network, number = self.controller.state.network, self.drawing.number_at(point)
        if number and network.has(number) and self._numbers_are_weights:
            self._held = (number, network.weight(number))
            self.controller.hold(self._drag)
        if target:
            # The neuron's own picture gives way again to what was being watched.
            self.controller.set_view(selected=target, hovered=None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        target = self.drawing and self.drawing.target_at(event.position())
        if isinstance(target, headings.Heading):
            self.mousePressEvent(event)
        elif target:
            self.typing_wanted.emit()
        else:
            self.fit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._press:
            self._hover(event.position())
            return
        start, pan = self._press
        moved = event.position() - start
        self._has_moved |= moved.manhattanLength() > DRAG_THRESHOLD
        if self._has_moved and self._held:
            edge, weight = self._held
            is_fine = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            notches = round(moved.x() - moved.y()) * (0.1 if is_fine else 1)
            value = nudged(weight, notches / 5)
            self.controller.edit("change a weight", partial(set_weight, edge=edge, value=value))
        elif self._has_moved:
            self._pan_to(pan + moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._press:
            return
        is_click = not (self._held or self._has_moved)
        self._drag.end()
        if is_click and self.drawing and not self.drawing.target_at(event.position()):
            self.controller.set_view(selected=None)

    def leaveEvent(self, _event: QEvent) -> None:
        self._hover(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse and self.drawing:
            target = self.drawing.target_at(QPointF(event.pos()))
            if isinstance(target, headings.Heading):
                target = Node(target.layer, 0)
            self.controller.set_view(selected=target)
        context_menu(self.controller, self).popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        controller, key = self.controller, Qt.Key
        network, selected = controller.state.network, controller.view.selected
        arrows = {
            key.Key_Left: (-1, 0),
            key.Key_Right: (1, 0),
            key.Key_Up: (0, -1),
            key.Key_Down: (0, 1),
        }
        nudges = {key.Key_Plus: 1, key.Key_Equal: 1, key.Key_Minus: -1}
        pressed = key(event.key())
        if pressed in arrows:
            controller.set_view(selected=navigation.neighbour(network, selected, *arrows[pressed]))
            self._bring_into_view()
        elif pressed in (key.Key_Comma, key.Key_Period):
            by = 1 if pressed == key.Key_Period else -1
            controller.set_view(selected=navigation.next_number(network, selected, by))
        elif pressed in nudges and selected:
            edge = selected if isinstance(selected, Edge) else Edge(*selected, BIAS)
            controller.edit("change a weight", partial(nudge, edge=edge, by=nudges[pressed]))
        elif pressed in (key.Key_Return, key.Key_Enter) and selected:
            self.typing_wanted.emit()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            return self._show_tip(event)
        if pinched := pinch(self, event):
            self.zoom_by(*pinched)
            return True
        return super().event(event)

    def hover_text(self) -> str:
        """What the mouse is on, with its present number."""
        target, drawing = self._hovered, self.drawing
        if not drawing or not target:
            return ""
        if isinstance(target, headings.Heading):
            return headings.TIPS[target.action]
        state, picture = drawing.state, drawing.picture
        if isinstance(target, Edge):
            if not state.network.has(target):
                return ""
            number = significant(picture.numbers[target.layer][target.source, target.unit], 6)
            kind = {"weights": "", "gradients": "gradient ", "values": "carries "}[picture.mode]
            return f"{names.edge_name(state, target)}: {kind}{number}"
        if target not in (drawing.view.hovered, drawing.view.selected):
            return ""
        health = self._health
        ailment = ""
        if target in health.dead:
            ailment = ": dead, never above 0 on the training rows"
        elif target in health.saturated and not health.is_right:
            ailment = ": saturated, its slope is near 0 on every row"
        elif target.layer == names.INPUTS and (scaling := names.scaling_note(state, target.unit)):
            ailment = f", scaled: {scaling}"
        value = picture.values[target.layer + 1][target.unit] if picture.values else math.nan
        figure = "" if math.isnan(value) else f": {significant(value, 6)}"
        return names.node_name(state, target) + ailment + figure

    def _let_go(self) -> None:
        self._press = self._held = None

    def _show_tip(self, event: QHelpEvent) -> bool:
        # Numbers go to the line under the diagram, where they can keep up with training.
        if isinstance(heading := self._hovered, headings.Heading):
            return show_tip(self, event, self.hover_text(), about=heading.text)
        labels = self.drawing.labels if self.drawing else []
        words = next((each.text for each in labels if each.box.contains(event.pos())), "")
        return show_tip(self, event, about=words)

    def _hover(self, point: QPointF | None) -> None:
        drawing = self.drawing if point is not None else None
        target = drawing.target_at(point) if drawing and point is not None else None
        is_number = drawing and point is not None and drawing.number_at(point)
        shape = Qt.CursorShape
        if is_number and self._numbers_are_weights:
            self.setCursor(shape.SizeHorCursor)
        else:
            self.setCursor(shape.PointingHandCursor if target else shape.ArrowCursor)
        if target != self._hovered:
            self._hovered = target
            self.controller.set_view(hovered=target if isinstance(target, Node) else None)
            self.rearranged.emit()
            self.update()

    def _press_heading(self, heading: headings.Heading, place: QPoint) -> None:
        changes: dict[str, tuple[str, Callable[[State, int], State]]] = {
            "add": ("add a neuron", add_neuron),
            "remove": ("remove a neuron", remove_neuron),
            "insert": ("add a layer", add_layer),
        }
        if heading.action in changes:
            label, change = changes[heading.action]
            self.controller.edit(label, lambda state: change(state, heading.layer))
        elif heading.action == "inputs":
            self.features_wanted.emit()
        else:
            context_menu(self.controller, self, heading.layer).popup(place)

    def _bring_into_view(self) -> None:
        if node := self.controller.view.node:
            box, area = self.arrangement(self.controller.state).box(node), QRectF(self.rect())
            if not area.adjusted(0, theme.look.px(headings.HEIGHT), 0, 0).contains(box):
                self._pan_to(self.pan + area.center() - box.center())

    def _pan_to(self, pan: QPointF) -> None:
        spare = 1 - self.zoom
        x = min(max(pan.x(), spare * self.width()), 0)
        self.pan = QPointF(x, min(max(pan.y(), spare * self.height()), 0))
        self._redraw()
        self.controller.redraw()

    def _redraw(self) -> None:
        self._drawing = None
        self.update()
        self.rearranged.emit()
