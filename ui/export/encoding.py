"""A widget as the bytes of a PNG, an SVG or a PDF; and pictures as a GIF."""

import base64
import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QComboBox, QScrollBar, QWidget

from sandbox.work import Work
from ui import theme

# After drawing anything taller than this, the window gets a turn.
PAUSE_HEIGHT = 60
# It finishes a file, and may run on any thread.
Finisher = Callable[[], bytes]


def paint(widget: QWidget, device: QPaintDevice, size: QSize) -> Work[None]:
    with QPainter(device) as painter:
        painter.fillRect(QRect(QPoint(), size), QColor(theme.look.paper))
        painter.scale(size.width() / widget.width(), size.height() / widget.height())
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


def to_image(widget: QWidget, size: QSize) -> Work[QImage]:
    image = QImage(size, QImage.Format.Format_RGB32)
    yield from paint(widget, image, size)
    return image


def encoder(widget: QWidget, suffix: str, size: QSize) -> Work[Finisher]:
    if suffix == ".png":
        image = yield from to_image(widget, size)
        dpi = 96 * image.width() / widget.width()
        return lambda: saved([image], format="PNG", compress_level=3, dpi=(dpi, dpi))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(96)
        svg.setSize(size)
        svg.setViewBox(QRect(QPoint(), size))
        svg.setTitle("MLP Sandbox")
        yield from paint(widget, svg, size)
    else:
        pdf = QPdfWriter(buffer)
        pdf.setResolution(96)
        points, exactly = QSizeF(size) * 0.75, QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
        pdf.setPageMargins(QMarginsF())
        yield from paint(widget, pdf, size)
    content = bytes(buffer.data().data())
    return lambda: _with_typeface(content) if suffix == ".svg" else content


def _with_typeface(svg: bytes) -> bytes:
    """Qt only names the font. A browser takes it from here; other programs take a plain one."""
    faces = "".join(
        f"@font-face {{ font-family: {theme.FAMILY}; font-weight: {weight}; "
        f"src: url(data:font/otf;base64,{base64.b64encode(path.read_bytes()).decode()}); }}"
        for weight, path in theme.FONT_FILES.items()
    )
    named = f'font-family="{theme.FAMILY}'.encode()
    svg = svg.replace(named + b'"', named + b', sans-serif"')
    return svg.replace(b"<defs>", f"<defs><style>{faces}</style>".encode(), 1)


def saved(frames: Sequence[QImage], **options: Any) -> bytes:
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
        # Half of it for what covers the most, such as a smooth shading, and half for rare colours.
        sample, ways = Image.fromarray(samples[::3, ::3]), Image.Quantize
        halves = (
            sample.quantize(127, way).getpalette() for way in (ways.MEDIANCUT, ways.MAXCOVERAGE)
        )
        colours = np.reshape([level for half in halves for level in half or []], (-1, 3))
        # Pillow matches colours only roughly, so those close to the paper's become it.
        paper = np.asarray(images[0])[0, 0]
        colours[np.abs(colours - paper).max(axis=1) < 8] = paper
        (palette := Image.new("P", (1, 1))).putpalette(colours.ravel().tolist())
        images = [image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images]
        options |= {"save_all": True, "append_images": images[1:]}
    images[0].save(content := io.BytesIO(), **options)
    return content.getvalue()
