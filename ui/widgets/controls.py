"""Buttons, tabs, choices and sliders.

Each one's `picked` or `entered` signal comes only from the user, so a refresh never makes an edit.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QHelpEvent, QKeyEvent, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QComboBox,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from ui import theme
from ui.widgets.drag import Drag
from ui.widgets.layouts import holding, row
from ui.widgets.text import describe, plain_tip, show_tip

ARROW_ROOM = 31


def finish_typing() -> None:
    """Commit what is half typed, before it is used or saved, or the ground shifts under it."""
    if commit := getattr(QApplication.focusWidget(), "commit", None):
        commit()


def button(text: str, tip: str, action: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    # A click leaves the focus where it is, so nothing else would commit a field.
    made.clicked.connect(finish_typing)
    made.clicked.connect(lambda: action())
    describe(made, text or tip, tip)
    return made


def small_button(text: str, tip: str, action: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setProperty("role", "small")
    made.clicked.connect(finish_typing)
    made.clicked.connect(lambda: action())
    describe(made, tip)
    return made


class IconButton(QToolButton):
    def __init__(self, icon: str, tip: str, icon_when_on: str | None = None) -> None:
        super().__init__()
        self._icons = {False: icon, True: icon_when_on or icon}
        self.setCheckable(icon_when_on is not None)
        self.toggled.connect(self._restyle)
        self.clicked.connect(finish_typing)
        describe(self, tip)
        self._restyle()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._restyle()
        super().changeEvent(event)

    def _restyle(self) -> None:
        look, on = theme.look, self.isChecked()
        self.setIcon(theme.icon(self._icons[on], look.accent if on else look.quiet))
        self.setIconSize(QSize(look.px(17), look.px(17)))


class Tab(QToolButton):
    def sizeHint(self) -> QSize:
        """Wide enough for bold, so that choosing it moves nothing."""
        metrics = QFontMetrics(theme.font(theme.look.small, bold=True))
        return QSize(metrics.horizontalAdvance(self.text()) + 14, metrics.height() + 8)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class Tabs(QWidget):
    """A row of tabs, which folds into a list where it does not fit."""

    picked = Signal(str)

    def __init__(self, name: str, options: Mapping[str, tuple[str, str]]) -> None:
        """Each option has its key, its label and its tip."""
        super().__init__()
        self.buttons = {key: Tab() for key in options}
        self._is_folded = False
        self._group = QButtonGroup(self)
        for key, tab in self.buttons.items():
            tab.setText(options[key][0])
            tab.setCheckable(True)
            tab.setProperty("role", "tab")
            tab.clicked.connect(partial(self._pick, key))
            describe(tab, *options[key])
            self._group.addButton(tab)
        self._strip = holding(row(*self.buttons.values(), spacing=1))
        self.list = Choice(name, role="compact")
        self.list.picked.connect(self._pick)
        self.list.hide()
        self.setLayout(both := row(self._strip, self.list, 1, spacing=0))
        both.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.show_value(next(iter(options)))

    def show_value(self, key: str) -> None:
        self.buttons[key].setChecked(True)
        self.list.offer(((each, tab.text()) for each, tab in self.buttons.items()), key)

    def fit_into(self, width: int) -> None:
        """If it has to fold, it leaves the rest of that width to others."""
        self._is_folded = self._strip.sizeHint().width() > width
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        hint = self.list.sizeHint()
        return hint if self._is_folded else self._strip.sizeHint().expandedTo(hint)

    def minimumSizeHint(self) -> QSize:
        return self.list.sizeHint()

    def resizeEvent(self, _event: QEvent) -> None:
        fits = self.width() >= self._strip.sizeHint().width()
        self._strip.setVisible(fits)
        self.list.setVisible(not fits)

    def _pick(self, key: str, *_: object) -> None:
        self.show_value(key)
        self.picked.emit(key)


class Choice(QComboBox):
    picked = Signal(object)

    def __init__(self, name: str, tip: str = "", role: str = "") -> None:
        super().__init__()
        self._options: list[tuple[Any, str]] = []
        self._tip = tip
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(16)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.activated.connect(self._pick)
        self.currentIndexChanged.connect(lambda: self.updateGeometry())
        describe(self, name, tip)

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def offer(self, options: Iterable[tuple[Any, str]], value: Any, otherwise: str = "") -> None:
        """Show these (value, label) pairs, and `otherwise` if `value` is not among them."""
        options = list(options)
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([label for _, label in options])
            # AdjustToContents would start a timer for every choice, and Windows runs out of them.
            self.updateGeometry()
        index = next((i for i, (option, _) in enumerate(options) if option == value), -1)
        if self.placeholderText() != otherwise:
            self.setPlaceholderText(otherwise)
        if index != self.currentIndex():
            self.setCurrentIndex(index)

    def showPopup(self) -> None:
        """Most lists are never opened, so none is made ready before."""
        for at, (_, label) in enumerate(self._options[: self.maxVisibleItems()]):
            self.setItemData(at, plain_tip(about=label), Qt.ItemDataRole.ToolTipRole)
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 400))
        super().showPopup()

    def sizeHint(self) -> QSize:
        """A compact one is only as wide as what it shows."""
        hint = super().sizeHint()
        labels = (
            [] if self.property("role") == "compact" else [text for _, text in self._options[:50]]
        )
        words = max(map(self.fontMetrics().horizontalAdvance, [self._label, *labels]))
        return QSize(min(words + ARROW_ROOM + 3, theme.look.px(190)), hint.height())

    def minimumSizeHint(self) -> QSize:
        hint, may_shrink = self.sizeHint(), self.property("role") == "compact"
        return QSize(min(hint.width(), theme.look.px(110)), hint.height()) if may_shrink else hint

    def shown_text(self) -> str:
        room = self.width() - ARROW_ROOM
        return self.fontMetrics().elidedText(self._label, Qt.TextElideMode.ElideRight, room)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            return show_tip(self, event, self._tip, about=f"{self.accessibleName()}, {self._label}")
        return super().event(event)

    @property
    def _label(self) -> str:
        return self.currentText() if self.currentIndex() >= 0 else self.placeholderText()

    def paintEvent(self, _event: QPaintEvent) -> None:
        """As Qt would, but a label that is too long is shortened, not cut off."""
        self.initStyleOption(option := QStyleOptionComboBox())
        option.currentText = self.shown_text()
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _pick(self, index: int) -> None:
        self.picked.emit(self._options[index][0])


class Opener(Choice):
    """Looks like a choice, but opens something larger than a list."""

    def __init__(self, name: str, tip: str, opens: Callable[[], object]) -> None:
        super().__init__(name, tip)
        self._opens = opens

    def showPopup(self) -> None:
        self._opens()


class Slider(QSlider):
    """From 0 to 1. A press anywhere on it takes hold of the handle."""

    picked = Signal(float)
    nudged = Signal(int)
    NOTCHES = 100_000
    HANDLE = 16

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, self.NOTCHES)
        self.drag = Drag(self)
        self.drag.ended.connect(self._let_go)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self, name, tip)

    def show_value(self, share: float) -> None:
        if not self.isSliderDown():
            self.setValue(round(min(max(share, 0), 1) * self.NOTCHES))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.drag.begin()
            self.setSliderDown(True)
            # Taking hold of the handle is not yet a change.
            if (
                abs(self._notch(event) - self.value()) * self.width()
                > self.NOTCHES * self.HANDLE / 2
            ):
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setValue(self._notch(event))
            self.picked.emit(self.value() / self.NOTCHES)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.drag.end()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        nudges = {key.Key_Left: -1, key.Key_Down: -1, key.Key_Right: 1, key.Key_Up: 1}
        if event.key() in nudges:
            far = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.nudged.emit(nudges[key(event.key())] * (10 if far else 1))
        elif event.key() in (key.Key_Home, key.Key_End):
            self.picked.emit(float(event.key() == key.Key_End))
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _let_go(self) -> None:
        self.setSliderDown(False)

    def _notch(self, event: QMouseEvent) -> int:
        position = round(event.position().x() - self.HANDLE / 2)
        return QStyle.sliderValueFromPosition(0, self.NOTCHES, position, self.width() - self.HANDLE)
