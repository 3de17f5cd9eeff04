import base64
import csv
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import sandbox
from sandbox.editing.weights import rename, set_weight
from sandbox.engine.places import Edge
from tests.formats.test_models_in import MODELS
from tests.formats.test_playground import SITE
from tests.helpers import (
    CASES,
    built_in,
    case,
    from_json,
    in_api,
    load,
    run_script,
    same,
    save,
    trained,
)
from tests.ui.test_cli import ROOT
from tests.ui.user import pressing, typing
from ui import theme
from ui.export import films
from ui.widgets.dialogs import Button

RIGHT = Qt.MouseButton.RightButton


def ordering(panel=None, kind=None, size=None):
    def answer(dialog):
        for choice, label in ((dialog.panel, panel), (dialog.kind, kind)):
            for _ in range(choice.findText(label) - choice.currentIndex() if label else 0):
                QTest.keyClick(choice, Qt.Key.Key_Down)
        if size:
            dialog.pixels.field.selectAll()
            QTest.keyClicks(dialog.pixels.field, size)
        QTest.mouseClick(dialog.buttons.buttons()[0], Qt.MouseButton.LeftButton)

    return answer


def words_in(svg):
    return [text.text for text in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.fixture
def saved(tmp_path, application):
    def saved_as(state):
        save(state, path := tmp_path / "p.json")
        return path

    return saved_as


@pytest.mark.parametrize(
    ("panel", "words"),
    [
        ("network", "Inputs"),
        ("decision", "held out"),
        ("hidden", "h₂⁽²⁾"),
        ("gradients", "gradient norm"),
        ("loss", "step"),
    ],
)
def test_each_panel_is_a_vector_drawing_with_its_words_and_no_controls(
    command, saved, tmp_path, panel, words
):
    assert (
        command(
            "export", saved(trained(built_in(), 20)), out := tmp_path / "f.svg", "--panel", panel
        )[0]
        == 0
    )
    assert words in words_in(out)
    assert not {"Weights", "History", "+", "Layer 2"} & set(words_in(out))
    assert out.read_text(encoding="utf-8").count("<image") <= 9


def test_up_is_class_1_in_a_picture_made_with_no_display(saved, tmp_path):
    state = from_json(
        [{"weights": [[0], [1]], "activation": "sigmoid"}], {"x": [[-3, -3], [3, 3]], "y": [0, 1]}
    )
    bare = {
        key: value for key, value in os.environ.items() if key not in ("DISPLAY", "QT_QPA_PLATFORM")
    }
    arguments = ["main.py", "export", saved(state), tmp_path / "f.png", "--panel", "decision"]
    ended = subprocess.run([sys.executable, *arguments], cwd=ROOT, env=bare, capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")
    with Image.open(tmp_path / "f.png") as image:
        top, bottom = (
            image.getpixel((image.width // 2, round(image.height * y))) for y in (0.2, 0.75)
        )
        assert (image.width > 1500, top[2] > top[0], bottom[2] < bottom[0]) == (True, True, True)


def test_a_pdf_has_real_text_and_a_users_name_stays_text(saved, tmp_path):
    named = rename(case("xor-relu"), Edge(0, 0, 0).node, "<&b>")
    in_api(named).export(tmp_path / "f.pdf")
    assert re.search(rb"%PDF.*/Font", (tmp_path / "f.pdf").read_bytes(), re.DOTALL)
    in_api(named).export(tmp_path / "f.svg", panel="network")
    assert "<&b>" in words_in(tmp_path / "f.svg")


@pytest.mark.parametrize("options", [["--panel", "decision", "--steps", 200], ["--morph"]])
def test_an_animation_moves(command, saved, tmp_path, monkeypatch, options):
    monkeypatch.setattr("ui.export.films.FRAMES", 6)
    assert command("export", saved(built_in()), tmp_path / "f.gif", *options)[0] == 0
    with Image.open(tmp_path / "f.gif") as film:
        assert film.n_frames == 6


def test_a_file_with_no_history_has_its_run_made_again_with_a_note(command, saved, tmp_path):
    def history(state):
        notes = command("export", saved(state), out := tmp_path / "h.csv", "--force")[2]
        return list(csv.DictReader(out.read_text().splitlines())), notes

    rows, notes = history(state := trained(case("xor-learned"), 99))
    assert "made again" in notes
    assert [(row["step"], round(float(row["loss"]), 4)) for row in (rows[0], rows[-1])] == [
        ("0", 0.7195),
        ("99", 0.0902),
    ]
    rows, notes = history(set_weight(state, Edge(0, 0, 0), 9))
    assert (len(rows), "changed by hand" in notes) == (1, True)


@pytest.mark.parametrize("name", ["f.png", "f.csv"])
def test_an_export_of_a_saved_run_does_not_train(command, application, tmp_path, monkeypatch, name):
    run = tmp_path / "run.json"
    command("train", CASES / "xor-learned.json", "--steps", 300, "--out", run)
    monkeypatch.delattr("sandbox.engine.running.trainer.Trainer.__init__")
    assert command("export", run, tmp_path / name)[::2] == (0, "")


def test_a_model_goes_out_and_comes_in_by_command(command, tmp_path):
    assert command("export", CASES / "xor-relu.json", tmp_path / "m.onnx")[0] == 0
    assert command("import", tmp_path / "m.onnx", "--out", tmp_path / "m.json")[0] == 0
    assert sandbox.load(tmp_path / "m.json").predict([[0, 1], [1, 1]]).tolist() == [1, 0]
    assert "Ignored: cosX" in command("import", SITE + "cosX=true", "--out", tmp_path / "l.json")[2]
    status, _, err = command("export", CASES / "xor-relu.json", tmp_path / "m.doc")
    assert (status, "must end in" in err) == (2, True)


def test_a_panel_is_copied_in_two_actions_as_the_user_has_set_it_up(sit_down, tmp_path):
    user = sit_down(case("deep-sigmoid"))
    panel = user.panels.gradients
    user.click(panel.mode.buttons["why"])
    user.click(panel.plot, button=RIGHT)
    user.menu("Copy as a picture")
    assert QApplication.clipboard().image().width() > 1500
    with user.answering(ordering("Gradient flow", "SVG drawing"), typing(tmp_path / "g")):
        user.menu("File", "Export", "Picture or film")
    assert "slopes ÷109,103" in words_in(tmp_path / "g.svg")


@pytest.mark.parametrize(
    "tab", ["neuron", "table", "errors", "backprop", "landscape", "seeds", "compare"]
)
def test_every_tab_can_be_saved_as_a_picture(sit_down, tmp_path, tab):
    user = sit_down(case("xor-relu"))
    user.open_tab(tab)
    if tab == "seeds":
        user.click(user.panels.seeds.run)
    user.click(user.board.card_of(tab).menu_button)
    with user.answering(ordering(size="900 x 400"), typing(tmp_path / "d.png")):
        user.menu("Save as a picture")
    with Image.open(tmp_path / "d.png") as image:
        assert (image.size, len(image.getcolors(2**24)) > 50) == ((900, 400), True)


def test_scripts_and_history_from_the_menu(sit_down, tmp_path):
    user = sit_down(case("xor-learned"))
    user.press("S", "S")
    with user.answering(typing(tmp_path / "net")):
        user.menu("File", "Export", "NumPy script")
    with user.answering(typing(tmp_path / "loss")):
        user.menu("File", "Export", "Loss history")
    assert (
        run_script((tmp_path / "net.py").read_text()).WEIGHTS[0].tolist()
        == user.state.network.blocks[0][:-1].tolist()
    )
    assert len((tmp_path / "loss.csv").read_text().splitlines()) == 4


def test_a_project_survives_a_chat(sit_down):
    user = sit_down(sent := trained(built_in(optimizer="adam"), 3))
    user.press("Ctrl+Shift+C")
    text = QApplication.clipboard().text()
    user.press("Ctrl+N")
    user.paste(f"Try this one:\n```json\n{text}\n```\nIt stalls!")
    assert same(user.state, sent)


def test_a_pasted_link_opens_with_its_hidden_controls_hidden(sit_down):
    user = sit_down()
    user.paste(SITE + "networkShape=3&learningRate_hide=true&stepButton_hide=true&discretize=true")
    assert (user.state.network.widths, user.status) == ((2, 3, 1), "Ignored: discretize.")
    assert not user.toolbar.controls["learning_rate"].isVisible()
    user.press("S")
    assert (user.state.step, user.toolbar.step.isVisible()) == (0, False)


@pytest.mark.parametrize(("answer", "classes"), [(Button.Yes, ("0", "1")), (Button.No, ())])
def test_the_window_asks_what_a_linear_last_layer_means(sit_down, answer, classes):
    user = sit_down()
    with user.answering(pressing(answer)):
        user.drop(MODELS / "two-logits.onnx")
    assert (user.state.data.classes, user.state.network.widths) == (classes, (2, 8, 2))
    user.menu("Data", "Built in", "Two moons")
    assert user.panels.decision.score.text().startswith("train 100.0%")


def test_the_command_reads_logits_when_told_to(command, tmp_path):
    arguments = ["import", MODELS / "two-logits.onnx", "--out"]
    assert "--task classes" in command(*arguments, tmp_path / "a.json")[2]
    assert command(*arguments, tmp_path / "b.json", "--task", "classes")[2] == ""
    assert load(tmp_path / "b.json").network.has_softmax


def test_a_film_has_the_size_asked_for_fixed_axes_and_a_step_counter(
    command, saved, tmp_path, monkeypatch
):
    frames, photograph = [], films.to_image

    def watch(figure, size):
        frames.append((figure.counter.text(), figure.panels["hidden"].plot.box))
        return photograph(figure, size)

    monkeypatch.setattr(films, "to_image", watch)
    monkeypatch.setattr(films, "FRAMES", 9)
    options = "--panel", "hidden", "--steps", 300, "--size", "500x400"
    assert command("export", saved(built_in(hidden=[8])), tmp_path / "f.gif", *options)[0] == 0
    counters, boxes = zip(*frames, strict=True)
    assert (counters[0], counters[-1], len(set(boxes))) == ("step 0", "step 300", 1)
    with Image.open(tmp_path / "f.gif") as film:
        assert film.size == (500, 400)


def test_an_svg_carries_its_typeface(command, saved, tmp_path):
    command("export", saved(built_in()), path := tmp_path / "f.svg", "--panel", "loss")
    style = ElementTree.parse(path).find(".//{http://www.w3.org/2000/svg}style").text
    faces = [base64.b64decode(face) for face in re.findall(r"base64,([^)]+)", style)]
    assert faces == [file.read_bytes() for file in theme.FONT_FILES.values()]


@pytest.mark.parametrize("size", ["10x10", "9000x2000", "3000x200", "wide"])
def test_a_size_that_cannot_be_drawn_is_refused(command, saved, tmp_path, size):
    status, _, error = command("export", saved(built_in()), tmp_path / "f.png", "--size", size)
    assert (status, error.count("\n"), (tmp_path / "f.png").exists()) == (2, 1, False)


def test_each_neuron_of_an_svg_has_a_picture_of_its_own(command, saved, tmp_path):
    command("export", saved(built_in()), path := tmp_path / "f.svg", "--panel", "network")
    pictures = re.findall(r"data:image/png;base64,([^\"]+)", path.read_text(encoding="utf-8"))
    assert len(set(pictures)) == 2 + 4 + 2 + 1


def test_the_window_replays_a_reopened_run_for_its_film(sit_down, tmp_path, monkeypatch):
    monkeypatch.setattr(films, "FRAMES", 8)
    in_api(built_in()).train(400).save(tmp_path / "p.json")
    user = sit_down(sandbox.load(tmp_path / "p.json")._document)
    assert "straight between saved steps" in user.open_tab("landscape").legend.entries[0][1]
    for name in ("f.png", "f.gif"):
        with user.answering(ordering("Loss", "Film of the run (GIF)"), typing(tmp_path / name)):
            user.press("Ctrl+E")
        assert (
            ("must end in .gif" in user.status) == (name == "f.png") != (tmp_path / name).exists()
        )
    with Image.open(tmp_path / "f.gif") as film:
        assert film.n_frames == 8
