import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import CASES, case, load, same, trained

ROOT = Path(__file__).parents[2]


def test_inspect_reports_every_number(command):
    status, out, _ = command("inspect", CASES / "worked-2-2-2.json", "--json")
    report = json.loads(out)
    assert (status, report["step"], report["accuracy"], report["held_out_loss"]) == (
        0,
        0,
        None,
        None,
    )
    assert report["outputs"] == [pytest.approx([0.75136507, 0.77292847])]
    hidden, output = report["layers"]
    assert hidden["activations"] == [pytest.approx([0.593269992, 0.596884378])]
    assert output["weight_gradients"][0][0] == pytest.approx(0.082167041)
    assert output["bias_gradients"][0] == pytest.approx(0.138498562)


def test_inspect_for_people(command):
    assert "layer 8 / layer 1 = 1592.1" in command("inspect", CASES / "deep-sigmoid.json")[1]
    assert "(1, 1) -> 1; target 0, wrong" in command("inspect", CASES / "xor-or-nand.json")[1]


def test_train_saves_what_it_reports(command, tmp_path):
    saved = tmp_path / "out.json"
    status, out, err = command(
        "train", CASES / "xor-learned.json", "--steps", 99, "--out", saved, "--json"
    )
    assert (status, err, round(json.loads(out)["loss"], 4)) == (0, "", 0.0902)
    assert same(load(saved), trained(case("xor-learned"), 99))


def test_divergence_exits_with_1_and_a_finite_report(command):
    status, out, err = command("train", CASES / "diverges.json", "--steps", 5000, "--json")
    assert (status, json.loads(out)["step"]) == (1, 511)
    assert json.loads(out)["loss"] > 1e300
    assert "diverged" in err


@pytest.mark.parametrize("arguments", [["inspect"], ["train", "--steps", 1], []])
def test_a_bad_file_exits_with_2_and_one_line(command, tmp_path, arguments):
    (file := tmp_path / "bad.json").write_text("{")
    status, out, err = command(*arguments, file)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert f"{file}: line 1, column 2" in err


def test_a_missing_folder_is_refused_before_training(command, tmp_path):
    out = tmp_path / "nowhere" / "out.json"
    status, _, err = command("train", CASES / "xor-learned.json", "--steps", 10**12, "--out", out)
    assert (status, "no such folder" in err) == (2, True)


def test_a_long_run_shows_progress_on_a_terminal(command, monkeypatch):
    counts = []
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)
    monkeypatch.setattr("tqdm.tqdm.update", lambda _bar, count: counts.append(count))
    command("train", CASES / "xor-learned.json", "--steps", 500)
    assert sum(counts) == 500


def test_commands_that_open_no_window_do_not_import_qt():
    arguments = ["main.py", "train", CASES / "xor-learned.json", "--steps", "1"]
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *arguments],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "numpy" in run.stderr
    assert "PySide6" not in run.stderr


def test_sweep(command):
    out = command(
        "sweep", CASES / "xor-two-units.json", "--seeds", "0-7", "--steps", 3000, "--json"
    )[1]
    runs = json.loads(out)["runs"]
    assert [(run["seed"], run["loss"] < 0.002) for run in runs] == [(n, n > 2) for n in range(8)]


def test_new_train_and_predict_by_name_with_safe_output(command, tmp_path):
    rows = [f"{n / 7:.2f},{'ab'[n % 2]},{'=cmd()' if n % 2 else 'plain'}" for n in range(40)]
    (table := tmp_path / "t.csv").write_text("\n".join(["size,kind,label", *rows]))
    made = tmp_path / "p.json"
    assert command("new", "--data", table, "--hidden", "4", "--out", made)[0] == 0
    command("train", made, "--steps", 300, "--out", made)
    (other := tmp_path / "o.csv").write_text(
        "note;KIND; Size\n@x;B;-1,5\n;a;2\nok;z;1\nok;a;?\nok;a;big\n"
    )
    status, out, err = command("predict", made, other)
    header, first, second, *filled, unreadable = csv.reader(out.splitlines())
    assert header == [
        "note",
        "KIND",
        "Size",
        "prediction",
        "probability =cmd()",
        "probability plain",
    ]
    assert (status, first[:4], second[3]) == (0, ["'@x", "B", "-1,5", "'=cmd()"], "plain")
    assert float(first[4]) > 0.9
    assert ([bool(row[3]) for row in filled], unreadable[3:]) == ([True, True], ["", "", ""])
    assert 'never saw counts as a gap: "z"' in err
    assert 'No prediction for 1 row of 5 (row 6: "Size" is "big", not a number)' in err

    assert command("predict", made, other, "--out", kept := tmp_path / "out.csv")[:2] == (0, "")
    assert kept.read_text("utf-8").startswith("\N{BYTE ORDER MARK}note;KIND;Size;prediction;")
    assert command("predict", made, table, "--out", kept)[0] == 2
    assert command("predict", made, table, "--out", table, "--force")[0] == 2
    assert command("predict", made, table, "--out", kept, "--force")[0] == 0


def test_new_takes_several_targets_and_settings_for_columns(command, tmp_path):
    tables, out = ROOT / "tests" / "data" / "tables", ["--out", tmp_path / "p.json", "--force"]
    printed = command("new", "--data", tables / "half-adder.csv", "--target", "3", "carry", *out)[1]
    assert "Targets: sum, carry" in printed
    settings = ["--column", "pulse", "fill=60"]
    settings += ["--column", "coat", "categories=shiny,dull", "fill=dull"]
    err = command("new", "--data", tables / "gaps.csv", *settings, "--no-scaling", *out)[2]
    assert ('7 in "pulse" with 60' in err, '4 in "coat" with "dull"' in err) == (True, True)
    assert load(tmp_path / "p.json").network.encoding.inputs is None


def test_predict_names_the_columns_that_it_lacks(command, tmp_path):
    (table := tmp_path / "t.csv").write_text("x2,other\n1,2\n")
    status, _, err = command("predict", CASES / "xor-relu.json", table)
    assert (status, "lacks: x1" in err) == (2, True)


def test_new_never_writes_over_its_table(command, tmp_path):
    (table := tmp_path / "t.csv").write_text("a,b\n1,0\n2,1\n")
    assert command("new", "--data", table, "--out", table)[0] == 2
    assert table.read_text() == "a,b\n1,0\n2,1\n"


def test_wildcards_are_expanded_where_the_shell_has_not(command, tmp_path):
    (folder := tmp_path / "week [1]").mkdir()
    for name in ("a.json", "b.json", "c.txt"):
        (folder / name).write_bytes((CASES / "xor-or-nand.json").read_bytes())
    assert command("check", folder / "*.json")[1].count("not met") == 2
    assert "*.zap: no file matches" in command("check", folder / "*.zap")[2]
    assert command("inspect", folder / "a.js?n")[:2] == command("inspect", folder / "a.json")[:2]
    assert "2 files match" in command("inspect", folder / "*.json")[2]


def test_without_a_screen_the_window_is_refused_in_one_line(command, monkeypatch):
    monkeypatch.setattr("ui.cli.commands.sys.platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    status, _, err = command("open")
    assert (status, err.count("\n"), "no screen" in err) == (2, 1, True)


def test_a_file_of_predictions_has_the_decimal_commas_of_its_table(command, tmp_path):
    rows = [f"{n},5;{'süß' if n < 20 else '1.Wahl'}" for n in range(40)]
    (table := tmp_path / "t.csv").write_text("\n".join(["Größe;Art", *rows]), "cp1252")
    command("new", "--data", table, "--out", made := tmp_path / "p.json")
    command("train", made, "--steps", 300, "--out", made)
    command("predict", made, table, "--out", out := tmp_path / "out.csv")
    _, *printed = csv.reader(command("predict", made, table)[1].splitlines())
    header, *written = csv.reader(out.read_text("utf-8-sig").splitlines(), delimiter=";")
    assert (header[0], written[-1][:3]) == ("Größe", ["39,5", "1.Wahl", "1.Wahl"])
    assert written == [[*row[:3], *(n.replace(".", ",") for n in row[3:])] for row in printed]
