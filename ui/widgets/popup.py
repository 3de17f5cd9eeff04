"""A sheet of controls that drops from a button."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from ui.widgets.layouts import column, holding
from ui.widgets.text import Text


class Popup(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def open_under(self, anchor: QWidget) -> None:
        self.adjustSize()
        corner, window = anchor.mapToGlobal(QPoint(0, anchor.height() + 4)), anchor.window()
        self.move(min(corner.x(), window.geometry().right() - self.width() - 8), corner.y())
        self.show()


def labelled(label: str, control: QWidget | QLayout) -> QWidget:
    return holding(column(Text(label, "quiet", room=label), control, spacing=2))
