import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QColor, QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

import sandbox
from sandbox.analysis.pictures.plane import Box
from sandbox.engine.places import Node
from tests.helpers import built_in, case, trained
from tests.ui.user import typing
from ui import theme
from ui.plots.legend import pin_colours
from ui.plots.marks import Lines
from ui.plots.plot import Plot
from ui.widgets import glossary


def test_a_probed_penguin_shows_its_chances_under_each_class(sit_down):
    penguins = sandbox.new("penguins").train(300)
    user = sit_down(penguins._document)
    decision = user.panels.decision
    user.click(
        decision.plot.viewport(), user.place(decision.plot, *decision.points.scatter.points[0])
    )
    shown, row = user.diagram.drawing.classes, user.controller.view.row
    assert [each.name for each in shown] == ["Adelie", "Chinstrap", "Gentoo"]
    assert [each.chance for each in shown] == pytest.approx(
        penguins.probabilities(penguins.x[[row]])[0]
    )


def test_a_hand_built_xor_has_no_red_and_its_points_are_named_as_inputs(sit_down):
    user = sit_down(case("xor-or-nand"))
    picture = user.diagram.grab().toImage()
    pixels = np.frombuffer(picture.constBits(), np.uint32)
    assert QColor(theme.look.alert).rgb() not in pixels
    assert sorted(label.text for label in user.panels.hidden.points.captions.labels) == [
        "x = (0, 0)",
        "x = (1, 1)",
        "×2: x = (0, 1) and (1, 0)",
    ]


def test_the_first_screen_has_no_rings(sit_down):
    assert not len(sit_down().panels.decision.points.rings.places)


def test_the_row_of_the_walk_is_marked_in_every_plot(sit_down):
    user = sit_down(case("xor-relu"))
    user.enter("4", user.open_tab("backprop").row)
    assert user.panels.decision.spot.places[0].tolist() == [1, 1]
    assert user.panels.hidden.spot.places[0].tolist() == [2, 1]
    assert user.panels.network.hint.text().startswith("Row 4")


def test_a_drag_turns_three_neurons_with_their_plane(sit_down):
    user = sit_down(trained(built_in("circles", [3], learning_rate=0.5), 800))
    hidden = user.panels.hidden
    user.click(hidden.turn)
    before, corner = hidden.map.scatter.points, hidden.plot.area.topLeft() + QPointF(9, 9)
    user.drag(hidden.plot.viewport(), corner, corner + QPointF(60, 20))
    assert len(hidden.map.faces) == 1 and not np.allclose(before, hidden.map.scatter.points)
    assert {"h₁", "h₂", "h₃"} <= {label.text for label in hidden.labels.labels}


def test_optimisers_race_from_one_start_under_their_names(sit_down):
    user = sit_down(built_in(learning_rate=0.05, l2=0.001))
    for optimiser in ("Gradient descent", "Momentum"):
        user.press("R")
        user.choose(user.toolbar.controls["optimizer"], optimiser)
        user.controller.step(100)
        user.wait()
        user.press(*["P"] * (optimiser != "Momentum"), "Ctrl+7")
    pins = user.panels.compare.thumbnails
    user.click(pins, pins.boxes()[0][0].center())
    with user.answering(typing("plain")):
        user.menu("Name it")
    landscape, loss = user.panels.landscape, user.panels.loss
    for legend in (landscape.legend, loss.pins):
        assert [name.split(",")[0] for _, name in legend.entries] == ["plain", "now: Momentum"]
    _, _, pinned, own = (stroke.points for stroke in landscape.lines.strokes)
    assert pinned[0] == pytest.approx(own[0]) and pinned[-1] != pytest.approx(own[-1])
    assert loss.legend.entries[-1][1].startswith("penalty")


def test_terms_explain_themselves_as_the_glossary_does(sit_down):
    user = sit_down()

    def tip(widget, place=None):
        place = widget.rect().center() if place is None else place.toPoint()
        event = QHelpEvent(QEvent.Type.ToolTip, place, widget.mapToGlobal(place))
        QApplication.sendEvent(widget, event)
        return QToolTip.text()

    plot = user.panels.gradients.plot
    tips = {
        "Learning rate": tip(user.toolbar.controls["learning_rate"]),
        "Held out": tip(user.panels.decision.score),
        "Gradient norm": tip(plot.viewport(), plot.up.geometry().center()),
        "Hidden space": tip(user.panels.hidden.title),
    }
    QToolTip.hideText()
    user.menu("Help", "Glossary")
    for term, shown in tips.items():
        meaning = glossary.entries()[term].meaning
        assert meaning in shown and meaning in user.window.menus.help.text.toPlainText()


def test_the_selected_neuron_s_ramp_stands_out(sit_down):
    user = sit_down(built_in("curve", [4], "relu"))
    user.click(user.panels.decision.show_pieces)
    user.click(user.diagram, user.neuron(Node(0, 2)))
    user.click(user.panels.decision.title)
    widths = [stroke.width for stroke in user.panels.decision.ramps.strokes]
    assert len(widths) == 4 and widths[2] > 2 * max(widths[:2] + widths[3:])


def test_a_change_of_colours_leaves_no_line_in_the_old_ones(sit_down):
    def colours():
        lines = (i for p in user.window.findChildren(Plot) if p.isVisible() for i in p.items())
        strokes = (s for each in lines if isinstance(each, Lines) for s in each.strokes)
        return {QColor(stroke.colour).name() for stroke in strokes if len(stroke.points)}

    user = sit_down(trained(built_in(), 100))
    user.press("P", "S")
    user.open_tab("seeds")
    user.enter("20", user.panels.seeds.steps)
    user.click(user.panels.seeds.run)
    user.press("W", "Esc")
    for key in user.board.card_of("neuron").panels:
        user.menu("View", "Colours", "Light")
        user.open_tab(key)
        light = colours()
        user.menu("View", "Colours", "Dark")
        assert light and light & colours() <= set(pin_colours()), key


def test_one_decade_has_numbers_between_its_ends(sit_down):
    user = sit_down()
    axis = user.panels.loss.plot.up
    user.panels.loss.plot.show_box(Box(0, 1, 0, 1))
    assert sorted(float(text) for text, _ in axis.tick_boxes()) == [1, 2, 5, 10]
