"""Panels as pictures, drawn by a second, unseen set of the window's own, less their controls."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QComboBox, QGridLayout, QScrollBar, QWidget

from sandbox.work import Work, part
from sandbox.workspace.timeline import Timeline
from ui import theme
from ui.control.controller import Controller
from ui.panels.hidden import HiddenPanel
from ui.panels.panel import Panel
from ui.window.board import FIGURE_PANELS, Board

# Row, column, rows and columns spanned, when all are together; and the size of each alone.
PLACES = {
    "network": ((0, 0, 2, 1), QSize(760, 500)),
    "decision": ((0, 1, 1, 1), QSize(540, 560)),
    "hidden": ((0, 2, 1, 1), QSize(540, 560)),
    "loss": ((1, 1, 1, 1), QSize(640, 400)),
    "gradients": ((1, 2, 1, 1), QSize(640, 400)),
}
TOGETHER = QSize(1320, 680)
T = TypeVar("T")
# After drawing anything taller than this, the window gets a turn.
PAUSE_HEIGHT = 60
GIF_FRAMES, GIF_MILLISECONDS, GIF_LAST_MILLISECONDS = 60, 80, 1500


class Figure(QWidget):
    def __init__(self, timeline: Timeline, like: Board | None = None) -> None:
        """`like` gives the views that the user has chosen."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.controller = controller = Controller(timeline.state, self)
        self.panels: dict[str, Panel] = {}
        self._like = like
        controller.workspace.timeline = timeline
        if like:
            controller.workspace.pins = list(like.controller.workspace.pins)
            controller.view = replace(like.controller.view, hovered=None, hovered_row=None)

    def build(self, name: str | None) -> Work[None]:
        """One of `FIGURE_PANELS`, or all of them."""
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for key in [name] if name else PLACES:
            self.panels[key] = panel = FIGURE_PANELS[key](self.controller)
            panel.become_figure(self._like.figure_panels[key] if self._like else None)
            grid.addWidget(panel, *((0, 0, 1, 1) if name else PLACES[key][0]))
            yield 0.0
        if not name:
            for column, stretch in enumerate((7, 5, 5)):
                grid.setColumnStretch(column, stretch)
            for row, stretch in enumerate((3, 2)):
                grid.setRowStretch(row, stretch)
        self.resize((PLACES[name][1] if name else TOGETHER) * theme.look.px(100) / 100)
        self.show()

    def settle(self, share: float = 0.0, finely: bool = True) -> Work[None]:
        self.controller.is_always_fine = finely
        self.controller.redraw()
        quiet = 0
        # Twice over, because a picture can change the layout, which asks for another.
        while quiet < 2:
            yield share
            quiet = quiet + 1 if self.controller.is_idle else 0


def paint(widget: QWidget, device: QPaintDevice, density: float = 1) -> Work[None]:
    with QPainter(device) as painter:
        painter.scale(density, density)
        painter.fillRect(widget.rect(), QColor(theme.look.paper))
        yield from _paint_tree(widget, painter)


def _paint_tree(widget: QWidget, painter: QPainter) -> Work[None]:
    """Our own widgets draw on any painter, as vectors. Qt's can only be rendered."""
    if draw := getattr(widget, "draw", None):
        painter.setFont(widget.font())
        painter.setPen(widget.palette().windowText().color())
        draw(painter)
        if widget.height() > PAUSE_HEIGHT:
            yield 1.0
    elif widget.layout() is None or widget.inherits("QAbstractScrollArea"):
        widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    else:
        for child in widget.findChildren(
            QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly
        ):
            if child.isVisible() and not isinstance(
                child, QAbstractButton | QComboBox | QScrollBar
            ):
                painter.save()
                painter.translate(child.pos())
                try:
                    yield from _paint_tree(child, painter)
                finally:
                    painter.restore()


def to_image(widget: QWidget, density: float | None = None) -> Work[QImage]:
    density = density or (2 if widget.width() >= TOGETHER.width() else 3)
    image = QImage(widget.size() * density, QImage.Format.Format_RGB32)
    yield from paint(widget, image, density)
    return image


def encoder(widget: QWidget, suffix: str) -> Work[Callable[[], bytes]]:
    """Draws. What is given back finishes the file, and may run on any thread."""
    if suffix == ".png":
        image = yield from to_image(widget)
        dpi = 96 * image.width() / widget.width()
        return lambda: _saved([image], format="PNG", compress_level=3, dpi=(dpi, dpi))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(96)
        svg.setSize(widget.size())
        svg.setViewBox(QRect(QPoint(), widget.size()))
        svg.setTitle("MLP Sandbox")
        yield from paint(widget, svg)
    else:
        pdf = QPdfWriter(buffer)
        pdf.setResolution(96)
        size, exactly = QSizeF(widget.size()) * 0.75, QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", exactly))
        pdf.setPageMargins(QMarginsF())
        yield from paint(widget, pdf)
    content = bytes(buffer.data().data())
    return lambda: content


def film(figure: Figure, of_morph: bool) -> Work[Callable[[], bytes]]:
    """The run, with more frames early on where more happens; or the morph."""
    timeline, frames = figure.controller.workspace.timeline, []
    first, last = timeline.moments[0].step, timeline.moments[-1].step
    for share in np.linspace(0, 1, GIF_FRAMES).tolist():
        if of_morph:
            cast(HiddenPanel, figure.panels["hidden"]).morph.set_share(share)
        else:
            step = round(first + share**2 * (last - first))
            figure.controller.travel(partial(Timeline.at, step=step))
        yield from figure.settle(share, finely=False)
        frames.append((yield from part(to_image(figure, 1), share, share)))
    durations = [GIF_MILLISECONDS] * (len(frames) - 1) + [GIF_LAST_MILLISECONDS]
    return lambda: _saved(frames, format="GIF", duration=durations, loop=0)


def _saved(frames: Sequence[QImage], **options: Any) -> bytes:
    """Pillow writes GIF, which Qt does not, and lets the window run while it compresses."""
    from PIL import Image

    images = [
        Image.frombytes("RGB", (f.width(), f.height()), f.constBits(), "raw", "BGRX")
        for f in frames
    ]
    if options["format"] == "GIF":
        # One palette for all, so that what does not move does not shimmer.
        samples = np.vstack(
            [np.asarray(image) for image in images[:: len(images) // 3]] + [np.asarray(images[-1])]
        )
        palette = Image.fromarray(samples[::2, ::2]).quantize(255, Image.Quantize.MAXCOVERAGE)
        # Pillow matches colours only roughly, so those close to the paper's become it.
        colours, paper = (
            np.reshape(palette.getpalette() or [], (-1, 3)),
            np.asarray(images[0])[0, 0],
        )
        colours[np.abs(colours - paper).max(axis=1) < 8] = paper
        palette.putpalette(colours.ravel().tolist())
        images = [image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images]
        options |= {"save_all": True, "append_images": images[1:]}
    images[0].save(content := io.BytesIO(), **options)
    return content.getvalue()


def drawn(
    timeline: Timeline, name: str | None, like: Board | None, use: Callable[[Figure], Work[T]]
) -> Work[T]:
    """To be run on the GUI thread, with its event loop going."""
    figure = Figure(timeline, like)
    try:
        yield from figure.build(name)
        yield from figure.settle()
        return (yield from use(figure))
    finally:
        figure.controller.close()
        figure.deleteLater()


def picture_file(
    timeline: Timeline,
    suffix: str,
    name: str | None,
    of_morph: bool = False,
    like: Board | None = None,
) -> Work[Callable[[], bytes]]:
    if suffix == ".gif":
        return drawn(
            timeline, "hidden" if of_morph else name, like, partial(film, of_morph=of_morph)
        )
    return drawn(timeline, name, like, partial(encoder, suffix=suffix))
