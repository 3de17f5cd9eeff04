"""What every live part of the window has in common."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import getmembers, isclass
from pkgutil import iter_modules
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from sandbox.analysis.pictures.plane import Box
from sandbox.data.dataset import Dataset
from sandbox.engine.state import State
from sandbox.notation import significant
from sandbox.workspace.layouts.areas import Layout
from sandbox.workspace.layouts.fitting import Size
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

    urgency, reading_seconds = FIGURES, 0.0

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

    def follow_view(self, show: Callable[[ViewState], object]) -> None:
        show(self.controller.view)
        self.controller.view_changed.connect(lambda: show(self.controller.view))


class Panel(Live):
    """What a card shows: a `heading` for its top line, and under that the panel itself."""

    # Every subclass in ui/panels that has a key can be put on the board.
    key = label = tip = ""
    order = 99
    # What an exercise calls it, to hide it. Without one it cannot be hidden.
    page_name = ""
    # At the usual size of text: the smallest card that it can be read in, and its size as a figure.
    least, figure_size = (240, 170), (640, 400)
    # A project file holds all that it shows.
    is_in_file = True
    # The key of a panel whose place it takes, for data that suits it and not that one.
    stands_in_for = ""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.is_figure, self._look = False, theme.look
        self._plots: list[Plot] = []
        self._optional: dict[QWidget, str] = {}
        self.title = Text(self.label, "title")
        self.title.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.title.tip = "Double-click to see this panel alone, and again to go back."
        self.header, self.body = row(self.title, 0), column(spacing=3)
        self.heading = holding(self.header)
        self.setLayout(self.body)
        self.setAccessibleName(self.label)
        controller.view_changed.connect(self.show_optional)

    @staticmethod
    def suits(data: Dataset) -> bool:
        return True

    @property
    def picture_size(self) -> QSize:
        """Of what it is there to show, without axes and controls."""
        return self._plots[0].area.size().toSize() if self._plots else self.size()

    def targets(self) -> dict[str, QWidget]:
        """Its controls that a page can name, or point at."""
        return {control: holder for holder, control in self._optional.items()}

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._look is not theme.look:
            self._look = theme.look
            self.recolour()

    def recolour(self) -> None:
        """In a new look, draw again what `present` does not."""

    def become_figure(self) -> None:
        """Lose the controls."""
        self.is_figure = True
        self.show_optional()

    def optional(self, control: str, content: QLayout | QWidget) -> QWidget:
        """Controls that a page has to name, to have them on show. A figure has none."""
        self._optional[holder := holding(row(content))] = control
        return holder

    def show_optional(self) -> None:
        for holder, control in self._optional.items():
            holder.setHidden(self.is_figure or not self.controller.view.shows(control))

    def new_plot(self, name: str, **options: Any) -> Plot:
        """Its zoom is a view setting, under this panel's key."""
        self._plots.append(plot := Plot(name, **options))
        plot.zoomed.connect(self.zoom_to)
        # Labels and fanned points are placed in pixels, so they are placed again.
        plot.zoomed.connect(self.controller.repaint)
        plot.resized.connect(self.controller.repaint)
        self.follow_view(lambda view: plot.show_zoom(view.zooms.get(self.key)))
        return plot

    def zoom_to(self, box: Box | None) -> None:
        self.controller.set_view(zooms=self.controller.view.zoomed(self.key, box))

    def share_hover(self, points: Points) -> None:
        """A point under the mouse here lights up in every panel, and theirs light up here."""

        def hover(pixel: QPointF | None) -> None:
            self.controller.set_view(hovered_row=None if pixel is None else points.row_at(pixel))

        points.plot.hovered.connect(hover)
        self.follow_view(lambda view: points.show_hovered(view.hovered_row))


@cache
def declared_panels() -> dict[str, type[Panel]]:
    modules = (
        import_module(f"{__package__}.{each.name}") for each in iter_modules(panels.__path__)
    )
    kinds = (kind for module in modules for _, kind in getmembers(module, isclass))
    declared = {kind for kind in kinds if issubclass(kind, Panel) and kind.key}
    return {kind.key: kind for kind in sorted(declared, key=lambda kind: (kind.order, kind.key))}


def suited(layout: Layout, data: Dataset) -> Layout:
    """With the panels that this data has in the place of those that it has not."""
    panels = declared_panels()
    for key, kind in ((key, kind) for key, kind in panels.items() if kind.stands_in_for):
        old, new = (kind.stands_in_for, key) if kind.suits(data) else (key, kind.stands_in_for)
        layout = layout if new in layout.area.keys else layout.replacing(old, new)
    unsuitable = [key for key, kind in panels.items() if not kind.suits(data)]
    return (
        layout.without(unsuitable)
        if set(layout.area.keys) - set(unsuitable)
        else Layout.around("network")
    )


def least_sizes() -> dict[str, Size]:
    """Larger text needs more width than height, for much of a card's height is margins."""
    growth = theme.look.px(100) / 100 - 1
    return {
        key: Size(
            round(kind.least[0] * (1 + 0.7 * growth)), round(kind.least[1] * (1 + 0.46 * growth))
        )
        for key, kind in declared_panels().items()
    }


def input_captions(state: State) -> list[str]:
    """Each example's inputs, if they are few and short enough to tell apart that way."""
    data = state.data
    if len(data) > MOST_CAPTIONS or data.kind or data.inputs > 3:
        return []
    return [f"({', '.join(significant(value, 2) for value in x)})" for x in data.x.tolist()]
