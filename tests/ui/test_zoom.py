import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPixmapCache, QPointingDevice
from PySide6.QtWidgets import QApplication

from sandbox.editing.weights import set_weight
from sandbox.engine.places import Edge
from tests.helpers import built_in, case, from_json, trained, workspace_of

PLOTS = ["decision", "hidden", "loss", "gradients", "neuron", "errors", "landscape", "seeds"]


def plot_of(user, key):
    if user.board.card_of(key).tabs:
        user.open_tab(key)
    if key == "seeds":
        user.enter("20", user.panels.seeds.steps)
        user.click(user.panels.seeds.run)
    user.wait_until(lambda: user.window.is_idle)
    panel = user.board.panels[key]
    return panel.response.plot if key == "neuron" else panel.plot


@pytest.mark.parametrize("key", PLOTS)
def test_every_plot_zooms_about_the_mouse_pans_and_fits_again(sit_down, key):
    user = sit_down(trained(built_in(), 30))
    plot, state = plot_of(user, key), user.state
    whole, place = plot.box, plot.area.center() + QPointF(10, 8)
    under_mouse = plot.to_data(place)
    user.scroll(plot.viewport(), place, 3)
    zoomed = plot.box
    assert zoomed.width < 0.8 * whole.width
    assert plot.distances(under_mouse[None], place)[0] < 8

    user.drag(plot, place, place + QPointF(-30, 0), button=Qt.MouseButton.MiddleButton)
    assert (plot.box.left > zoomed.left, plot.box.width) == (True, pytest.approx(zoomed.width))
    user.click(plot.fit)
    assert (plot.box, plot.fit.isVisible(), user.state) == (whole, False, state)


def test_a_zoom_outlasts_training_and_edits_and_the_region_is_drawn_for_it(sit_down):
    user = sit_down()
    panel, plot = user.panels.decision, user.panels.decision.plot
    user.scroll(plot.viewport(), plot.area.center(), 5)
    zoomed = plot.box
    user.press("S", "S")
    user.controller.edit("edit", lambda state: set_weight(state, Edge(0, 0, 0), 2))
    user.wait()
    assert plot.box == zoomed
    assert panel.region.shading.box == pytest.approx(zoomed, abs=0.02 * zoomed.width)
    user.press("Ctrl+0")
    assert plot.box.width > zoomed.width


def test_a_click_in_a_zoomed_plot_lands_where_the_axes_say(sit_down):
    user = sit_down(case("xor-relu"))
    plot = user.panels.decision.plot
    user.scroll(plot.viewport(), user.place(plot, 0.8, 0.6), 6)
    user.click(plot, user.place(plot, 0.8, 0.6))
    assert user.controller.view.spot == pytest.approx((0.8, 0.6), abs=0.01)


def ink_in(plot):
    """How many pixels of the plot, as it is painted on the screen, are nearly black."""
    image = plot.grab(plot.area.toRect().adjusted(3, 3, -50, -3)).toImage()
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)
    return int((pixels[:, :3].max(axis=1) < 90).sum())


def test_lines_are_painted_far_from_where_the_plot_first_stood(sit_down):
    user = sit_down()
    user.controller.step(300)
    user.wait()
    plot = user.panels.loss.plot
    curve = user.panels.loss.curves.strokes[0].points
    user.scroll(plot.viewport(), plot.to_point(*curve[np.searchsorted(curve[:, 0], 200)]), 4)
    assert (plot.box.left > 50, ink_in(plot) > 150) == (True, True)

    far = {"x": [[100, 100], [200, 200]], "y": [0, 1]}
    layer = {"weights": [[1], [1]], "biases": [-300], "activation": "sigmoid"}
    user.controller.open(workspace_of(from_json([layer], far)))
    user.controller.set_view(shows_lines=False)
    user.wait()
    assert ink_in(user.panels.decision.plot) > 150


def test_another_mode_resets_only_its_own_plots_zoom(sit_down):
    user = sit_down()
    for plot in (user.panels.decision.plot, user.panels.gradients.plot):
        user.scroll(plot.viewport(), plot.area.center(), 2)
    user.click(user.panels.gradients.mode.buttons["history"])
    assert list(user.controller.view.zooms) == ["decision"]


@pytest.mark.parametrize("key", ["decision", "loss"])
@pytest.mark.parametrize("way", [1, -1])
def test_a_zoom_has_limits_and_its_ticks_always_tell_the_scale(sit_down, key, way):
    user = sit_down(trained(built_in(), 30))
    plot = plot_of(user, key)
    whole = plot.box
    for _ in range(16):
        user.scroll(plot.viewport(), plot.area.center() + QPointF(13, 7), 2 * way)
        labels = [label for _, label in plot.up.ticks(plot.area.height())]
        assert len(set(labels)) == len(labels) > 1, plot.box
    assert 1e-3 <= plot.box.height / whole.height <= 30


def test_a_pinch_zooms_a_plot_and_the_diagram(sit_down):
    user = sit_down()
    plot, width = user.panels.decision.plot, user.panels.decision.plot.box.width
    for widget in (plot.viewport(), user.diagram):
        place = QPointF(widget.rect().center())
        places = place, place, widget.mapToGlobal(place)
        kind, device = (
            Qt.NativeGestureType.ZoomNativeGesture,
            QPointingDevice.primaryPointingDevice(),
        )
        QApplication.sendEvent(
            widget, QNativeGestureEvent(kind, device, 2, *places, 0.25, QPointF())
        )
        user.wait()
    assert (width / plot.box.width, user.diagram.zoom) == pytest.approx((1.25, 1.25))


@pytest.mark.parametrize("key", PLOTS)
def test_a_plot_that_is_panned_or_resized_keeps_nothing_from_before(sit_down, key):
    user = sit_down(trained(built_in(), 30))
    plot = plot_of(user, key)
    middle, far = plot.area.center(), QPointF(-30, 20)
    for move in (
        lambda: user.drag(plot, middle, middle + far, button=Qt.MouseButton.MiddleButton),
        lambda: user.resize((1380, 900)),
    ):
        plot.grab()
        move()
        shown = plot.grab().toImage()
        QPixmapCache.clear()
        assert shown == plot.grab().toImage()
