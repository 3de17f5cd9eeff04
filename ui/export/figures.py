"""Panels as pictures, drawn by a second, unseen set of the window's own, less their controls."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QWidget

from sandbox.analysis.experiments import Experiment
from sandbox.work import Work
from sandbox.workspace.document import Document
from sandbox.workspace.layouts.areas import Area, Layout, above, beside, card
from sandbox.workspace.layouts.fitting import Needs, least_size
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.control.tasks import TaskRunner
from ui.panels.panel import Panel, declared_panels, least_sizes, suited
from ui.widgets.card import MARGINS
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import Text

T = TypeVar("T")
OVERVIEW = beside(
    card("network", share=7),
    above(card("decision", share=3), card("loss", share=2), share=5),
    above(card("hidden", share=3), card("gradients", share=2), share=5),
)
SEVERAL = QSize(1320, 680)


class Order(NamedTuple):
    """What to draw."""

    document: Document
    view: ViewState
    # With one panel in each card.
    area: Area
    suffix: str
    # In pixels. None is the usual size.
    size: QSize | None = None
    of_morph: bool = False
    experiment: Experiment | None = None


def natural_size(area: Area) -> QSize:
    """At which its text is as large as in the window."""
    size = QSize(*declared_panels()[area.panels[0]].figure_size) if area.panels else SEVERAL
    return size * (theme.look.px(100) / 100)


def usual_size(area: Area, suffix: str) -> QSize:
    return natural_size(area) * ((3 if area.panels else 2) if suffix == ".png" else 1)


class Figure(QWidget):
    def __init__(self, order: Order) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        order = order._replace(area=suited(Layout(order.area, ""), order.document.state.data).area)
        self.order, self.pixels = order, order.size or usual_size(order.area, order.suffix)
        # An exercise's rules must not stop a film from moving along the timeline.
        self.controller = Controller(order.document.without_exercise(), self)
        self.controller.view = replace(order.view, hovered=None, hovered_row=None).within(
            order.document.state
        )
        self.controller.experiment = order.experiment
        self.panels: dict[str, Panel] = {}
        self.counter = Text(role="counter", room="")
        self.counter.hide()

    def build(self) -> Work[None]:
        for key in self.order.area.keys:
            self.panels[key] = declared_panels()[key](self.controller)
            self.panels[key].become_figure()
            yield 0.0
        (top := row(self.counter)).setContentsMargins(theme.PADDING, 0, 0, 0)
        self.setLayout(whole := column(top, (self._laid_out(self.order.area), 1), spacing=0))
        whole.setSizeConstraint(QBoxLayout.SizeConstraint.SetNoConstraint)
        self.resize(self._size_to_draw_at())
        theme.dress(self)
        yield 0.0
        self.show()

    def settle(self, share: float = 0.0, finely: bool = True) -> Work[None]:
        self.controller.scheduler.is_always_fine = finely
        self.controller.redraw()
        quiet = 0
        # Twice over, because a picture can change the layout, which asks for another.
        while quiet < 2:
            yield share
            is_busy = any(runner.is_running for runner in self.findChildren(TaskRunner))
            quiet = quiet + 1 if self.controller.frames.is_idle and not is_busy else 0

    def _laid_out(self, area: Area) -> QWidget:
        if area.panels:
            panel = self.panels[area.panels[0]]
            (sheet := column(panel.heading, (panel, 1), spacing=4)).setContentsMargins(*MARGINS)
            made = holding(sheet)
        else:
            total = sum(part.share for part in area.parts)
            parts = (
                (self._laid_out(part), round(1000 * part.share / total)) for part in area.parts
            )
            made = holding((row if area.is_row else column)(*parts, spacing=0))
        made.setMinimumSize(*map(round, least_size(area, Needs(least_sizes(), 0))))
        return made

    def _size_to_draw_at(self) -> QSize:
        """The shape that was asked for, with the usual area: a larger picture has larger text."""
        natural, pixels = natural_size(self.order.area), self.pixels
        least = least_size(self.order.area, Needs(least_sizes(), 0))
        scale = (natural.width() * natural.height() / (pixels.width() * pixels.height())) ** 0.5
        spare = theme.look.px(30)
        return pixels * max(
            scale, least.width / pixels.width(), (least.height + spare) / pixels.height()
        )


def drawn(order: Order, use: Callable[[Figure], Work[T]]) -> Work[T]:
    """To be run on the GUI thread, with its event loop going."""
    figure = Figure(order)
    try:
        yield from figure.build()
        yield from figure.settle()
        return (yield from use(figure))
    finally:
        figure.controller.close()
        figure.deleteLater()
