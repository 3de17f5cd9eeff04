"""Folders and tables of pictures, as people have them."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import sandbox
from sandbox.errors import InputError


@pytest.fixture(scope="module")
def digits():
    """150 of them: greys from 0 to 255, and labels."""
    project = sandbox.new("digits")
    return np.rint(project.x[::33][:150] * 255).astype(int), project.y[::33][:150]


def write_table(path, pixels, labels, is_first=True, header=False, separator=","):
    rows = [[f"pixel{at}" for at in range(pixels.shape[1])]] * header + pixels.tolist()
    named = zip(["label"] * header + list(labels), rows, strict=True)
    lines = ([label, *row] if is_first else [*row, label] for label, row in named)
    path.write_text("".join(separator.join(map(str, line)) + "\n" for line in lines))
    return path


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(("header", "separator"), [(True, ","), (False, ","), (True, ";")])
def test_a_table_of_pixels_is_noticed(tmp_path, digits, is_first, header, separator):
    pixels, labels = digits
    project = sandbox.new(write_table(tmp_path / "t.csv", *digits, is_first, header, separator))
    assert np.array_equal(np.rint(project.x * 255), pixels)
    assert list(project.y) == list(labels)
    notes = " ".join(project.notes)
    assert "picture of 28 × 28" in notes
    assert f"the {'first' if is_first else 'last'} column" in notes


def test_columns_that_only_number_a_square_stay_a_table(tmp_path):
    random = np.random.default_rng(0)
    path = write_table(tmp_path / "t.csv", random.integers(0, 99, (90, 64)), "ab" * 45, False, True)
    assert "picture" not in " ".join(sandbox.new(path).notes)
    assert sandbox.new(path, pictures=(8, 8)).x.max() == pytest.approx(98 / 255)
    with pytest.raises(InputError, match="need 81 columns and a label, and it has 65"):
        sandbox.new(path, pictures=(9, 9))


def test_a_row_with_a_gap_is_left_out_and_named(tmp_path, digits):
    pixels = digits[0].astype(object)
    pixels[4, 300] = ""
    project = sandbox.new(write_table(tmp_path / "t.csv", pixels, digits[1], header=True))
    assert len(project.x) == 149
    assert any("Left out 1 row" in note and "gap" in note for note in project.notes)


def bar(size, is_upright, mode="L", paper="white"):
    picture, (width, height) = Image.new(mode, size, paper), size
    box = (0.4, 0, 0.6, 1) if is_upright else (0, 0.4, 1, 0.6)
    ImageDraw.Draw(picture).rectangle(
        (np.array(box) * (width, height, width, height)).tolist(), "black"
    )
    return picture


@pytest.fixture
def bars(tmp_path):
    for name, is_upright in (("upright", True), ("flat", False)):
        (folder := tmp_path / "bars" / name).mkdir(parents=True)
        bar((90, 60), is_upright).save(folder / "grey.png")
        bar((200, 300), is_upright, "RGB").save(folder / "colour.JPG")
        bar((64, 64), is_upright, "RGBA", (0, 0, 0, 0)).save(folder / "clear.png")
        (folder / "._grey.png").write_bytes(b"\0\5\26\7")
        (folder / "notes.txt").write_text("not a picture")
    return tmp_path / "bars"


def test_a_folders_pictures_are_made_grey_and_brought_to_one_size(bars):
    (bars / "flat" / "broken.png").write_text("not a picture")
    project = sandbox.new(bars)
    assert (project.classes, project.x.shape) == (("flat", "upright"), (6, 784))
    for picture, label in zip(project.x.reshape(-1, 28, 28), project.y, strict=True):
        upright = picture if label == "upright" else picture.T
        assert upright[:, 13:15].min() > 0.9
        assert upright[:, :9].max() < 0.1
    assert "Left out 1 file that cannot be read: broken.png." in project.notes


def test_a_folder_without_classes_says_what_it_needs(bars):
    with pytest.raises(InputError, match="a subfolder of pictures for each class"):
        sandbox.new(bars / "flat")


def test_picture_files_are_predicted(bars, tmp_path):
    bar((31, 500), True, "RGB").save(new := tmp_path / "new.bmp")
    pieces, _ = sandbox.new(bars).train(100).predict_pictures([new, bars / "flat"])
    rows = "".join(pieces).splitlines()[1:]
    assert [row.split(",")[1] for row in rows] == ["upright", "flat", "flat", "flat"]


def test_a_folders_project_holds_its_pictures(bars, tmp_path):
    project = sandbox.new(bars).train(5)
    project.save(tmp_path / "p.json")
    bars.rename(tmp_path / "gone")
    opened = sandbox.load(tmp_path / "p.json")
    assert np.array_equal(opened.x, project.x)
    assert np.array_equal(opened.train(5).weights[0], project.train(5).weights[0])


def test_small_and_thinly_drawn_pictures_are_noticed_and_smooth_signals_are_not(tmp_path, digits):
    random, labels = np.random.default_rng(0), digits[1]
    small = digits[0].reshape(-1, 28, 28)[:, 2:-2, 2:-2].reshape(-1, 8, 3, 8, 3).mean(axis=(2, 4))
    lines = 255 * (random.random((150, 144)) < 0.15)
    signals = 100 + random.normal(size=(150, 64)).cumsum(axis=1)
    for rows, is_noticed in ((small.reshape(150, 64), True), (lines, True), (signals, False)):
        notes = sandbox.new(write_table(tmp_path / "t.csv", rows.astype(int), labels)).notes
        assert ("picture" in " ".join(notes)) == is_noticed


@pytest.mark.parametrize("is_first", [True, False])
def test_row_numbers_are_no_pixel_and_no_label(tmp_path, digits, is_first):
    path = write_table(tmp_path / "t.csv", *digits, is_first, header=True)
    lines = zip(["", *range(150)], path.read_text().splitlines(), strict=True)
    path.write_text("".join(f"{number},{line}\n" for number, line in lines))
    project = sandbox.new(path)
    assert np.array_equal(np.rint(project.x * 255), digits[0])
    assert list(project.y) == list(digits[1])
    assert "".join(project.predict_table(path)[0]).count("\n") == 151
