import numpy as np
import pytest

import sandbox
from sandbox.analysis.snapshot import Snapshot
from sandbox.errors import InputError
from sandbox.formats.playground import from_link
from tests.helpers import decode, encode, same, trained

SITE = "https://playground.tensorflow.org/#"
SPIRAL = (
    "activation=relu&regularization=L2&batchSize=11&dataset=spiral&regDataset=reg-plane"
    "&learningRate=0.1&regularizationRate=0.01&noise=5&networkShape=7,3&seed=0.97185"
    "&showTestData=false&percTrainData=70&x=true&y=true&xTimesY=true&xSquared=true&ySquared=true"
    "&cosX=false&sinX=true&sinY=true&problem=classification&initZero=false"
)


def opened(fragment):
    return from_link(SITE + fragment)[0].state


def test_every_setting_is_carried_over_and_the_rest_are_named():
    document, notes = from_link(SITE + SPIRAL + "&foo=1")
    state = document.state
    training, network = state.training, state.network
    assert (network.widths, network.layers[0][0].activation, network.outputs[0].activation) == (
        (7, 7, 3, 1),
        "relu",
        "tanh",
    )
    assert (training.learning_rate, training.l2, training.l1, training.batch_size) == (
        0.1,
        0.01,
        0,
        11,
    )
    assert (training.loss, len(state.data.training_rows), len(state.data)) == (
        "half_squared_error",
        350,
        500,
    )
    assert np.abs(network.parameters[network.is_weight]).max() <= 0.5
    assert set(network.parameters[~network.is_weight]) == {0.1}
    assert notes == ["Ignored: showTestData, cosX, foo."]
    assert same(decode(encode(state)), state)


@pytest.mark.parametrize(
    "link",
    [
        f"http://example.org/pg/?hl=fr#{SPIRAL}",
        SITE + SPIRAL.replace("&", "&amp;") + "\r\n",
        SITE + SPIRAL.replace(",", "%2C"),
    ],
)
def test_links_as_they_are_really_passed_around(link):
    assert same(from_link(link)[0].state, opened(SPIRAL))


def test_defaults_and_an_empty_shape():
    assert opened("").network.widths == (2, 4, 2, 1)
    assert opened("networkShape=&initZero=true").network.parameters.tolist() == [0, 0, 0]
    assert Snapshot(trained(opened(""), 25 * 200)).held_out_accuracy > 0.98


def test_hidden_controls_stay_hidden_and_a_hidden_input_is_gone():
    link = SITE + "playButton_hide=true&noise_hide=false&numHiddenLayers_hide=true&y_hide=true"
    document, _ = from_link(link)
    assert (document.exercise.hide, document.state.network.inputs) == (("play", "layers"), 1)


@pytest.mark.parametrize(
    ("fragment", "truth"),
    [
        ("dataset=circle", lambda x, y: np.hypot(x, y) < 2.5),
        ("dataset=xor", lambda x, y: x * y > 0),
        ("dataset=gauss", lambda x, y: x + y > 0),
        (
            "dataset=spiral",
            lambda x, y: np.cos(np.arctan2(x, y) - np.hypot(x, y) * 0.7 * np.pi) > 0,
        ),
        ("problem=regression", lambda x, y: (x + y) / 10),
        (
            "problem=regression&regDataset=reg-gauss",
            lambda x, y: (
                np.sign(y)
                * np.where(abs(x) < 2, -1, 1)
                * np.maximum(1 - np.hypot(abs(abs(abs(x) - 2) - 2), abs(y) - 2.5) / 2, 0)
            ),
        ),
    ],
)
def test_the_data_has_playgrounds_shapes(fragment, truth):
    data = opened(fragment).data
    assert np.isclose(data.y[:, 0], truth(*data.x.T)).mean() > 0.99


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (SITE + "activation=rleu", 'activation: unknown value "rleu"'),
        (SITE + "networkShape=4,x", "networkShape"),
        (SITE + "networkShape=99999999", "past the limit"),
        (SITE + "x=false&y=false", "every input off"),
        ("https://example.org/page#top", "not a TensorFlow Playground link"),
    ],
)
def test_a_bad_link_is_explained(link, message):
    with pytest.raises(InputError, match=message):
        from_link(link)


def test_a_link_with_l1_says_that_playground_differs():
    notes = sandbox.import_from(SITE + "regularization=L1&regularizationRate=0.01").notes
    assert "flickers around 0" in notes[0]
