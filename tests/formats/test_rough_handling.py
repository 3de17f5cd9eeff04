"""Damaged files, files past the limits, and saving that is cut short."""

import contextlib
import copy
import io
import json
import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import jsonschema
import numpy as np
import openpyxl
import pytest

import sandbox
from resources import FOLDER, example_files, lesson_files
from sandbox import InputError, limits
from sandbox.exercises.pages import Exercise
from sandbox.formats import project
from sandbox.formats.onnx.writing import to_onnx
from sandbox.workspace.document import Document
from tests.data.test_tables import HEADER, ROWS, text
from tests.formats.test_playground import SITE, SPIRAL
from tests.helpers import (
    CASES,
    built_in,
    decode,
    dressed_state,
    encode,
    load,
    same,
    save,
    trained,
    with_parameters,
)

ROOT = Path(__file__).parents[2]
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    2,
    1e308,
    -1e-320,
    10**30,
    float("nan"),
    "",
    "x",
    "\ud800",
    [],
    [[]],
    [[1]],
    [0, 1],
    {},
    {"a": 1},
]
ODD_BYTES = [
    b"",
    b'"',
    b",",
    b";",
    b"\n",
    b"\0",
    b"\xff",
    b"-",
    b"9" * 30,
    b"1e999",
    b"[",
    b"=",
    b"&",
    b"%",
    b"\xe2\x80\xa8",
]


def damaged(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(content) + 1)
        content[at : at + chance.choice([0, 1, 1, 8])] = chance.choice(
            [*ODD_BYTES, chance.randbytes(1)]
        )
    return bytes(content)


def with_odd_value(parsed, chance):
    parsed = holder = copy.deepcopy(parsed)
    while True:
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key]) or chance.random() < 0.25:
            break
        holder = holder[key]
    holder[key] = chance.choice(ODD_VALUES)
    if chance.random() < 0.2:
        del holder[key]
    return parsed


def opens_or_is_refused(open_):
    """Whatever opens must also be fit to use, and to save."""
    with contextlib.suppress(InputError):
        opened = open_()
        opened.summary()
        try:
            assert same(decode(encode(opened._state)), opened._state)
        except InputError as error:
            raise AssertionError(f"it opened, but not once saved: {error}") from None
        if len(opened.x):
            opened.train(2)
        return True
    return False


def workbook():
    book = openpyxl.Workbook()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("kind", ["json", "json values", "csv", "xlsx", "onnx", "link"])
def test_a_damaged_input_opens_or_is_refused_clearly(tmp_path, kind):
    chance, path, outcomes = random.Random(kind), tmp_path / f"f.{kind.split()[0]}", set()
    projects = [encode(trained(dressed_state(seed), 2)) for seed in range(6)]
    projects += [path.read_bytes() for path in (*example_files()[:4], lesson_files()[2])]
    samples, read = {
        "json": (projects, sandbox.load),
        "csv": ([text().encode(), text(delimiter=";", header=None).encode("utf-16")], sandbox.new),
        "xlsx": ([workbook()], sandbox.new),
        "onnx": ([to_onnx(dressed_state(seed))[0] for seed in range(6)], sandbox.import_from),
        "link": (
            [(SITE + SPIRAL).encode()],
            lambda p: sandbox.import_from(p.read_text("utf-8", "replace")),
        ),
    }[kind.split()[0]]
    for _ in range(ROUNDS):
        sample = chance.choice(samples)
        is_by_value = kind == "json values"
        path.write_bytes(
            json.dumps(with_odd_value(json.loads(sample), chance)).encode()
            if is_by_value
            else damaged(sample, chance)
        )
        outcomes.add(opens_or_is_refused(lambda: read(path)))
    assert outcomes == {True, False}


def past_limit(layers='{"units": 1, "activation": "linear"}', more=""):
    network = f'{{"inputs": 4000, "layers": [{layers}]}}'
    return f'{{"format": "mlp-sandbox", "version": 1, "network": {network}{more}}}'


PAST_LIMITS = {
    "units": lambda: past_limit('{"units": 1000000000000, "activation": "relu"}'),
    "parameters": lambda: past_limit('{"units": 4000, "activation": "relu"}'),
    "layers": lambda: past_limit(",".join(['{"units": 1, "activation": "relu"}'] * 5000)),
    "rows": lambda: past_limit(
        more=', "data": {"x": [' + "[0]," * (limits.ROWS + 1) + '[0]], "y": [0]}'
    ),
    "points": lambda: past_limit(
        more=', "data": {"recipe": {"name": "moons", "size": 10000000000}}'
    ),
    "classes": lambda: past_limit('{"units": 201, "activation": "softmax"}'),
    "nested": lambda: "[" * 1_000_000,
    "bytes": None,
}


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
@pytest.mark.parametrize("what", PAST_LIMITS)
def test_input_past_a_limit_is_refused_within_two_gigabytes(tmp_path, what):
    with (path := tmp_path / "f.json").open("w") as file:
        file.write(PAST_LIMITS[what]()) if PAST_LIMITS[what] else file.truncate(
            limits.FILE_BYTES + 1
        )
    capped = "import resource as r; r.setrlimit(r.RLIMIT_AS, (2 << 30,) * 2)\n"
    capped += "import ui.__main__ as command; command.run()"
    ended = subprocess.run(
        [sys.executable, "-c", capped, "inspect", path], cwd=ROOT, capture_output=True, text=True
    )
    assert (
        ended.returncode,
        what in ended.stderr.replace(str(path), ""),
        ended.stderr.count("\n"),
    ) == (2, True, 1)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda state: Document.of(replace(state, step=limits.STEPS + 1)),
        lambda state: Document.of(with_parameters(state, state.network.parameters * np.inf)),
        lambda state: Document.of(state, exercise=Exercise(text="a" * 30_000)),
        lambda state: Document.of(state, title="[" * (project.MOST_LISTS + 1)),
    ],
)
def test_what_would_not_open_is_not_saved(tmp_path, spoil):
    save(state := trained(built_in(), 1), path := tmp_path / "f.json")
    with pytest.raises(InputError):
        project.save(spoil(state), path)
    assert same(load(path), state)


def test_a_large_file_takes_the_fast_way_in_and_keeps_its_messages():
    state = built_in(recipe={"size": 20_000})
    content = encode(state)
    assert len(content) > project.LARGE_BYTES
    assert decode(content).data.x.tobytes() == state.data.x.tobytes()
    parsed = json.loads(content)
    parsed["data"]["x"][17_000] = [1]
    with pytest.raises(InputError, match=r"data\.x\[17000\]: expected a list of 2"):
        decode(json.dumps(parsed))


KILLER = """
import os, random, sys, time
from pathlib import Path
from tests.helpers import built_in, encode, save
states = [built_in(recipe={"size": 3000, "seed": seed}) for seed in (0, 1)]
whole, path, seen = list(map(encode, states)), Path(sys.argv[1]), set()
for attempt in range(200):
    reader, writer = os.pipe()
    if not (child := os.fork()):
        while True:
            for state in states:
                save(state, path)
                os.write(writer, b".")
    # Disks differ, so the kill is timed by this child's own saves, after one or two of them.
    for _ in range(1 + attempt % 2):
        began = time.perf_counter()
        os.read(reader, 1)
    time.sleep(random.uniform(0, 1.5) * (time.perf_counter() - began))
    os.kill(child, 9)
    os.waitpid(child, 0)
    os.close(reader), os.close(writer)
    seen.add(whole.index(path.read_bytes()))
print(len(seen))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_killed_200_times_while_saving_the_file_is_always_whole(tmp_path):
    ended = subprocess.run(
        [sys.executable, "-c", KILLER, tmp_path / "f.json"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert (ended.returncode, ended.stdout) == (0, "2\n"), ended.stderr
    assert list(tmp_path.glob(".*.saving")), "no kill landed in the middle of a save"


def test_the_shipped_schema_is_the_readers_own_and_fits_real_files():
    shipped = (FOLDER / "project.schema.json").read_bytes()

    def in_order(section):
        """Versions of msgspec list the same alternatives in different orders."""
        return (
            section | {"anyOf": sorted(section["anyOf"], key=repr)}
            if "anyOf" in section
            else section
        )

    own = json.loads(project.json_schema(), object_hook=in_order)
    assert json.loads(shipped, object_hook=in_order) == own
    validator = jsonschema.Draft202012Validator(json.loads(shipped))
    files = [
        path.read_bytes() for path in (*CASES.glob("*.json"), *example_files(), *lesson_files())
    ]
    for content in (*files, encode(trained(dressed_state(3), 2))):
        validator.validate(json.loads(content))
    assert not validator.is_valid(json.loads(files[0]) | {"stepp": 1})
