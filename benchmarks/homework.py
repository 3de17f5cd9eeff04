"""Marking a class, by command, beside only parsing the same files with Python's json."""

import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import sandbox
from benchmarks.timing import header, line, race
from sandbox.exercises.draft import Draft, DraftPage
from sandbox.exercises.pages import Page, Question
from sandbox.formats import project
from sandbox.formats.project.pages import signing, turning
from sandbox.homework.handouts import handout
from sandbox.work import finish
from sandbox.workspace.document import Document

ASKED = (Question("Your loss?", "figure", figure="loss", tolerance=0.01, marked=True),)
DIFFERENT_STUDENTS = 30


def hand_in(copy, name):
    work = finish(signing(handout(copy), name))
    for page in range(len(copy.draft.pages)):
        work = sandbox.Project(finish(turning(work, page))).train(300)._evaluated.answered(0, "0.1")
    return project.encode(work)


def main():
    header("three personal pages on", "hand-ins", "MB", "seconds", "times json.loads")
    for names, count in [
        (("xor", "moons", "spirals"), 300),
        (("xor", "moons", "spirals"), 3000),
        (("moons", "penguins", "digits"), 30),
    ]:
        page = Page(goal={"accuracy_at_least": 0.9}, questions=ASKED, hide=("data",))
        pages = tuple(DraftPage(page, sandbox.new(name)._state) for name in names)
        copy = replace(Document.of(pages[0].set_up), draft=Draft(pages, personal=True))
        files = [hand_in(copy, f"Student {at}") for at in range(DIFFERENT_STUDENTS)]
        with tempfile.TemporaryDirectory() as folder:
            time_class(Path(folder), copy, [files[at % len(files)] for at in range(count)], names)


def time_class(folder, copy, files, names):
    project.save(copy, folder / "copy.json")
    for at, content in enumerate(files):
        (own := folder / "class" / f"Student {at}_{at}_assignsubmission_file_").mkdir(parents=True)
        (own / "work.json").write_bytes(content)
    archive = shutil.make_archive(folder / "class", "zip", folder / "class")
    command = [sys.executable, "-m", "ui", "check", archive, "--against", folder / "copy.json"]
    command += ["--out", folder / "marks.csv"]
    contenders = {
        "ours": lambda: subprocess.run(command, capture_output=True, check=False),
        "json": lambda: sum(len(json.loads(content)) for content in files),
    }
    seconds, _ = race(contenders, repeats=1)
    assert (folder / "marks.csv").read_bytes().count(b"\n") == len(files) + 1
    figures = f"{seconds['ours']:.1f}", f"{seconds['ours'] / seconds['json']:.1f}x"
    line(", ".join(names), len(files), f"{sum(map(len, files)) / 1e6:.0f}", *figures)
