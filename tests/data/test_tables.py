import csv
import io

import numpy as np
import openpyxl
import pytest

import sandbox
from sandbox import InputError, limits

HEADER = ["id", "Größe", "weight", "colour", "batch", "species"]
ROWS = [
    [
        n + 1,
        round(n * 0.37 - 2, 2),
        900 + 171.5 * (n * 7 % 12),
        ["red", "dark grün"][n % 2],
        7,
        ["cat", "dog", "café"][n % 3],
    ]
    for n in range(12)
]


def text(rows=ROWS, header=HEADER, delimiter=",", number=str, **options):
    written = [[number(c) if isinstance(c, float) else c for c in row] for row in rows]
    csv.writer(out := io.StringIO(), delimiter=delimiter, **options).writerows(
        [header] * bool(header) + written
    )
    return out.getvalue()


def continental(value):
    return f"{value:,}".translate(str.maketrans(".,", ",."))


@pytest.fixture
def open_table(tmp_path):
    def open_(content, target=None, name="t.csv", **options):
        (path := tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return sandbox.new(path, target, **options)

    return open_


def test_a_clean_table(open_table):
    made = open_table(text())
    assert made.x.tolist() == [[r[1], r[2], r[3] != "red", r[3] == "red"] for r in ROWS]
    assert (made.y.tolist(), made.classes) == ([r[5] for r in ROWS], ("café", "cat", "dog"))
    assert made.notes == (
        'Left out column "id": an identifier. To overrule: --inputs COLUMN …',
        'Left out column "batch": constant. To overrule: --inputs COLUMN …',
    )


AS_PEOPLE_SAVE_IT = {
    "runs of spaces": text(delimiter=" ").replace(" ", "   ").replace("dark   ", "dark "),
    "a comment as the header": "# made today\n# " + text(),
    "pandas' index": text([[n * 3, *row] for n, row in enumerate(ROWS)], ["", *HEADER]),
    "R's row names": text([[f"r{n}", *row] for n, row in enumerate(ROWS)], delimiter=" "),
    "ARFF": "% pets\n@RELATION pets\n"
    + "".join(f"@ATTRIBUTE '{name}' string\n" for name in HEADER)
    + "@DATA\n% first\n"
    + text(header=None, quotechar="'", quoting=csv.QUOTE_NONNUMERIC),
    "a row of group names": "pet,size,size,looks,looks,kind\n" + text(),
    "tabs": text(delimiter="\t"),
    "semicolons and decimal commas": text(delimiter=";", number=continental),
    "quoted thousands": text(number="{:,}".format, quoting=csv.QUOTE_ALL),
    "units": text(number="{} kg".format),
    "byte-order mark": text().encode("utf-8-sig"),
    "utf-16": text(delimiter="\t").encode("utf-16"),
    "windows": text().encode("cp1252"),
    "old mac": text(lineterminator="\r"),
    "title": "Pets, as weighed in May\n\n" + text(),
    "padded title": "Pets;;;;;\n;;;;;\n" + text(delimiter=";"),
    "separator hint": "sep=;\n" + text(delimiter=";"),
    "no header": text(header=None),
    "empty rows": text().replace("\r\n", "\r\n,,,,,\r\n\r\n"),
    "trailing separators": text().replace("\r\n", ",,\r\n"),
    "spaces": text().replace(",", " , "),
    "letter case": text().replace("dog", " DOG", 1).replace("red", "Red.", 1),
    "totals": text() + "Total,1,2,red,84,cat\n",
}


@pytest.mark.parametrize("name", AS_PEOPLE_SAVE_IT)
def test_a_table_as_people_save_it_reads_like_the_clean_one(open_table, name):
    made, clean = open_table(AS_PEOPLE_SAVE_IT[name]), open_table(text())
    assert (made.x.tolist(), made.y.tolist()) == (clean.x.tolist(), clean.y.tolist())
    assert ("Größe" in made.describe()) == (name != "no header")


def test_an_encoding_that_is_not_unicode_is_named_as_a_guess(open_table):
    made = open_table("город,цена,class\nМосква,1,a\nКазань,2,b\n".encode("cp1251"))
    assert "город" in made.describe()
    assert "taken to be Windows-1251" in made.notes[0]


def test_a_workbook_with_notes_a_title_and_numbers_as_text(open_table):
    book = openpyxl.Workbook()
    book.active.append(["See the next sheet"])
    sheet = book.create_sheet("Pets")
    for row in [["Pets"], [], HEADER, [1, "-2,0", *ROWS[0][2:]], *ROWS[1:]]:
        sheet.append(row)
    book.save(content := io.BytesIO())
    made = open_table(content.getvalue(), " SPECIES ", "t.xlsx")
    assert made.x.tolist() == open_table(text()).x.tolist()


def test_a_byte_order_mark_and_one_row_of_decimal_commas(open_table):
    made = open_table("x1;x2;y\n0,5;-1,25;1\n".encode("utf-8-sig"), "y")
    assert (made.x.tolist(), made.y.tolist()) == ([[0.5, -1.25]], [1])
    assert "2 inputs: x1, x2." in made.describe()


def test_numbers_that_read_two_ways_are_asked_about(open_table):
    content = "price;y\n1.234;0\n950;1\n12.500;1\n"
    with pytest.raises(InputError, match=r'"price": "1\.234" in row 2 could be a decimal'):
        open_table(content)
    assert open_table(content, decimal=",").x.ravel().tolist() == [1234, 950, 12500]
    assert open_table(content.replace(";", ",")).x.ravel().tolist() == [1.234, 950, 12.5]


def test_only_rows_without_a_target_are_left_out_and_gaps_are_filled_from_training_rows(open_table):
    rows = [list(row) for row in ROWS]
    rows[0][1], rows[3][2], rows[5][5] = "n/a", "heavy", ""
    rows[7].append("extra")
    made = open_table("Title\n" + text(rows))
    assert len(made.x) == 10
    training = set(made._state.data.training_rows.tolist())
    assert made.x[0, 0] == np.median(made.x[sorted(training - {0}), 0])
    assert made.x[3, 1] == np.median(made.x[sorted(training - {3}), 1])
    said = "\n".join(made.notes)
    assert '2 rows of 12 (row 8: "species" is missing; row 10: it has 7 cells, not 6)' in said
    assert 'In "weight", what is no number counts as a gap (row 6: "heavy")' in said
    assert 'Filled 2 gaps: 1 in "Größe" with' in said


def test_a_numeric_target_is_proposed_and_can_be_switched(open_table):
    content = text([[n * 0.1 % 0.7, n % 3 + 3] for n in range(12)], ["x", "grade"])
    assert open_table(content).classes == ("3", "4", "5")
    assert open_table(content, classes=False).classes == ()
    assert open_table(text(), "weight").classes == ()


@pytest.mark.parametrize(
    ("content", "target", "message"),
    [
        ("", None, "the table is empty"),
        ("a,b\n", None, "no rows under its header"),
        ("a\n1\n2\n", None, "found one column"),
        (text(), "specis", 'did you mean "species"?'),
        ('a,b\n1,"x\n2,y\n', None, "line 2: a quotation mark"),
        ("a,b\n1,x\n2,x\n", "b", "1 different value"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), None, "not text"),
        ("1,2\n" * (limits.ROWS + 9), None, "past the limit"),
    ],
    ids=range(8),
)
def test_a_refusal_names_the_file_and_the_cause(open_table, content, target, message):
    with pytest.raises(InputError) as refusal:
        open_table(content, target)
    assert "t.csv: " in str(refusal.value)
    assert message in str(refusal.value)


def test_a_sheet_with_one_far_cell_is_refused_before_it_is_unpacked(open_table):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "a", 1
    book.save(content := io.BytesIO())
    with pytest.raises(InputError, match="cells is past the limit"):
        open_table(content.getvalue(), name="t.xlsx")


@pytest.mark.parametrize(("columns", "classes"), [(4, 3), (13, 2), (30, 5), (64, 10)])
def test_defaults_just_work_on_columns_of_very_different_ranges(open_table, columns, classes):
    random = np.random.default_rng(columns)
    labels = np.arange(600) % classes
    centres = random.standard_normal((classes, columns)) * 6 / columns**0.5
    x = (centres[labels] + random.standard_normal((600, columns)) + 9) * 10.0 ** random.integers(
        -3, 6, columns
    )
    rows = [[*row, f"kind {label}"] for row, label in zip(x.tolist(), labels, strict=True)]
    made = open_table(text(rows, [*(f"c{n}" for n in range(columns)), "kind"]), "kind", hidden=[32])
    assert made.train(2000).inspect().held_out_accuracy > 0.9
