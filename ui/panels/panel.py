"""What every live part of the window has in common."""

from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from sandbox.engine.state import State
from sandbox.notation import significant
from sandbox.workspace.scheduling.budget import FIGURES
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.plots.plot import Plot
from ui.plots.points import Points
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import Text

MOST_CAPTIONS = 8


class Live(QWidget):
    """Says what it wants drawn, and shows it when the worker has worked it out."""

    urgency = FIGURES

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        controller.attach(self)

    def request(self, state: State, view: ViewState) -> Request | None:
        return None

    def present(self, picture: Any, state: State) -> None:
        raise NotImplementedError

    def showEvent(self, _event: QShowEvent) -> None:
        self.controller.redraw()

    def share_hover(self, plot: Plot, points: Points) -> None:
        """A point under the mouse here lights up in every panel, and theirs light up here."""

        def hover(pixel: QPointF | None) -> None:
            under = None if pixel is None else points.row_at(pixel, plot)
            self.controller.set_view(hovered_row=under)

        def follow() -> None:
            if points.hovered_row != self.controller.view.hovered_row:
                points.hovered_row = self.controller.view.hovered_row
                plot.refresh()

        plot.hovered.connect(hover)
        self.controller.view_changed.connect(follow)


class Panel(Live):
    """The white card, with its title, that each part of the window sits in."""

    title_double_clicked = Signal()

    def __init__(self, controller: Controller, title: str) -> None:
        super().__init__(controller)
        self.is_figure = False
        self.title = Text(title, "title")
        self.title.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.title.setToolTip("Double-click to enlarge, and again to go back")
        self.header = row(self.title)
        self._heading = holding(self.header)
        self._heading.setMinimumHeight(24)
        self.body = column(self._heading, spacing=4)
        self.body.setContentsMargins(theme.PADDING, 8, theme.PADDING, 8)
        self.setLayout(self.body)
        # A click on nothing in particular takes the keys back from a field.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName(title)

    def become_figure(self, like: Any) -> None:
        """Lose the controls. `like` is the window's own panel of this kind, if there is one."""
        self.is_figure = True
        for plot in self.findChildren(Plot):
            plot.is_figure = True

    def _remove(self, *controls: QWidget) -> None:
        bin_ = QWidget(self)
        bin_.hide()
        for control in controls:
            control.setParent(bin_)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.position().y() <= self._heading.geometry().bottom():
            self.title_double_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            inside = self.rect().adjusted(theme.RADIUS, theme.RADIUS, -theme.RADIUS, -theme.RADIUS)
            if inside.contains(event.rect()):
                painter.fillRect(event.rect(), QColor(theme.look.paper))
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.look.rule))
            painter.setBrush(QColor(theme.look.paper))
            frame = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.drawRoundedRect(frame, theme.RADIUS, theme.RADIUS)


def input_captions(state: State) -> list[str]:
    """Each example's inputs, if they are few and short enough to tell apart that way."""
    data = state.data
    if len(data) > MOST_CAPTIONS or data.inputs > 3:
        return []
    return [f"({', '.join(significant(value, 2) for value in x)})" for x in data.x.tolist()]
