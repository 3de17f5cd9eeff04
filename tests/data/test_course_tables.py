"""Tables as courses hand them out. Four in tables/ hold Fisher's iris measurements (1936)."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import sandbox
from sandbox import InputError
from sandbox.data.tables import table
from tests.helpers import onnx_session, run_script

TABLES = Path(__file__).parent / "tables"
IRIS = ["Sepal.Length", "Sepal.Width", "Petal.Length", "Petal.Width"]
SPECIES = ("setosa", "versicolor", "virginica")


def new(name, *arguments, **options):
    return sandbox.new(TABLES / name, *arguments, **options)


def numbered(*numbers):
    return [f"column {number}" for number in numbers]


def columns(made):
    return {column.name: column for column in made._state.data.columns}


def predicted(made, path, **options):
    pieces, notes = made.predict_table(path, **options)
    return list(csv.DictReader("".join(pieces).splitlines())), " ".join(notes)


def answers(made, path):
    return [float(row["prediction"]) for row in predicted(made, path)[0]]


@pytest.fixture
def written(tmp_path):
    def write(content, name="t.csv"):
        (path := tmp_path / name).write_text(content, encoding="utf-8")
        return path

    return write


# fmt: off
READ_AS = {
    "spaces.data": (12, numbered(1, 2, 3), (), "--header yes"),
    "spaces-quoted-name.data": (12, numbered(1, 2, 3), ("1", "2", "3"), '5": an identifier'),
    "double-tab.txt": (15, numbered(1, 2), ("1", "2", "3"), "--task regression"),
    "comments.arff": (12, ["length", "width"], ("flat", "round"), 'guess: "kind"'),
    "r-write-table.tsv": (25, IRIS, SPECIES, "a row index"),
    "pandas-index.csv": (30, IRIS, SPECIES, "a row index"),
    "numbered-header.csv": (12, ["1", "2"], (), "--header no"),
    "class-first.data": (15, numbered(2, 3, 4), ("1", "2", "3"), 'could also be "column 4"'),
    "pixels.csv": (18, numbered(*range(7, 14)), ("0", "1", "2"), "Left out 9 columns"),
    "id-no-header.data": (14, numbered(3, 4), ("P", "Q"), '"column 1": an identifier'),
    "voucher.csv": (20, ["Returned", "Age", "Price"], ("E", "N", "S"), '"Voucher": an identifier'),
    "gaps.csv": (20, ["pulse", "weight", "coat"], ("no", "yes"), "Filled 16 gaps"),
    "region-na.csv": (18, ["region", "spend"], ("no", "yes"), '"NA" is taken for a value'),
    "plus-minus.data": (40, numbered(1, 2, 3, 4), ("+", "-"), '"-" is taken for a value'),
    "two-four-more.csv": (60, ["grade", "doors", "persons"], ("acc", "unacc"), ""),
    "genotype.csv": (60, ["genotype", "age"], ("ill", "well"), "kept apart: AA/Aa/aa"),
    "seven-segment.csv": (10, list("abcdefg"), tuple("0123456789"), "Nothing is held out"),
    "one-hot-target.csv": (24, ["length", "width"], ("oak", "ash", "elm"), "one class in each"),
    "hidden-sheet.xlsx": (150, IRIS, SPECIES, ""),
    "far-formatted-cell.xlsx": (150, IRIS, SPECIES, ""),
}
# fmt: on


@pytest.mark.parametrize("name", READ_AS)
def test_it_is_read_right_says_its_guess_and_predicts_every_row_once_saved(name, tmp_path):
    (rows, inputs, classes, said), made = READ_AS[name], new(name)
    assert (len(made.x), list(columns(made)), made.classes) == (rows, inputs, classes)
    assert said in " ".join(made.notes)
    made.save(tmp_path / "p.json")
    found, _ = predicted(sandbox.load(tmp_path / "p.json"), TABLES / name)
    assert [row["prediction"] for row in found] == list(map(str, made.predict(made.x).tolist()))


@pytest.mark.parametrize(
    ("name", "column", "categories"),
    [
        ("first-second-third.csv", "pclass", ("1st", "2nd", "3rd")),
        ("two-four-more.csv", "doors", ("2", "3", "4", "5more")),
        ("two-four-more.csv", "persons", ("2", "4", "more")),
        ("genotype.csv", "genotype", ("AA", "Aa", "aa")),
        ("region-na.csv", "region", ("APAC", "EU", "NA")),
        ("gaps.csv", "coat", ("dull", "shiny", "missing")),
    ],
)
def test_categories(name, column, categories):
    assert columns(new(name))[column].categories == categories


def test_longer_words_merge_with_a_note_that_can_be_overruled(written):
    path = written("smokes,class\n" + "Yes,a\nyes,b\nNo,a\nno,b\nYes,a\n" * 4)
    assert len(columns(made := sandbox.new(path))["smokes"].categories) == 2
    assert "merged: Yes/yes, No/no" in made.notes[-1]
    apart = sandbox.new(path, columns={"smokes": {"kind": "codes"}})
    assert len(columns(apart)["smokes"].categories) == 4


def test_a_target_by_number_leaves_the_first_row_an_example_and_the_header_can_be_overruled():
    assert len(new("class-first.data", "1").x) == len(new("class-first.data", 1).x) == 15
    assert len(new("class-first.data", header=True).x) == 14
    assert len(new("numbered-header.csv", header=False).x) == 13


def test_nothing_is_held_out_of_a_truth_table_and_it_is_learnt():
    made = new("seven-segment.csv").train(500)
    assert (made.inspect().held_out_loss, made.inspect().accuracy) == (None, 1)


def test_a_half_adder_and_the_8_3_8_encoder_are_learnt(tmp_path):
    adder = new("half-adder.csv", ["sum", "carry"]).train(1000)
    assert (list(columns(adder)), adder.predict(adder.x).round().tolist()) == (
        ["a", "b"],
        [[0, 0], [1, 0], [1, 0], [0, 1]],
    )
    assert "prediction carry" in predicted(adder, TABLES / "half-adder.csv")[0][0]
    np.savetxt(path := tmp_path / "eye.txt", np.eye(8))
    encoder = sandbox.new(path, range(1, 9), [3]).train(2000)
    assert ([w.shape for w in encoder.weights], encoder.inspect().accuracy) == ([(8, 3), (3, 8)], 1)


def test_another_unit_is_refused_and_none_is_taken_for_the_same(written):
    made = new("kilograms.csv")
    with pytest.raises(InputError, match='"weight" is in g, but the network was trained on kg'):
        made.predict_table(TABLES / "grams.csv")
    rows, notes = predicted(made, written("weight\n5\n"))
    assert (float(rows[0]["prediction"]), "taken to be in kg" in notes) == (made.predict([5]), True)
    rows, notes = predicted(made, written("weight,n\n5 kg,1\n6 kg,2\n7 g,3\n"))
    assert (rows[2]["prediction"], '"7g", not a number in kg' in notes) == ("", True)


def test_per_cents_give_the_same_predictions_however_they_are_written(written):
    bare = written((TABLES / "per-cent.csv").read_text().replace("%", ""))
    for source in (TABLES / "per-cent.xlsx", TABLES / "per-cent.csv", bare):
        made = sandbox.new(source).train(300)
        for other in (TABLES / "per-cent.xlsx", TABLES / "per-cent.csv", bare):
            if {source, other} != {TABLES / "per-cent.xlsx", bare}:
                assert_allclose(answers(made, other), made.predict(made.x))


def test_a_late_comma_gets_the_question_and_the_answer_is_remembered(written):
    with pytest.raises(InputError, match='"1,250" in row 1502 could be a decimal'):
        new("late-comma.csv")
    for mark, value in ((",", 1.25), (".", 1250)):
        made = new("late-comma.csv", "y", classes=False, decimal=mark)
        assert made.x[1500, 0] == value
        assert answers(made, written("a;b\n1,250;3\n")) == [made.predict([value, 3])]


def test_predict_gives_the_users_cells_back_as_they_were():
    rows, _ = predicted(made := new("line.csv"), path := TABLES / "pass-through.csv")
    given = list(csv.DictReader(path.read_text().splitlines(), delimiter=";"))
    assert [float(row.pop("prediction")) for row in rows] == made.predict([0.5, 1.5]).tolist()
    assert rows == given


@pytest.mark.parametrize("scale", [True, False])
def test_a_line_can_be_read_in_the_tables_units(scale):
    made = new("line.csv", hidden=[], scale=scale).train(2000)
    assert "In the data's units: ŷ = 2.00·x + 1.00" in made.summary()


def test_a_table_without_a_header_is_matched_by_position_or_refused(written):
    made = new("id-no-header.data")
    for row in ("77,P,20.5,0.3", "77,20.5,0.3", "20.5,0.3"):
        (found,), _ = predicted(made, written(row))
        assert float(found["probability Q"]) == made.probabilities([20.5, 0.3])[0, 1]
    with pytest.raises(InputError, match="no header and 5 columns"):
        made.predict_table(written("1,2,3,4,5"))


def test_a_column_that_disagrees_is_named(written):
    with pytest.raises(InputError, match='column "coat" has "1", and none of the values'):
        new("gaps.csv").predict_table(written("pulse,weight,coat\n" + "70,5,1\n" * 3))
    with pytest.raises(InputError, match='"pulse" is "fast", not a number'):
        new("gaps.csv").predict_table(written("pulse,weight,coat\nfast,5,dull\n"))


def test_each_part_of_a_column_can_be_overruled():
    settings = {
        "pulse": {"fill": 60, "missing": ["83"]},
        "coat": {"categories": ["shiny", "dull"], "fill": "dull"},
    }
    assert new("gaps.csv", columns=settings).x[:3, [0, 2, 3]].tolist() == [
        [60, 1, 0],
        [60, 0, 1],
        [82, 0, 1],
    ]
    doors = new("two-four-more.csv", columns={"doors": {"kind": "number"}})
    assert columns(doors)["doors"].categories == ()
    with pytest.raises(InputError, match='unknown key "fil"; did you mean "fill"'):
        new("gaps.csv", columns={"pulse": {"fil": 1}})


def test_exports_fill_gaps_as_predict_does_and_onnx_brings_the_columns_back(tmp_path):
    made = new("gaps.csv").train(100)
    made.export(tmp_path / "m.py")
    made.export(tmp_path / "m.onnx")
    script = run_script((tmp_path / "m.py").read_text(encoding="utf-8"))
    rows = csv.DictReader((TABLES / "gaps.csv").read_text().splitlines())
    x = np.array([script.row(row) for row in rows])
    assert np.isnan(x).any()
    assert_allclose(script.predict(x), made.outputs(made.x))
    (outputs,) = onnx_session(tmp_path / "m.onnx").run(None, {"x": x.astype("f4")})
    assert_allclose(outputs, made.outputs(made.x), atol=1e-4)
    assert columns(sandbox.import_from(tmp_path / "m.onnx")) == columns(made)


def test_the_scripts_row_reads_cells_as_the_table_had_them(written, tmp_path):
    rows = [f"{n}.000,5 kg;{n * 7 % 11 - 1}%;{'Ab'[n % 2]}x;{n % 3};{n % 2}" for n in range(1, 13)]
    path = written("\n".join(["weight;rate;kind;deck;class", *rows]))
    made = sandbox.new(path, columns={"deck": {"kind": "words"}, "rate": {"missing": ["-1%"]}})
    made.export(tmp_path / "m.py")
    script = run_script((tmp_path / "m.py").read_text(encoding="utf-8"))
    cells = csv.DictReader(path.read_text().splitlines(), delimiter=";")
    x = [script.row(c | {"kind": c["kind"].upper(), "deck": float(c["deck"])}) for c in cells]
    assert_allclose(script.predict(x), made.outputs(made.x))


def test_a_row_index_in_a_table_without_a_header_is_not_an_input(written):
    made = new("pandas-index.csv").train(300)
    rows = (",".join(map(str, [at, *x])) for at, x in enumerate(made.x.tolist()))
    found, notes = predicted(made, written("\n".join(rows)))
    assert [row["prediction"] for row in found] == made.predict(made.x).tolist()
    assert "inputs are taken to be: 2, 3, 4, 5" in notes


def test_values_far_from_the_examples_are_named(written):
    notes = predicted(new("kilograms.csv"), written("weight\n5 kg\n5000 kg\n"))[1]
    assert "in 1 row, such as 5000kg" in notes


def test_every_summary_row_at_the_foot_is_left_out_but_not_a_student_called_max(written):
    rows = [f"{name},{at % 5},{40 + at * 3.5}" for at, name in enumerate([*"ABCDEFGHIJK", "Max"])]
    foot = ["Total,21,711", "Average,1.75,59", "Min,0,40"]
    made = sandbox.new(written("\n".join(["name,hours,mark", *rows, *foot])))
    assert (len(made.y), made.y.max()) == (12, 78.5)


def test_a_row_index_is_left_out_even_if_the_only_input_also_counts(written):
    rows = (f"{n},{58 + n},{115 + 3.5 * n}" for n in range(15))
    assert list(columns(sandbox.new(written("\n".join([",height,weight", *rows]))))) == ["height"]


def test_pandas_numbered_columns_before_its_true_and_false_dummies(written):
    rows = (f"{n / 7},{n * n / 3},{n % 3 == 0},{n % 3 == 1},{n % 3 == 2}" for n in range(1, 13))
    made = sandbox.new(written("\n".join(["0,1,oak,ash,elm", *rows])))
    assert (made.x.shape, made.classes, made.y[0]) == ((12, 2), ("oak", "ash", "elm"), "ash")
    rows = (f"{n / 7},{n * n / 3},{'ab'[n % 2]}" for n in range(1, 13))
    assert sandbox.new(written("\n".join(["0,1,y", *rows]))).classes == ("a", "b")


def test_a_target_with_another_word_in_every_row_is_refused(written):
    path = written("\n".join(["size,price", *(f"{n * 1.5},${300 + n}K" for n in range(12))]))
    with pytest.raises(InputError, match='"price" has another value in every row'):
        sandbox.new(path, "price")


def test_penguins_are_built_in_and_keep_their_credit(tmp_path):
    (made := sandbox.new("Penguins").train(500)).save(tmp_path / "p.json")
    assert (made.x.shape, made.classes) == ((344, 4), ("Adelie", "Chinstrap", "Gentoo"))
    assert made.inspect().held_out_accuracy > 0.95
    assert "Gorman" in json.loads((tmp_path / "p.json").read_bytes())["data"]["credit"]


def test_a_noisy_regression_gets_more_decay_than_a_clean_one(tmp_path):
    random = np.random.default_rng(0)
    x, decays = random.standard_normal((300, 8)), []
    for noise in (0, 1.5):
        y = x[:, 0] * x[:, 1] + noise * random.standard_normal(300)
        np.savetxt(tmp_path / "t.txt", np.column_stack([x, y]))
        decays.append(sandbox.new(tmp_path / "t.txt")._state.training.l2)
    assert decays[0] == 0.001 < decays[1] / 20


@given(
    st.lists(st.one_of(st.none(), st.integers(-(10**7), 10**7)), min_size=4, max_size=40),
    st.sampled_from([",", ";", "\t", " ", "|"]),
    st.sampled_from(".,"),
    st.integers(3, 40),
)
def test_numbers_come_back_whatever_the_separator_the_mark_and_the_size_of_a_piece(
    tmp_path_factory, thousandths, separator, mark, piece
):
    values = [0.5, 1.5, *(n if n is None else n / 1000 for n in thousandths)]
    with (path := tmp_path_factory.mktemp("t") / "t.csv").open("w", newline="") as file:
        cells = ("?" if value is None else str(value).replace(".", mark) for value in values)
        rows = [[cell, "ab"[at % 2]] for at, cell in enumerate(cells)]
        csv.writer(file, delimiter=separator).writerows([["x", "label"], *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "PIECE_CELLS", piece)
        made = sandbox.new(path, inputs=["x"], columns={"x": {"fill": -7}})
    assert made.x.ravel().tolist() == [-7 if value is None else value for value in values]
