"""Rows and columns in one call."""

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
