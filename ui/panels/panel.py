"""What every live part of the window has in common."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import getmembers, isclass
from pkgutil import iter_modules
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from sandbox.analysis.pictures.plane import Box
from sandbox.engine.state import State
from sandbox.notation import significant
from sandbox.workspace.scheduling.budget import FIGURES
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import panels, theme
from ui.control.controller import Controller
from ui.plots.plot import Plot
from ui.plots.points import Points
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import Text

MOST_CAPTIONS = 8


class Live(QWidget):
    """Says what it wants drawn, and shows it when the worker has worked it out."""

    # A class in ui/panels that has a key is on the board: a `Panel` as a card, any other as a tab.
    key = label = tip = ""
    order = 99
    urgency = FIGURES
    # Otherwise, selecting a neuron leaves this tab for the neuron's own.
    uses_selection = False

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        controller.scheduler.attach(self)

    def request(self, state: State, view: ViewState) -> Request | None:
        return None

    def present(self, picture: Any, state: State) -> None:
        raise NotImplementedError

    def showEvent(self, _event: QShowEvent) -> None:
        self.controller.redraw()

    def new_plot(self, name: str, **options: Any) -> Plot:
        """Its zoom is a view setting, under this panel's key."""
        plot = Plot(name, **options)
        plot.zoomed.connect(self.zoom_to)
        # Labels and fanned points are placed in pixels, so they are placed again.
        plot.zoomed.connect(self.controller.repaint)
        plot.resized.connect(self.controller.repaint)
        self.follow_view(lambda view: plot.show_zoom(view.zooms.get(self.key)))
        return plot

    def zoom_to(self, box: Box | None) -> None:
        self.controller.set_view(zooms=self.controller.view.zoomed(self.key, box))

    def follow_view(self, show: Callable[[ViewState], object]) -> None:
        show(self.controller.view)
        self.controller.view_changed.connect(lambda: show(self.controller.view))

    def share_hover(self, points: Points) -> None:
        """A point under the mouse here lights up in every panel, and theirs light up here."""

        def hover(pixel: QPointF | None) -> None:
            self.controller.set_view(hovered_row=None if pixel is None else points.row_at(pixel))

        points.plot.hovered.connect(hover)
        self.follow_view(lambda view: points.show_hovered(view.hovered_row))


class Panel(Live):
    """The white card, with its title, that each part of the window sits in."""

    title_double_clicked = Signal()

    # What an exercise calls it, to hide it or point at it. Without one it cannot be hidden.
    page_name = ""
    # As a figure: its size alone; and among the others its row, column and the rows it spans.
    figure_size, figure_cell = (640, 400), (2, 0, 1)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.is_figure = False
        self.title = Text(self.label, "title")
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
        self.setAccessibleName(self.label)

    def targets(self) -> dict[str, QWidget]:
        """What an exercise can point at."""
        return {self.page_name or self.key: self}

    def become_figure(self) -> None:
        """Lose the controls."""
        self.is_figure = True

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


@cache
def declared_panels() -> dict[str, type[Live]]:
    modules = (
        import_module(f"{__package__}.{each.name}") for each in iter_modules(panels.__path__)
    )
    kinds = (kind for module in modules for _, kind in getmembers(module, isclass))
    declared = {kind for kind in kinds if issubclass(kind, Live) and kind.key}
    return {kind.key: kind for kind in sorted(declared, key=lambda kind: (kind.order, kind.key))}


def declared_cards() -> dict[str, type[Panel]]:
    """Those that have a place of their own. The others are tabs."""
    return {key: kind for key, kind in declared_panels().items() if issubclass(kind, Panel)}


def input_captions(state: State) -> list[str]:
    """Each example's inputs, if they are few and short enough to tell apart that way."""
    data = state.data
    if len(data) > MOST_CAPTIONS or data.inputs > 3:
        return []
    return [f"({', '.join(significant(value, 2) for value in x)})" for x in data.x.tolist()]
