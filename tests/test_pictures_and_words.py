"""The built-in digits and names, and own text, through the Python API."""

import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image, ImageDraw, ImageOps

import sandbox
from resources import example_files
from sandbox.errors import InputError
from tests.helpers import onnx_session, run_script

TOWNS = [
    "Αθήνα",
    "Πάτρα",
    "Λάρισα",
    "Βόλος",
    "Χανιά",
    "Ρόδος",
    "Νέα Σμύρνη",
    "Δράμα",
    "Άρτα",
    "Κως",
]


@pytest.fixture(scope="module")
def trained():
    return {name: sandbox.new(name).train(4000) for name in ("digits", "names")}


def example(name):
    return sandbox.load(next(path for path in example_files() if name in path.stem))


def test_the_defaults_reach_their_figures(trained):
    digits, names = trained["digits"], trained["names"]
    held_out = digits._state.data.held_out
    assert (digits.x.shape, held_out.sum()) == ((5000, 784), 1000)
    assert np.mean(digits.predict(digits.x[held_out]) == digits.y[held_out]) >= 0.93
    assert names.inspect().held_out_loss < 2.1


@pytest.mark.parametrize("name", ["digits", "names"])
def test_built_in_data_is_saved_by_name_and_resumes_exactly(tmp_path, name):
    project = sandbox.new(name, hidden=[2]).train(7)
    project.save(path := tmp_path / "p.json")
    assert path.stat().st_size < 400_000
    opened = sandbox.load(path)
    assert np.array_equal(opened.x, project.x)
    assert np.array_equal(opened.train(9).weights[0], project.train(9).weights[0])


@pytest.mark.parametrize("name", ["digits", "names"])
def test_scripts_and_onnx_answer_as_the_project_does(tmp_path, trained, name):
    project, x = trained[name], trained[name].x[:40]
    project.export(tmp_path / "net.py")
    project.export(tmp_path / "net.onnx")
    module = run_script((tmp_path / "net.py").read_text("utf-8"))
    assert_allclose(module.predict(x), project.outputs(x), atol=1e-5)
    assert module.loss(module.X, module.Y) == pytest.approx(project.inspect().loss, rel=1e-4)
    session = onnx_session(tmp_path / "net.onnx")
    assert_allclose(session.run(None, {"x": x.astype("f4")})[0], project.outputs(x), atol=1e-4)


@pytest.mark.parametrize("name", ["digits", "names"])
def test_explain_leaves_a_healthy_run_alone_and_finds_a_low_rate(trained, name):
    assert not trained[name].explain().findings
    slow = sandbox.new(name, hidden=[16]).with_training(learning_rate=1e-7).train(300)
    assert slow.explain().findings[0].kind == "rate_too_small"


def test_a_scan_is_sized_and_centred_before_it_is_read(tmp_path, trained):
    digits = trained["digits"]
    rows = [np.flatnonzero(digits.y == label)[0] for label in range(10)]
    for row in rows:
        ink = Image.fromarray(np.rint(digits.x[row] * 255).astype(np.uint8).reshape(28, 28))
        page = Image.new("L", (500, 400), "white")
        page.paste(ImageOps.invert(ink).resize((140, 140), Image.Resampling.BICUBIC), (330, 20))
        page.save(tmp_path / f"{digits.y[row]}.jpg")
    pieces, _ = digits.predict_pictures([tmp_path])
    assert [row[1] for row in csv.reader("".join(pieces).splitlines()[1:])] == list("0123456789")


def test_samples_follow_the_beginning_the_seed_and_the_temperature(trained):
    generate = trained["names"].generate
    items = generate("Ma", 30)
    assert len(items) == 30
    assert all(item.startswith("ma") for item in items)
    assert items == generate("ma", 30) != generate("ma", 30, seed=1)
    assert len(set(generate(count=5, temperature=0))) == 1
    with pytest.raises(InputError, match="7"):
        generate("m7")
    with pytest.raises(InputError, match="text"):
        trained["digits"].generate()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_own_text_is_learnt_in_any_alphabet(tmp_path, encoding):
    (path := tmp_path / "towns.txt").write_bytes("\r\n\r\n".join(TOWNS * 2).encode(encoding))
    sandbox.new(path, text=True, context=4, held_out=0).train(300).save(tmp_path / "p.json")
    project = sandbox.load(tmp_path / "p.json")
    assert len(project.x) == sum(len(town) + 1 for town in TOWNS)
    assert project.generate("Νέ", 1, temperature=0) == ["νέα σμύρνη"]


def test_whole_items_are_held_out():
    project = sandbox.new("names")
    ends = np.flatnonzero(project.y == project.classes[0]) + 1
    items = np.split(project._state.data.held_out, ends[:-1])
    assert len(items) == 5163
    assert all(item.all() or not item.any() for item in items)
    assert sum(item.all() for item in items) == 516


def test_vowels_gather_in_hidden_space():
    project = example("letters").train(2000)
    places = dict(
        zip(project.classes, np.eye(27) @ project._state.network.blocks[0][:-1], strict=True)
    )
    middle = np.mean([places[vowel] for vowel in "aeiou"], axis=0)
    nearest = sorted(places, key=lambda letter: np.linalg.norm(places[letter] - middle))
    assert set("aeiou") <= set(nearest[:7])


def test_an_autoencoder_that_has_learnt_what_fits_through_it_is_not_called_stuck():
    start = example("autoencoder")
    report = start.train(2000).inspect()
    assert report.held_out_loss < 170
    assert "stall" not in [finding.kind for finding in report.findings]


def test_dirt_shadow_and_a_clear_ground_do_not_mislead_and_a_blank_page_is_named(tmp_path, trained):
    def seven(mode, paper, ink):
        page = Image.new(mode, (600, 600), paper)
        ImageDraw.Draw(page).line([80, 60, 220, 60, 130, 250], ink, 22)
        return page

    ImageDraw.Draw(specked := seven("L", 255, 0)).ellipse([570, 570, 576, 576], 0)
    specked.save(tmp_path / "speck.png")
    shaded = np.asarray(seven("L", 255, 60)) * np.linspace(0.95, 0.55, 600)
    Image.fromarray(shaded.astype(np.uint8)).save(tmp_path / "shadow.jpg")
    seven("RGBA", (0, 0, 0, 0), "white").save(tmp_path / "white.png")
    Image.new("L", (50, 50), 255).save(tmp_path / "blank.png")
    pieces, notes = trained["digits"].predict_pictures([tmp_path])
    assert [row[1] for row in csv.reader("".join(pieces).splitlines()[1:])] == ["7"] * 3
    assert notes == [f"{tmp_path / 'blank.png'}: it is blank"]
