"""What the command does to files that are already there, and how it ends when it cannot go on."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import sandbox
from sandbox.editing.settings import set_training
from tests.helpers import CASES, built_in, case, load, same, save, trained

ROOT = Path(__file__).parents[2]
XOR = CASES / "xor-learned.json"
LINK = "https://playground.tensorflow.org/#dataset=xor"
WRITERS = {
    "export csv": ["export", XOR, "--steps", 300, "{}.csv"],
    "export py": ["export", XOR, "{}.py"],
    "export onnx": ["export", XOR, "{}.onnx"],
    "train": ["train", XOR, "--steps", 5, "--out", "{}.csv"],
    "train to a picture's name": ["train", XOR, "--steps", 5, "--out", "{}.png"],
    "new": ["new", "--data", "moons", "--out", "{}.json"],
    "import": ["import", LINK, "--out", "{}.json"],
}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and signals")


@pytest.mark.parametrize("writer", WRITERS)
def test_other_content_is_replaced_only_by_force(command, tmp_path, writer):
    *arguments, name = WRITERS[writer]
    (out := tmp_path / name.format("mine")).write_text("a,b\n1,2\n")
    status, _, err = command(*arguments, out)
    assert (status, "--force" in err, out.read_text()) == (2, True, "a,b\n1,2\n")
    assert command(*arguments, out, "--force")[0] == 0
    written = out.read_bytes()
    assert command(*arguments, out)[0] == 0
    assert (out.read_bytes(), list(tmp_path.iterdir())) == (written, [out])


def test_a_picture_is_replaced_without_force(command, application, tmp_path):
    (out := tmp_path / "p.svg").write_text("old")
    assert command("export", XOR, out, "--panel", "decision")[0] == 0
    assert "<svg" in out.read_text(encoding="utf-8")


def test_a_run_that_could_not_be_saved_is_refused_before_the_wait(command, tmp_path):
    save(trained(case("xor-learned"), 5), out := tmp_path / "earlier.json")
    assert command("train", XOR, "--steps", 10**12, "--out", out)[0] == 2


def test_the_model_being_read_is_never_replaced(command, tmp_path):
    sandbox.load(XOR).export(model := tmp_path / "M.ONNX")
    before = model.read_bytes()
    assert command("import", model, "--out", model)[0] == 2
    assert command("import", model, "--out", model, "--force")[0] == 2
    assert model.read_bytes() == before


@pytest.mark.parametrize(
    ("start", "rate", "steps"),
    [
        pytest.param(("curve", [8], "relu"), 50.0, 500, id="overflows"),
        pytest.param(("curve", [8], "relu"), 50.0, 3, id="blows up but is still finite"),
        pytest.param(("moons", [8], "relu"), 300.0, 200, id="forgets"),
    ],
)
def test_a_ruined_run_does_not_replace_good_weights(command, tmp_path, start, rate, steps):
    good = set_training(trained(built_in(*start), 2000), learning_rate=rate)
    save(good, file := tmp_path / "f.json")
    before = file.read_bytes()
    status, _, err = command("train", file, "--steps", steps, "--out", file)
    assert (status, "was not saved" in err, file.read_bytes()) == (1, True, before)
    command("train", file, "--steps", steps, "--out", tmp_path / "ruined.json")
    assert load(tmp_path / "ruined.json").step > 2000


def test_a_file_that_changes_while_it_is_trained_is_kept(command, tmp_path, monkeypatch):
    save(case("xor-learned"), file := tmp_path / "f.json")
    train = sandbox.Project.train

    def with_another_program_saving(*arguments):
        save(case("xor-relu"), file)
        return train(*arguments)

    monkeypatch.setattr(sandbox.Project, "train", with_another_program_saving)
    assert command("train", file, "--steps", 5, "--out", file)[0] == 2
    assert same(load(file), case("xor-relu"))


def test_an_unsaved_run_and_an_untrained_network_are_pointed_out(command, tmp_path):
    (table := tmp_path / "t.csv").write_text("x1,x2\n0,1\n")
    command("new", "--data", "moons", "--out", file := tmp_path / "f.json")
    assert "not saved" in command("train", file, "--steps", 50)[2]
    assert "untrained" in command("predict", file, table)[2]
    command("train", file, "--steps", 50, "--out", file)
    assert command("predict", file, table)[2] == ""
    assert command("predict", CASES / "xor-or-and.json", table)[2] == ""


def test_a_row_that_overflows_gets_no_prediction(command, tmp_path):
    (table := tmp_path / "t.csv").write_text("x1,x2\n1e308,-1e308\n0,1\n")
    status, out, err = command("predict", CASES / "xor-or-and.json", table)
    _, first, second = (line.split(",") for line in out.splitlines())
    assert (status, first[2:], second[2]) == (0, ["", "", ""], "1")
    assert "row 2: its numbers overflow" in err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["new", "--data", "moons", "--target", "zz"], "--target"),
        (["new", "--data", "moons", "--inputs", "x1"], "--inputs"),
        (["new", "--data", "moons", "--task", "regression"], "--task"),
        (["new", "--data", "moons", "--decimal", ","], "--decimal"),
        (["new", "--data", "moons", "--sheet", "a"], "--sheet"),
        (["new", "--data", "moons", "--held-out", "1.0"], "held-out share"),
        (["new", "--data", "xor", "--held-out", "0.5"], "--held-out"),
        (["new", "--data", "t.csv", "--sheet", "a"], "only a workbook"),
        (["import", LINK, "--task", "classes"], "--task"),
        (["export", XOR, "a.csv", "--panel", "loss"], "--panel"),
        (["export", XOR, "a.onnx", "--framework", "torch"], "--framework"),
        (["export", XOR, "a.png", "--framework", "torch"], "--framework"),
        (["export", XOR, "a.py", "--morph"], "--morph"),
        (["export", XOR, "a.gif", "--morph", "--panel", "loss"], "--morph"),
        (["trace", "small-batches.json", "--batch", "--row", 4], "not in the next batch"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(
    command, tmp_path, monkeypatch, arguments, named
):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("a,b\n1,0\n2,1\n")
    sandbox.load(XOR).with_training(batch_size=2, shuffle=False).save("small-batches.json")
    out = ["--out", "a.json"] if arguments[0] in ("new", "import") else []
    status, _, err = command(*arguments, *out)
    assert (status, named in err, list(tmp_path.glob("a.*"))) == (2, True, [])


def started(*arguments, before="", **streams):
    program = f"{before}\nimport ui.__main__ as command; command.run()"
    call = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.Popen(call, cwd=ROOT, stderr=subprocess.PIPE, text=True, **streams)


def ending(process):
    with process:
        said = process.stderr.read().splitlines()
    return process.returncode, [line.removeprefix("mlp-sandbox: ") for line in said]


def capped(gigabytes):
    return f"import resource as r; r.setrlimit(r.RLIMIT_AS, ({int(gigabytes * 2**30)},) * 2)"


@on_linux
@pytest.mark.parametrize(
    "arguments", [["inspect", XOR], ["inspect", XOR, "--json"], ["trace", XOR]]
)
def test_a_full_disk_is_one_line(arguments):
    with Path("/dev/full").open("w") as full:
        process = started(*arguments, stdout=full)
    assert ending(process) == (2, ["the output: No space left on device"])


@on_linux
def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path):
    save(built_in(), file := tmp_path / "f.json")
    before = file.read_bytes()
    small = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (1000, 1000))"
    status, said = ending(started("train", file, "--steps", 1, "--out", file, before=small))
    assert (status, len(said), file.read_bytes(), list(tmp_path.iterdir())) == (
        2,
        1,
        before,
        [file],
    )


@on_linux
def test_a_closed_pipe_is_one_line():
    reader, writer = os.pipe()
    os.close(reader)
    process = started("inspect", XOR, stdout=writer)
    os.close(writer)
    assert ending(process) == (141, ["stopped, because the output was closed by its reader"])


@on_linux
@pytest.mark.parametrize(
    ("announcer", "arguments"),
    [
        ("sandbox.Project.train", ["train", XOR, "--steps", 10**12, "--out", "{}/a.json"]),
        ("ui.panels.decision.DecisionPanel.present", ["export", XOR, "{}/a.gif"]),
    ],
)
def test_ctrl_c_is_one_line_and_writes_nothing(tmp_path, announcer, arguments):
    module, _, _ = announcer.rsplit(".", 2)
    before = f"import {module}; usual = {announcer}\n"
    before += f"{announcer} = lambda *given: (print(flush=True), usual(*given))[1]"
    arguments = [str(argument).format(tmp_path) for argument in arguments]
    process = started(*arguments, before=before, stdout=subprocess.PIPE)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    status, said = ending(process)
    assert (status, len(said), said[0][:11], list(tmp_path.iterdir())) == (
        130,
        1,
        "interrupted",
        [],
    )


def network_file(path, widths, recipe):
    layers = [{"units": width, "activation": "relu"} for width in widths]
    network = {"layers": [*layers, {"units": 1, "activation": "sigmoid"}]}
    content = {
        "format": "mlp-sandbox",
        "version": 1,
        "network": network,
        "data": {"recipe": recipe},
    }
    path.write_text(json.dumps(content))
    return path


@on_linux
def test_lack_of_memory_is_one_line(tmp_path):
    file = network_file(tmp_path / "f.json", [4], {"name": "moons", "size": 2_000_000})
    # The cap leaves 30 MB over what the program needs to start.
    before = "import ui.cli.parser, resource as r\n"
    before += "used = int(open('/proc/self/statm').read().split()[0]) * r.getpagesize()\n"
    before += "r.setrlimit(r.RLIMIT_AS, (used + 30_000_000,) * 2)"
    process = started("inspect", file, before=before)
    assert ending(process) == (2, ["there is not enough memory for this"])


@on_linux
def test_the_full_report_of_a_large_project_needs_little_memory(tmp_path):
    file = network_file(tmp_path / "f.json", [256], {"name": "moons", "size": 100_000})
    process = started("inspect", file, "--json", before=capped(0.75), stdout=subprocess.PIPE)
    brackets = sum(piece.count("[") for piece in iter(lambda: process.stdout.read(2**20), ""))
    assert ending(process) == (0, [])
    assert brackets > 3 * 100_000


@on_linux
def test_a_sweep_keeps_no_weights(tmp_path):
    file = network_file(tmp_path / "f.json", [512, 512], {"name": "xor"})
    arguments = ["sweep", file, "--seeds", "0-399", "--steps", 0]
    assert ending(started(*arguments, before=capped(0.75), stdout=subprocess.DEVNULL)) == (0, [])
