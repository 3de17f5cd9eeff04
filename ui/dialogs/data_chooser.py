"""The built-in data, chosen by picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from resources import example_titles
from sandbox.analysis.pictures.plane import Box
from sandbox.data.dataset import Dataset, Recipe
from sandbox.data.generators import KINDS, MOST_CLASSES, OFFERED, Kind, generate
from sandbox.data.real import REAL, RealData, real_dataset
from sandbox.editing.data import hold_out
from sandbox.editing.shape import set_data
from sandbox.engine.design import built_in_state, state_for
from sandbox.engine.state import Edit
from sandbox.notation import parse_count, parse_number, parse_share, significant
from ui import theme
from ui.control.controller import Controller
from ui.plots import markers
from ui.plots.glyphs import class_colour, glyph_of, paint_glyph
from ui.widgets.fields import TypedChoice
from ui.widgets.layouts import column
from ui.widgets.popup import Popup, labelled
from ui.widgets.text import describe

PICTURE_SIDE, PICTURES_ACROSS = 76, 5


def _per_cent(share: float) -> str:
    return f"{100 * share:.3g}%"


# label, tip, usual values, how to read it, how to write it
INGREDIENTS: dict[
    str, tuple[str, str, tuple[float, ...], Callable[[str], Any], Callable[[Any], str]]
] = {
    "size": (
        "Points",
        "How many examples",
        (20, 50, 100, 200, 500, 1000, 10_000),
        parse_count,
        str,
    ),
    "noise": (
        "Noise",
        "How far examples stray",
        (0, 0.05, 0.1, 0.2, 0.3, 0.5),
        parse_number,
        significant,
    ),
    "held_out_share": (
        "Held out",
        "The share of examples that training never sees",
        (0, 0.1, 0.2, 0.3, 0.5, 0.8),
        parse_share,
        _per_cent,
    ),
    "classes": (
        "Classes",
        "For blobs and spirals",
        tuple(range(2, MOST_CLASSES + 1)),
        parse_count,
        str,
    ),
    "label_noise": (
        "Wrong labels",
        "The share of training labels that are changed to another class",
        (0, 0.05, 0.1, 0.2, 0.3),
        parse_share,
        _per_cent,
    ),
    "extra": (
        "Extra points",
        "More training points; the held-out ones stay as they are",
        (0, 100, 300, 1000, 3000),
        parse_count,
        str,
    ),
    "seed": ("Data seed", "Another seed draws other examples", tuple(range(10)), parse_count, str),
}


def choose_data(controller: Controller, **changes: Any) -> None:
    """Change some ingredients of the built-in data, and keep the others."""
    recipe = replace(controller.state.data.recipe or Recipe("moons"), **changes)
    before = controller.state.data
    if before.kind:
        # Weights for pixels or letters mean nothing to points.
        controller.edit(
            "change the data", lambda s: built_in_state(generate(recipe), seed=s.init.seed)
        )
    elif recipe != before.recipe:
        _edit(controller, "change the data", lambda s: set_data(s, generate(recipe)))
    if "name" in changes:
        _drop_title(controller, before)


def choose_real_data(controller: Controller, name: str) -> None:
    """It comes with a network and settings that suit it."""
    data, before = real_dataset(name), controller.state.data
    controller.edit("change the data", lambda state: state_for(data, seed=state.init.seed))
    if controller.state.data is data:
        controller.say(data.credit)
    _drop_title(controller, before)


def _drop_title(controller: Controller, before: Dataset) -> None:
    """An example's title describes its data. The user's own title is theirs."""
    document = controller.document
    if document.state.data is not before and document.title in example_titles().values():
        controller.workspace.amend(
            title=controller.document.title if controller.document.draft else ""
        )
        controller.changed.emit()


def _edit(controller: Controller, label: str, change: Edit) -> None:
    was_trained = controller.state.step > 0
    controller.edit(label, change)
    if was_trained and not controller.state.step:
        controller.say(
            "Rewound, so that no held-out row has been trained on. Undo brings the run back."
        )


class DataChooser(Popup):
    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self.controller = controller
        self.pictures: dict[str, QToolButton] = {}
        gallery = QGridLayout()
        gallery.setSpacing(4)
        offered: dict[str, Kind | RealData] = (
            {**OFFERED, **REAL} if not controller.hides("dataset") else {}
        )
        for index, (name, kind) in enumerate(offered.items()):
            data = (
                real_dataset(name) if name in REAL else generate(Recipe(name, 240, 0.04, classes=3))
            )
            self.pictures[name] = picture = QToolButton()
            picture.setText(kind.label)
            picture.setCheckable(True)
            picture.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            picture.setIcon(_picture(data))
            picture.setIconSize(QSize(PICTURE_SIDE, PICTURE_SIDE))
            picture.setMinimumWidth(theme.look.px(104))
            picture.clicked.connect(partial(self._change, "name", name))
            task = "Classification" if data.classes else "Regression"
            describe(picture, kind.label, data.credit or task)
            gallery.addWidget(picture, *divmod(index, PICTURES_ACROSS))

        self.ingredients: dict[str, TypedChoice] = {}
        for key, (label, tip, _, parse, _) in INGREDIENTS.items():
            self.ingredients[key] = control = TypedChoice(label, parse, "10000", tip)
            control.picked.connect(partial(self._change, key))
            control.field.refused.connect(controller.complain)
        fields = QGridLayout()
        for index, (key, field) in enumerate(self.ingredients.items()):
            fields.addWidget(labelled(INGREDIENTS[key][0], field), *divmod(index, PICTURES_ACROSS))
        self.setLayout(column(gallery, fields, margin=theme.PADDING))
        self._refresh()

    def _change(self, key: str, value: Any, *_: object) -> None:
        if value in REAL:
            choose_real_data(self.controller, value)
        elif key == "held_out_share" and not self.controller.state.data.recipe:
            _edit(self.controller, "hold rows out", partial(hold_out, share=value))
        else:
            choose_data(self.controller, **{key: value})
        self._refresh()

    def _refresh(self) -> None:
        data = self.controller.state.data
        recipe, share = data.recipe, len(data.held_out_rows) / max(len(data), 1)
        own = Recipe("", len(data), 0, share, classes=len(data.classes))
        kind = recipe and KINDS[recipe.name]
        for name, picture in self.pictures.items():
            picture.setChecked(recipe.name == name if recipe else picture.text() == data.name)
        for key, (_, _, usual, _, write) in INGREDIENTS.items():
            value, control = getattr(recipe or own, key), self.ingredients[key]
            control.offer([(option, write(option)) for option in usual], value, write(value))
            applies = {"classes": kind and kind.many_classes, "label_noise": data.classes}.get(
                key, True
            )
            applies = applies and not kind.is_table if kind else key == "held_out_share"
            control.setEnabled(bool(applies) and not self.controller.hides(key))


def _picture(data: Dataset) -> QIcon:
    side = 2 * PICTURE_SIDE
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.look.border))
        painter.setBrush(QColor(theme.look.paper))
        painter.drawRoundedRect(1, 1, side - 2, side - 2, 12, 12)
        (_paint_glyphs if data.kind else _paint_points)(painter, data, side)
    return QIcon(pixmap)


def _paint_glyphs(painter: QPainter, data: Dataset, side: int) -> None:
    for at in range(4):
        # Three letters into an item, there is something to read.
        row = int(np.searchsorted(data.items, (at + 1) * 1001)) + 3
        box = QRectF(
            8 + at % 2 * (side / 2 - 8), 8 + at // 2 * (side / 2 - 8), side / 2 - 8, side / 2 - 8
        )
        paint_glyph(
            painter, box, glyph_of(data, data.x[row]), class_colour(data, int(data.labels[row]))
        )


def _paint_points(painter: QPainter, data: Dataset, side: int) -> None:
    points = data.x[:, :2] if data.inputs > 1 else np.hstack([data.x, data.y])
    if data.columns:
        # Real measurements have different units.
        points = (points - points.mean(axis=0)) / points.std(axis=0)
    box = Box.around(points.min(axis=0), points.max(axis=0))
    pixels = (points - (box.left, box.top)) * (side / box.width, -side / box.height)
    if data.classes:
        kinds, which = tuple(map(markers.class_marker, range(len(data.classes)))), data.labels
    else:
        kinds, which = (
            (markers.class_marker(0), markers.class_marker(1)),
            np.where(data.y[:, 0] > 0, 1, 0),
        )
    if len(data) == 4:
        pixels = side / 2 + (pixels - side / 2) * 0.62
    for kind, (x, y) in zip(which.tolist(), pixels.tolist(), strict=True):
        markers.draw_marker(painter, kinds[kind], QPointF(x, y), 15 if len(data) == 4 else 4)
