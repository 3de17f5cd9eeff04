"""Rows and columns in one call."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from ui import theme

# A widget, a layout, either of them with its stretch, or a bare stretch.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | int


def row(*items: Item, spacing: int = theme.GAP, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, margin)


def column(*items: Item, spacing: int = theme.GAP, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, margin)


def holding(layout: QLayout) -> QWidget:
    """A plain widget around a layout, so that it can be hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], spacing: int, margin: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        content, stretch = item if isinstance(item, tuple) else (item, 0)
        if isinstance(content, QWidget):
            box.addWidget(content, stretch)
        elif isinstance(content, QLayout):
            box.addLayout(content, stretch)
        else:
            box.addStretch(content)
    return box


class WithSidebar(QWidget):
    """A picture with its controls and notes: beside it in a wide panel, and else under it."""

    def __init__(self, picture: QWidget, controls: Sequence[QWidget], *notes: QWidget) -> None:
        super().__init__()
        self._controls = row(*controls, 1, spacing=4)
        self._side = holding(column(self._controls, *notes, 1, spacing=3))
        self._both = column((picture, 1), self._side, spacing=4)
        self._both.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._both)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        side, way = theme.look.px(150), QBoxLayout.Direction
        is_wide = self.width() > max(1.6 * self.height(), 2.6 * side)
        self._both.setDirection(way.LeftToRight if is_wide else way.TopToBottom)
        self._controls.setDirection(way.TopToBottom if is_wide else way.LeftToRight)
        self._side.setFixedWidth(side if is_wide else self.width())
