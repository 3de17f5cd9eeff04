"""Digits and names in the window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import sandbox
from resources import example_files
from sandbox.engine.design import built_in_state
from sandbox.formats import project
from tests.helpers import decode, encode, same
from tests.ui.user import LEFT, NO_KEYS
from ui.dialogs.data_chooser import choose_data, choose_real_data

TURN = np.linspace(0, 2 * np.pi, 24)
# Points across and down a square of side 1.
STROKES = {
    "0": np.column_stack([0.5 + 0.3 * np.sin(TURN), 0.5 - 0.45 * np.cos(TURN)]),
    "1": [(0.55, 0.05), (0.5, 0.5), (0.45, 0.95)],
    "2": [(0.2, 0.25), (0.4, 0.05), (0.7, 0.1), (0.72, 0.4), (0.15, 0.9), (0.5, 0.85), (0.9, 0.9)],
    "3": [
        (0.2, 0.1),
        (0.6, 0.05),
        (0.72, 0.25),
        (0.4, 0.47),
        (0.78, 0.65),
        (0.65, 0.92),
        (0.2, 0.9),
    ],
    "7": [(0.15, 0.1), (0.8, 0.1), (0.65, 0.45), (0.42, 0.95)],
}


@pytest.fixture(scope="module")
def digits():
    return sandbox.new("digits").train(2000)


def entry(user):
    return user.board.panels["try"].entry(user.state.data)


def likeliest(user):
    return max(entry(user).bars.bars, key=lambda bar: bar[1])[0]


def draw(user, stroke, size=0.8, corner=(0.1, 0.1), lift=True):
    pad = entry(user).pad
    shares = np.array(stroke) * size + corner
    first, *rest = (pad.box.topLeft() + QPointF(*at) * pad.box.width() for at in shares.tolist())
    user.mouse(QTest.mousePress, pad, first, LEFT, NO_KEYS)
    for point in rest:
        user.mouse(QTest.mouseMove, pad, point)
    if lift:
        user.mouse(QTest.mouseRelease, pad, rest[-1], LEFT, NO_KEYS)
    user.wait()


@pytest.mark.parametrize(
    ("size", "corner"), [(0.96, (0.02, 0.02)), (0.25, (0.37, 0.37)), (0.35, (0.62, 0.03))]
)
def test_strokes_are_read_large_small_and_off_centre(sit_down, digits, size, corner):
    user = sit_down(digits._document)
    assert not user.panels.decision.isVisible()
    for digit, stroke in STROKES.items():
        user.click(entry(user).clear)
        assert not any(chance for _, chance, _ in entry(user).bars.bars)
        draw(user, stroke, size, corner)
        assert likeliest(user) == digit


def test_the_bars_answer_before_the_pen_is_lifted(sit_down, digits):
    user = sit_down(digits._document)
    draw(user, STROKES["0"], lift=False)
    assert likeliest(user) == "0"
    user.mouse(QTest.mouseRelease, entry(user).pad, None, LEFT, NO_KEYS)


def test_a_drawing_joins_the_data_is_saved_and_can_be_undone(sit_down, digits):
    user = sit_down(digits._document)
    draw(user, STROKES["7"])
    seen = user.controller.view.spot
    user.click(entry(user).add)
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, LEFT, NO_KEYS, menu.actionGeometry(menu.actions()[7]).center())
    user.wait()
    data = user.state.data
    assert (len(data), data.labels[-1], data.held_out[-1]) == (5001, 7, False)
    assert data.x[-1].tolist() == pytest.approx(seen)
    assert same(decode(encode(user.state)), user.state)
    user.press("Ctrl+Z")
    assert len(user.state.data) == 5000


def test_a_brush_stroke_paints_one_neurons_weights_and_is_one_edit(sit_down, digits):
    user = sit_down(digits._document)
    before, pictures = user.state.network.blocks[0], user.inspector.pictures
    user.click(pictures.wipe)
    box = pictures.sheet.box
    user.drag(pictures.sheet, QPointF(box.center().x(), box.top() + 1), box.center())
    weights = user.state.network.blocks[0]
    painted = weights[:-1, 0].reshape(28, 28)
    assert (painted[:14, 13:15] > 0).all()
    assert not painted[17:].any()
    assert not painted[:, :11].any()
    assert np.array_equal(weights[:, 1:], before[:, 1:])
    user.press("Ctrl+Z")
    assert not user.state.network.blocks[0][:-1, 0].any()


def test_a_neuron_shows_what_excites_it_most(sit_down, digits):
    user = sit_down(digits._document)
    block, shown = user.state.network.blocks[0], list(user.inspector.pictures.gallery.rows)
    sums = digits.x @ block[:-1, 0]
    assert sums[shown].min() > np.quantile(sums, 0.95)
    assert shown == sorted(shown, key=lambda row: -sums[row])


def test_a_cell_of_the_confusion_matrix_opens_its_mistakes(sit_down, digits):
    user = sit_down(digits._document)
    held_out, said = user.state.data.held_out, digits.predict(digits.x)
    user.open_tab("mistakes")
    gallery = user.panels.mistakes.gallery
    assert sorted(gallery.rows) == np.flatnonzero(held_out & (said != digits.y)).tolist()
    actual, taken = digits.y[gallery.rows[0]], said[gallery.rows[0]]
    user.open_tab("errors")
    plot = user.panels.errors.plot
    user.click(plot.viewport(), user.place(plot, int(taken), 9 - int(actual)))
    wanted = np.flatnonzero(held_out & (said == taken) & (digits.y == actual))
    assert (gallery.isVisible(), sorted(gallery.rows)) == (True, wanted.tolist())
    user.click(gallery, next(iter(gallery.boxes().values())).center())
    assert (user.controller.view.row, likeliest(user)) == (gallery.rows[0], str(taken))


def test_dragging_in_an_autoencoders_middle_draws_what_lives_there(sit_down):
    user = sit_down(project.load(next(p for p in example_files() if "autoencoder" in p.stem)))
    plot = user.panels.hidden.plot
    user.drag(plot.viewport(), plot.area.center(), plot.area.center() + QPointF(30, 20))
    *_, third, last = user.state.network.blocks
    code = np.array(user.controller.view.code[-1])
    sums = np.maximum(code @ third[:-1] + third[-1], 0) @ last[:-1] + last[-1]
    assert entry(user).pad.picture.ravel() == pytest.approx(1 / (1 + np.exp(-sums)), abs=1e-5)


def test_typing_ranks_the_next_letters_and_presses_no_shortcut(sit_down):
    names = sandbox.new("names").train(1500)
    user = sit_down(names._document)
    user.type("chris", entry(user).field)
    user.wait()
    chances = [chance for _, chance, _ in entry(user).bars.bars]
    assert (user.state.step, chances) == (1500, sorted(chances, reverse=True))
    assert list(entry(user).samples.items[:5]) == names.generate("chris", 5)
    user.type("7", entry(user).field)
    user.wait()
    assert not entry(user).samples.items


def test_the_command_invents_names(command, tmp_path):
    path = tmp_path / "n.json"
    assert command("new", "--data", "names", "--out", path)[0] == 0
    status, out, _ = command("generate", path, "--start", "jo", "--count", 3, "--seed", 4)
    assert (status, out.split()) == (0, sandbox.load(path).generate("jo", 3, seed=4))


@pytest.mark.parametrize("name", ["digits", "names"])
@pytest.mark.parametrize("panel", ["network", "try", "hidden", "mistakes"])
def test_figures_are_drawn_for_both_kinds(application, command, tmp_path, name, panel):
    sandbox.new(name, hidden=[8]).train(50).save(path := tmp_path / "p.json")
    assert command("export", path, tmp_path / "f.png", "--panel", panel)[0] == 0
    with Image.open(tmp_path / "f.png") as picture:
        assert np.mean(np.asarray(picture.convert("L")) < 200) > 0.01


def test_going_to_other_data_leaves_neither_the_weights_nor_the_title_behind(sit_down):
    user = sit_down()
    title = user.document.title
    choose_real_data(user.controller, "digits")
    user.press("S")
    assert title not in user.window.windowTitle()
    choose_data(user.controller, name="moons")
    assert same(user.state, built_in_state(user.state.data, seed=user.state.init.seed))
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.document.title == title


def test_the_likeliest_letter_is_named_beside_its_probability(sit_down):
    user = sit_down(sandbox.new("names").train(300)._document, size=(1280, 720))
    (label,) = user.panels.network.diagram.drawing.labels
    assert label.text.split()[0] == likeliest(user)


def test_the_landscape_of_the_digits_has_slopes(sit_down, digits):
    user = sit_down(digits._document)
    user.open_tab("landscape")
    user.wait()
    assert np.ptp(user.panels.landscape.landscape.losses) > 1


def test_the_pad_says_when_it_shows_one_of_the_data_s_pictures(sit_down, digits):
    user = sit_down(digits._document)
    user.click(entry(user).another)
    row = user.controller.view.row
    assert user.state.data.held_out[row]
    assert entry(user).pad.captions[0] == f"Example: row {row + 1:,}, held out"
    draw(user, STROKES["7"])
    assert entry(user).pad.captions == ()
