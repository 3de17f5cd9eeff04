"""Panels as pictures, drawn by a second, unseen set of the window's own, less their controls."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QComboBox, QGridLayout, QScrollBar, QWidget

from sandbox.work import Work, part
from sandbox.workspace.document import Document
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import declared_cards

TOGETHER = QSize(1320, 680)
T = TypeVar("T")
# After drawing anything taller than this, the window gets a turn.
PAUSE_HEIGHT = 60
GIF_FRAMES, GIF_MILLISECONDS, GIF_LAST_MILLISECONDS = 60, 80, 1500


class Figure(QWidget):
    def __init__(self, document: Document, view: ViewState) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        # An exercise's rules must not stop a film from moving along the timeline.
        self.controller = Controller(document.without_exercise(), self)
        self.controller.view = replace(view, hovered=None, hovered_row=None)

    def build(self, name: str | None) -> Work[None]:
        """One of `declared_cards`, or all of them."""
        grid, kinds = QGridLayout(self), declared_cards()
        grid.setContentsMargins(0, 0, 0, 0)
        for kind in [kinds[name]] if name else kinds.values():
            (panel := kind(self.controller)).become_figure()
            grid.addWidget(panel, *((0, 0, 1) if name else kind.figure_cell), 1)
            yield 0.0
        if not name:
            for column, stretch in enumerate((7, 5, 5)):
                grid.setColumnStretch(column, stretch)
            for row, stretch in enumerate((3, 2)):
                grid.setRowStretch(row, stretch)
        self.resize(
            (QSize(*kinds[name].figure_size) if name else TOGETHER) * theme.look.px(100) / 100
        )
        self.show()

    def settle(self, share: float = 0.0, finely: bool = True) -> Work[None]:
        self.controller.scheduler.is_always_fine = finely
        self.controller.redraw()
        quiet = 0
        # Twice over, because a picture can change the layout, which asks for another.
        while quiet < 2:
            yield share
            quiet = quiet + 1 if self.controller.frames.is_idle else 0


def paint(widget: QWidget, device: QPaintDevice) -> Work[None]:
    with QPainter(device) as painter:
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
    image.setDevicePixelRatio(density)
    yield from paint(widget, image)
    image.setDevicePixelRatio(1)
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
    # The hidden layer's coordinates change along the film, so a zoom would not hold its subject.
    figure.controller.set_view(zooms=figure.controller.view.zoomed("hidden", None))
    first, last = timeline.moments[0].step, timeline.moments[-1].step
    for share in np.linspace(0, 1, GIF_FRAMES).tolist():
        if of_morph:
            figure.controller.set_view(morph=share)
        else:
            figure.controller.go_to_step(round(first + share**2 * (last - first)))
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
    document: Document, view: ViewState, name: str | None, use: Callable[[Figure], Work[T]]
) -> Work[T]:
    """To be run on the GUI thread, with its event loop going."""
    figure = Figure(document, view)
    try:
        yield from figure.build(name)
        yield from figure.settle()
        return (yield from use(figure))
    finally:
        figure.controller.close()
        figure.deleteLater()


def picture_file(
    document: Document, view: ViewState, suffix: str, name: str | None, of_morph: bool = False
) -> Work[Callable[[], bytes]]:
    use = partial(film, of_morph=of_morph) if suffix == ".gif" else partial(encoder, suffix=suffix)
    return drawn(document, view, "hidden" if of_morph else name, use)
