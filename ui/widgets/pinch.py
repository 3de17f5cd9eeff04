"""A pinch on a trackpad. Windows sends it as a turn of the wheel, and needs nothing here."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent
from PySide6.QtWidgets import QWidget


def pinch(widget: QWidget, event: QEvent) -> tuple[float, QPointF] | None:
    """How much larger things should get, and about which point of the widget."""
    if not isinstance(event, QNativeGestureEvent):
        return None
    if event.gestureType() != Qt.NativeGestureType.ZoomNativeGesture:
        return None
    return max(1 + event.value(), 0.1), widget.mapFromGlobal(event.globalPosition())
