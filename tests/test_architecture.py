"""What docs/architecture.md says, tried."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import copy_folder

ROOT = Path(__file__).parent.parent
MANUAL = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def test_it_quotes_the_passes_as_they_are():
    (quoted,) = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    assert (ROOT / "sandbox/engine/passes.py").read_text(encoding="utf-8").endswith(quoted)


def test_it_names_every_folder_and_only_paths_that_exist():
    named = set(re.findall(r"`((?:sandbox|ui|tests|resources)/[\w/.]+)`", MANUAL))
    folders = {f"{p.parts[-3]}/{p.parts[-2]}" for p in ROOT.glob("[su]*/*/__init__.py")}
    assert (folders - named, [path for path in named if not (ROOT / path).exists()]) == (set(), [])


@pytest.fixture
def changed(tmp_path):
    """Runs a script on a copy of the source in which one file has been added to."""

    def run(file, addition, script, after=""):
        for folder in ("sandbox", "ui", "resources"):
            copy_folder(ROOT / folder, tmp_path / folder)
        path = tmp_path / file
        text = path.read_text(encoding="utf-8") if path.exists() else ""
        assert after in text
        path.write_text(text.replace(after, after + addition, 1), encoding="utf-8")
        ended = subprocess.run(
            [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=90
        )
        assert (ended.returncode, "Traceback" in ended.stderr) == (0, False), ended.stderr

    return run


WINDOW = """
import numpy as np, sandbox
from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QApplication
from sandbox.formats import project
from pathlib import Path
from ui import app, theme
from ui.window.window import Window

def window_on(file):
    QStandardPaths.setTestModeEnabled(True)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, ".")
    app.prepare(QApplication.instance() or QApplication([]))
    theme.choose(theme.LIGHT)
    (window := Window(project.load(Path(file)))).show()
    return window

def settle(window):
    while not window.is_idle:
        QApplication.processEvents()
    window.controller.close()
"""


def test_an_activation_is_one_line(changed):
    line = """
    "softsign": Activation(
        "softsign", lambda z: z / (1 + np.abs(z)), lambda z, a: (1 - np.abs(a)) ** 2, low=-1, high=1
    ),"""
    script = """
sandbox.new("moons").with_training(shuffle=False).save("p.json")
Path("p.json").write_text(Path("p.json").read_text().replace("tanh", "softsign"))
made = sandbox.load("p.json")
made.train(300).save("p.json")
done = sandbox.load("p.json")
assert done.inspect().loss < 0.7 * made.inspect().loss
assert "softsign(" in done.trace()
made.export("script.py")
import script
script.train(300)
assert np.allclose(script.predict(made.x), done.outputs(made.x))
done.export("m.onnx")
settle(window := window_on("p.json"))
assert window.toolbar.controls["activation"].currentText() == "softsign"
"""
    changed("sandbox/engine/activations.py", line, WINDOW + script, after="\nACTIVATIONS = {")


def test_a_panel_is_one_file(changed):
    panel = """
from sandbox.workspace.scheduling.jobs import Request
from ui.panels.panel import Panel

def count(snapshot):
    return len(snapshot.data)

class Rows(Panel):
    key, label = "rows", "Rows"

    def request(self, state, view):
        return Request(count)

    def present(self, picture, state):
        self.count = picture
"""
    script = """
(made := sandbox.new("moons")).save("p.json")
window = window_on("p.json")
made.export("rows.svg", panel="rows")
window.board.card_of("rows").tabs.picked.emit("rows")
settle(window)
assert window.board.panels["rows"].count == len(made.x)
"""
    changed("ui/panels/rows.py", panel, WINDOW + script)


def test_a_finding_is_one_entry(changed):
    entry = 'Cause("tiny", lambda _: Clue("Too small.", of_data.FAULT), remedies.more_neurons),'
    script = """
sandbox.new("moons").train(5).save("p.json")
settle(window := window_on("p.json"))
assert window.status.message.text() == "Too small."
"""
    changed("sandbox/analysis/diagnosis/causes.py", entry, WINDOW + script, after="\nCAUSES = [")


def test_a_goal_is_one_entry(changed):
    entry = '"rows": Measure("rows", COUNT, lambda s, _: len(s.data)),'
    script = """
import json, sandbox
sandbox.new("xor").save("p.json")
content = json.load(open("p.json")) | {"exercise": {"goal": {"rows_at_least": 4}}}
json.dump(content, open("p.json", "w"))
assert list(sandbox.load("p.json").check().values()) == [True]
"""
    changed("sandbox/exercises/measures.py", entry, script, after="\nMEASURES = {")
