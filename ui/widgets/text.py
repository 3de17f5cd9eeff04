"""Text that stays text: never read as markup, and shortened instead of clipped."""

from html import escape

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip, QWidget

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEAST_TITLE = 16


class Text(QWidget):
    """One line. Given `room`, it is as wide as that sample, and changing it moves nothing else."""

    def __init__(
        self,
        text: str = "",
        role: str = "",
        align: Qt.AlignmentFlag = LEFT,
        room: str | None = None,
    ) -> None:
        super().__init__()
        self._wordings: tuple[str, ...] = (text,)
        self._align, self._room = align, room
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._wordings[0]

    def set_text(self, text: str, *shorter: str) -> None:
        """The first wording that fits is shown."""
        if (text, *shorter) != self._wordings:
            self._wordings = (text, *shorter)
            if self._room is None:
                self.updateGeometry()
            self.update()

    def shown_text(self) -> str:
        metrics = self.fontMetrics()
        for wording in self._wordings:
            if metrics.horizontalAdvance(wording) <= self.width():
                return wording
        return metrics.elidedText(self._wordings[-1], Qt.TextElideMode.ElideRight, self.width())

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        sample = self.text() if self._room is None else self._room
        return QSize(metrics.horizontalAdvance(sample) + 2, metrics.height())

    def minimumSizeHint(self) -> QSize:
        hint = self.sizeHint()
        if self._room:
            return hint
        # A title gives way last, but it may be a name of any length.
        least = LEAST_TITLE * self.fontMetrics().averageCharWidth()
        is_title = self.property("role") == "title"
        return QSize(min(hint.width(), least) if is_title else 0, hint.height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        flags = (
            self._align.value | Qt.TextFlag.TextSingleLine.value | Qt.TextFlag.TextDontClip.value
        )
        painter.drawText(self.rect(), flags, self.shown_text())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.shown_text() != self.text():
            QToolTip.showText(event.globalPos(), plain_tip(self.text()), self)
            return True
        return super().event(event)


def paragraph(text: str = "", role: str = "") -> QLabel:
    label = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setProperty("role", role)
    return label


def plain_tip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like HTML, so make it HTML that says just this."""
    return f"<qt>{escape(text)}</qt>"


def plain_menu_text(text: str) -> str:
    return " ".join(text.split()).replace("&", "&&")


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    """Name a control for screen readers, and say what it does."""
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip or name))


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()
