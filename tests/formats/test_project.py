import json
import os
import re
from pathlib import Path

import pytest
from hypothesis import given

from resources import example_files
from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.weights import toggle_cut
from sandbox.engine.places import Edge
from sandbox.errors import InputError
from sandbox.formats import project
from tests.helpers import (
    CASES,
    case,
    case_json,
    decode,
    encode,
    from_json,
    load,
    same,
    save,
    states,
    trained,
)

SAMPLES = Path(__file__).parent.parent / "samples"


@given(states)
def test_a_saved_state_opens_exactly(state):
    state = trained(toggle_cut(state, Edge(0, 0, 0)), 3)
    opened = decode(encode(state))
    for part in ("parameters", "locked", "cut_weights"):
        assert getattr(opened.network, part).tobytes() == getattr(state.network, part).tobytes()
    assert opened.network.layers == state.network.layers
    assert (opened.training, opened.init, opened.step) == (state.training, state.init, 3)
    assert (opened.data.classes, opened.data.y.tolist()) == (
        state.data.classes,
        state.data.y.tolist(),
    )
    assert opened.start.tolist() == state.start.tolist()


@pytest.mark.parametrize(
    "path", [*sorted(CASES.glob("*.json")), *example_files()], ids=lambda p: p.stem
)
def test_files_written_by_hand_survive_saving(path):
    document = project.load(path)
    state, saved = document.state, json.loads(project.encode(document))
    assert all({"weights", "biases"} <= set(layer) for layer in saved["network"]["layers"])
    assert saved.get("exercise") == json.loads(path.read_bytes()).get("exercise")
    assert same(decode(encode(state)), state)


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("version-*[0-9].json")), ids=lambda p: p.stem)
def test_files_from_every_released_version_open_whole_and_go_on(path):
    def holds(saved, original):
        if isinstance(original, dict):
            return all(holds(saved[key], value) for key, value in original.items())
        if isinstance(original, list):
            return len(saved) == len(original) and all(map(holds, saved, original))
        return saved == original

    document, original = project.load(path), json.loads(path.read_bytes())
    state = document.state
    if original["version"] == 1:
        keys = re.sub(r'"(tab|gradients)": "\w+"', lambda m: m[0].lower(), path.read_text("utf-8"))
        original = json.loads(keys) | {"version": 2}
    assert holds(json.loads(project.encode(document)), original)
    later = json.loads(path.with_suffix(".after-25-steps.json").read_bytes())
    assert trained(state, 25).network.parameters.tolist() == pytest.approx(later, abs=1e-9)


def test_a_bare_network_opens_and_saves():
    state = from_json([{"weights": [[1, 2, 3]], "activation": "softmax"}])
    assert (len(state.data), Snapshot(state).metrics.loss) == (0, None)
    assert same(decode(encode(state)), state)


@pytest.mark.parametrize(
    ("activation", "units", "y", "classes"),
    [
        ("sigmoid", 1, [0, 1], 2),
        ("tanh", 1, [[1], [1]], 2),
        ("linear", 1, [0, 1], 2),
        ("linear", 1, [0, 0], 0),
        ("sigmoid", 1, [0.2, 1], 0),
        ("softmax", 3, [0, 2], 3),
        ("softmax", 2, [[0, 1], [1, 0]], 2),
        ("softmax", 2, [[0.3, 0.7], [1, 0]], 0),
        ("sigmoid", 2, [[1, 1], [1, 0]], 0),
    ],
)
def test_the_task_is_read_from_the_targets(activation, units, y, classes):
    state = from_json([{"units": units, "activation": activation}], {"x": [1, 2], "y": y})
    assert len(state.data.classes) == classes


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_and_letter_case(encoding):
    text = (CASES / "xor-or-and.json").read_text().replace("\n", "\r\n")
    text = text.replace("sigmoid", "Sigmoid").replace("cross_entropy", "Cross-Entropy")
    text = text.replace("sgd", "SGD").replace("learning_rate", "Learning Rate")
    assert same(decode(text.encode(encoding)), case("xor-or-and"))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("format", "other", "not a project file"),
        ("version", 3, "newer MLP Sandbox"),
        ("titel", "x", 'unknown key "titel"; did you mean "title"?'),
        ("step", -1, "step: expected a whole number >= 0"),
        ("network.layers", [], "network.layers: expected a list of length >= 1"),
        ("network.layers.0.bias", [0], 'layers[0]: unknown key "bias"; did you mean "biases"?'),
        (
            "network.layers.0.activation",
            "sigmod",
            'layers[0].activation: unknown activation "sigmod"; did you mean "sigmoid"?',
        ),
        ("network.layers.0.activation", "softmax", "softmax is for a whole output layer"),
        (
            "network.layers.0.weights.1",
            [1],
            "layers[0].weights[1]: expected a list of 2, got a list of 1",
        ),
        (
            "network.layers.0.weights.1.0",
            "x",
            "layers[0].weights[1][0]: expected a number, got text",
        ),
        (
            "network.layers.0.biases.1",
            float("nan"),
            "layers[0].biases[1]: expected a finite number",
        ),
        (
            "network.layers.1.weights",
            [[1]],
            "layers[1].weights: expected a list of 2, got a list of 1",
        ),
        ("network.layers.1.locked_biases", [True, True], "locked_biases: expected a list of 1"),
        ("network.layers.1.activation", "relu", "training.loss: cross-entropy needs a sigmoid"),
        ("network.layers.0", {"units": 10**9, "activation": "relu"}, "past the limit of 4,096"),
        ("data.x.2", [1], "data.x[2]: expected a list of 2"),
        ("data.x", [1, 2, 3, 4], "data.x: rows have 1 number"),
        ("data.y", [0, 1], "data.y: expected a list of 4, got a list of 2"),
        ("data.y.3", 2, "cross-entropy needs targets that the output can reach"),
        ("data.held_out", [4], "data.held_out: there is no row 4"),
        ("training.optimizer", "adamw", 'did you mean "adam"?'),
        ("training.batch_size", 0, "training.batch_size: expected a whole number >= 1"),
        ("training.learning_rate", float("inf"), "training: the learning rate"),
        ("resume", {"start": [1]}, "resume.start: is for a network of another shape"),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(tmp_path, path, value, message):
    content = section = case_json("xor-or-and")
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in parents:
        section = section[key]
    section[last] = value
    (file := tmp_path / "bad.json").write_text(json.dumps(content))
    with pytest.raises(InputError) as refusal:
        load(file)
    assert str(refusal.value).startswith(f"{file}: ")
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1, column 1"),
        (b'{\n "a": 1,\n oops', "line 3, column 2"),
        (b'{"title": "caf\xe9"}', "save it as UTF-8"),
        (b'{"step": 1, "Step": 2}', "given twice"),
        (b"[" * 100_000, "nested too deeply"),
        (b"9" * 10_000, "too many digits"),
    ],
    ids=range(6),
)
def test_text_that_is_not_json(content, message):
    with pytest.raises(InputError, match=message):
        decode(content)


def test_a_failed_save_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    save(case("xor-relu"), file := tmp_path / "work.json")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        save(case("xor-or-and"), file)
    assert same(load(file), case("xor-relu"))
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.skipif(os.name == "nt", reason="links and modes need rights on Windows")
def test_saving_keeps_links_and_permissions(tmp_path):
    (file := tmp_path / "private.json").touch(mode=0o600)
    (link := tmp_path / "link.json").symlink_to(file)
    project.save(project.load(CASES / "xor-relu.json"), link)
    assert link.is_symlink()
    assert (file.stat().st_mode & 0o777, project.load(file).title) == (0o600, "XOR from two ReLUs")
