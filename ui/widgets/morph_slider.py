"""A slider that can play itself from one end to the other."""

from PySide6.QtCore import QVariantAnimation, Signal
from PySide6.QtWidgets import QWidget

from ui.widgets.controls import IconButton, Slider
from ui.widgets.layouts import row
from ui.widgets.text import RIGHT, Text

MILLISECONDS_A_STOP = 1400


class MorphSlider(QWidget):
    moved = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.share = 1.0
        self.stops = 1
        self.play = IconButton("play", "Play the morph from the input to this layer", "pause")
        self.play.clicked.connect(self._play)
        self.slider = Slider("Morph", "From the input through each layer's linear map and squash")
        self.slider.show_value(1)
        self.slider.picked.connect(self._pick)
        self.slider.nudged.connect(lambda by: self._pick(self.share + by / self.stops / 4))
        self.caption = Text(role="quiet", align=RIGHT, room="layer 8: linear map")
        self.animation = QVariantAnimation(self, endValue=1.0)
        self.animation.valueChanged.connect(self._animate)
        self.animation.finished.connect(lambda: self.play.setChecked(False))
        self.setLayout(row(self.play, (self.slider, 1), self.caption, spacing=4))

    def show_share(self, share: float) -> None:
        self.share = share
        self.slider.show_value(share)

    def _animate(self, share: float) -> None:
        if self.animation.state() == QVariantAnimation.State.Running:
            self.moved.emit(share)

    def _pick(self, share: float) -> None:
        self.animation.stop()
        self.play.setChecked(False)
        # The stops themselves are easy to land on.
        stop = round(share * self.stops)
        share = stop / self.stops if abs(share * self.stops - stop) < 0.04 else share
        self.moved.emit(min(max(share, 0.0), 1.0))

    def _play(self, on: bool) -> None:
        self.animation.stop()
        if on:
            start = self.share % 1
            self.animation.setStartValue(float(start))
            self.animation.setDuration(
                round(min(self.stops, 8) * (1 - start) * MILLISECONDS_A_STOP)
            )
            self.animation.start()
