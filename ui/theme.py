"""Every colour and size. Widgets read `theme.look` as they paint, so it can change at any time."""

from dataclasses import asdict, dataclass, replace
from functools import cache
from string import Template

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from resources import FOLDER

GAP, PADDING, RADIUS = 8, 12, 8
FAMILY = "Inter"
# By weight.
FONT_FILES = {400: FOLDER / "fonts/Inter-Regular.otf", 600: FOLDER / "fonts/Inter-SemiBold.otf"}


@dataclass(frozen=True, eq=False)
class Look:
    paper: str = "#ffffff"
    ground: str = "#eef0f4"
    rule: str = "#e3e6ec"
    border: str = "#d2d7e0"
    faint: str = "#9aa3b2"
    quiet: str = "#525c6d"
    ink: str = "#1b2330"
    accent: str = "#1a62b8"
    wash: str = "#e1ecfa"
    alert: str = "#b3261e"
    good: str = "#1d7566"
    positive: str = "#1f6cc5"
    negative: str = "#e07b12"
    held_out: str = "#7a45b8"
    gradient: str = "#238274"
    # Classes 2 and up; 0 is `negative` and 1 is `positive`.
    more_classes: tuple[str, ...] = (
        *("#159a74", "#c2559a", "#7a5c3a", "#6e56cf"),
        *("#9c9a12", "#d0413a", "#1aa3c4", "#667085"),
    )
    # Text sizes in pixels, and a factor for the width of lines and the size of points.
    small: int = 12
    text: int = 13
    title: int = 14
    working: int = 17
    counter: int = 22
    weight: float = 1.0

    def class_colour(self, label: int) -> str:
        colours = (self.negative, self.positive, *self.more_classes)
        return colours[label % len(colours)]

    def sign_colour(self, value: float) -> str:
        return self.negative if value < 0 else self.positive

    @property
    def is_enlarged(self) -> bool:
        return self.small > Look.small

    def room(self, size: float) -> int:
        """A length that is part text and part margins, which do not grow with it."""
        return round(0.3 * size + 0.7 * self.px(size))

    def px(self, size: float) -> int:
        """A length that has to keep in step with the text."""
        return round(size * self.small / Look.small)


LIGHT = Look()
DARK = Look(
    paper="#1c212b",
    ground="#11151c",
    rule="#2b323f",
    border="#3c4555",
    faint="#6d7789",
    quiet="#a9b2c1",
    ink="#e9edf3",
    accent="#8dbdf7",
    wash="#253853",
    alert="#ff9d94",
    good="#62d0bd",
    positive="#3f8ae0",
    negative="#f5a445",
    held_out="#bd9bf0",
    gradient="#3fae9d",
)

look = LIGHT


def choose(new: Look) -> None:
    global look
    look = new
    QApplication.setFont(font(look.text))
    QApplication.setPalette(_palette())


def dress(window: QWidget) -> None:
    """In the chosen look, with its dialogs. Qt takes four times as long over an application."""
    sheet = Template((FOLDER / "style.qss").read_text(encoding="utf-8"))
    icons = (FOLDER / "icons").as_posix()
    window.setStyleSheet(sheet.substitute(asdict(look), icons=icons, family=_family()))


@cache
def enlarged(base: Look) -> Look:
    """For a projector."""
    return replace(base, small=18, text=19, title=21, working=26, counter=30, weight=1.7)


def system_look() -> Look:
    return DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    face = QFont(_family())
    face.setPixelSize(pixels)
    face.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    face.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    face.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return face


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


@cache
def icon(name: str, colour: str) -> QIcon:
    drawing = (FOLDER / "icons" / f"{name}.svg").read_bytes()
    pixmap = QPixmap(QSize(96, 96))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.replace(b"currentColor", colour.encode())).render(painter)
    return QIcon(pixmap)


@cache
def _family() -> str:
    """The font ships with the program, so that text takes the same room on every machine."""
    for path in FONT_FILES.values():
        QFontDatabase.addApplicationFont(str(path))
    return FAMILY


def _palette() -> QPalette:
    palette = QPalette(QColor(look.paper), QColor(look.ground))
    role = QPalette.ColorRole
    colours = {
        look.ink: (role.WindowText, role.Text, role.ButtonText, role.HighlightedText),
        look.paper: (role.Base,),
        look.ground: (role.AlternateBase,),
        look.wash: (role.Highlight,),
        look.quiet: (role.PlaceholderText,),
        look.accent: (role.Link, role.Accent),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette
