"""Text that stays text: never read as markup, and shortened instead of clipped."""

from html import escape

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip, QWidget

from ui.widgets.glossary import explained

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEAST_TITLE = 16
WRAP = Qt.TextFlag.TextWordWrap.value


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
        # What it does, if that needs saying. Its terms are explained anyway.
        self.tip = ""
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

    def set_room(self, room: str) -> None:
        if room != self._room:
            self._room = room
            self.updateGeometry()

    @property
    def is_cut(self) -> bool:
        return self.shown_text() not in self._wordings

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
        if isinstance(event, QHelpEvent):
            whole = self.text() if self.shown_text() != self.text() else ""
            return show_tip(self, event, whole, self.tip, about=self.text())
        return super().event(event)


class WrappingText(Text):
    """If not even its shortest wording fits on a line, that takes a second."""

    @property
    def is_cut(self) -> bool:
        return self._height() > self.height()

    def shown_text(self) -> str:
        return text if (text := super().shown_text()) in self._wordings else self._wordings[-1]

    def set_text(self, text: str, *shorter: str) -> None:
        if (text, *shorter) != self._wordings:
            super().set_text(text, *shorter)
            self._fit()

    def resizeEvent(self, _event: QEvent) -> None:
        self._fit()

    def draw(self, painter: QPainter) -> None:
        painter.drawText(self.rect(), self._align.value | WRAP, self.shown_text())

    def _height(self) -> int:
        return self.fontMetrics().boundingRect(self.rect(), WRAP, self.shown_text()).height()

    def _fit(self) -> None:
        # Later, once the layout has given the new text its width.
        QTimer.singleShot(0, self, self._take_lines)

    def _take_lines(self) -> None:
        self.setMinimumHeight(min(self._height(), 2 * self.fontMetrics().height() + 4))


class Paragraph(QLabel):
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            return show_tip(self, event, about=self.text())
        return super().event(event)


def paragraph(text: str = "", role: str = "") -> QLabel:
    label = Paragraph(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setProperty("role", role)
    return label


def plain_tip(*lines: str, about: str = "") -> str:
    """With the glossary's sentences for the terms in `about`.

    Qt reads a tooltip as HTML if it looks like HTML, so this is HTML that says just that.
    """
    paragraphs = (f"<p>{escape(line)}</p>" for line in (*lines, *explained(about)) if line)
    return "".join(paragraphs)


def show_tip(widget: QWidget, event: QHelpEvent, *lines: str, about: str = "") -> bool:
    QToolTip.showText(event.globalPos(), plain_tip(*lines, about=about), widget)
    return True


def plain_menu_text(text: str) -> str:
    return " ".join(text.split()).replace("&", "&&")


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    """Name a control for screen readers, say what it does, and explain the terms in its name."""
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip, about=name) or plain_tip(name))


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()
