"""Every page of the course, played by the intended route and by likely wrong ones."""

import re
from functools import partial

import pytest
from msgspec import structs

from sandbox.editing.settings import set_training
from sandbox.editing.shape import add_layer, add_neuron
from sandbox.editing.weights import (
    next_weights,
    rewind,
    set_hidden_activation,
    set_weight,
    toggle_off,
)
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.exercises.pages import Action
from sandbox.workspace.page_text import UNEXPECTED
from tests.exercises.claims import CLAIMS
from tests.exercises.learner import LESSONS, PAGES, Learner

# The numbers of the worked examples that the lessons follow, as their sources give them.
KNOWN_FIGURES = {
    "xor-from-gates": ["2 of 4", "from −2 up to, but not including, −1"],
    "hidden-space": ["0.0000, 1.0000, 1.0000, 0.0000", "(0, 0), (1, 0), (1, 0), (1, 1)"],
    "stacking-layers": ["(0, 0), (1, 0), (1, 0), (2, 1)", "outputs are 0, 1, 1, 0"],
    "gradient-descent": ["is **−8**"],
    "backpropagation": [
        "0.75136507, 0.77292847",
        "0.298371109",
        "0.35891648, 0.51130127, 0.40866619, 0.56137012",
        "0.291027774",
    ],
    "xor-learned": [
        *("0.7195", "0.500, 0.462, 0.651, 0.626"),
        *("0.0902", "0.044, 0.898, 0.936, 0.132", "0.0054", "0.0007"),
    ],
    "seeds": ["0.347", "5 of 8 succeeded"],
    "two-moons": ["87.1%**. Held out: **85.0%", "100.0%**. Held out: **98.3%"],
    "deep-gradients": [
        *("1: 0.00683", "4: 0.27,", "8: 10.9", "1592.1"),
        *("1: 53.5", "= **0.3", "1: 385", "= **2.8"),
    ],
}
SLIPS = {
    "a weight": partial(set_weight, edge=Edge(0, 0, 0), value=7),
    "the last bias": lambda s: set_weight(s, Edge(s.network.hidden_depth, 0, BIAS), -4),
    "a neuron off": partial(toggle_off, node=Node(0, 0)),
    "another seed": next_weights,
    "a large rate": partial(set_training, learning_rate=10),
    "much decay": partial(set_training, l2=1),
    "ReLU": partial(set_hidden_activation, activation="relu"),
    "a neuron more": partial(add_neuron, layer=0),
    "a layer more": add_layer,
}
every_page = pytest.mark.parametrize(("name", "number"), PAGES)


def routes(name, number):
    """Learners who have each gone through the page in another way."""
    new = partial(Learner, name, number)
    shown, further = new().page.show_me, 300 if new().state.data.kind else 1500
    yield "the intended route", new().do(shown)
    if "play" in new().page.controls:
        (learner := new().do(shown, trains=False)).play(6000)
        yield "Play", learner
    if "step" not in new().page.hide:
        (learner := new().do(shown)).train(further)
        yield "training on", learner
        (learner := new()).train(further)
        yield "only training", learner
        # The change comes late, and without a rewind.
        learner.do([structs.replace(a, to_step=None) for a in shown], is_strict=False).train(
            further
        )
        yield "a late change", learner
        (learner := new().do(shown)).edit(rewind)
        yield "a rewind", learner
    for slip, edit in SLIPS.items():
        if (learner := new()).edit(edit):
            yield f"{slip} first", learner.do(shown, is_strict=False)
            (learner := new().do(shown)).edit(edit)
            yield f"{slip} afterwards", learner


@every_page
def test_a_conclusion_is_on_show_only_while_it_is_true(name, number):
    page = LESSONS[name].exercise.pages[number - 1]
    assert not Learner(name, number).read().standing.is_done
    claim = CLAIMS[name][number - 1] if page.then else None
    for route, learner in routes(name, number):
        shown = learner.answer().read()
        has_result = shown.standing.is_done and shown.standing.is_as_expected
        assert has_result or route not in ("the intended route", "Play"), route
        if has_result:
            assert claim is None or claim(learner), route
            assert "–" not in shown.outcome, route
        elif shown.standing.is_goal_met:
            assert shown.outcome == UNEXPECTED or page.remarks, route
        if claim is None:
            break


@every_page
def test_a_goal_is_not_met_at_the_start_and_a_last_task_not_by_play_alone(name, number):
    learner = Learner(name, number)
    assert not (learner.page.goal and learner.read().standing.is_goal_met)
    if not learner.page.then and "play" in learner.page.controls:
        learner.play(3000)
        assert not learner.read().standing.is_goal_met


@pytest.mark.parametrize("name", KNOWN_FIGURES)
def test_the_published_figures_come_out(name):
    def said(learner):
        shown = learner.read()
        return (shown.text + shown.outcome).replace("\N{NO-BREAK SPACE}", " ")

    seen = ""
    for number in range(1, len(LESSONS[name].exercise.pages) + 1):
        seen += said(learner := Learner(name, number))
        seen += said(learner.do(learner.page.show_me).answer())
    if name == "deep-gradients":
        seen += said(Learner(name, 2).do([Action(activation="tanh")]))
    assert [figure for figure in KNOWN_FIGURES[name] if figure not in seen] == []


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_stands_page_by_page_and_ends_with_a_task_without_guidance(name):
    pages = LESSONS[name].exercise.pages
    assert not any(page.goes_on for page in pages[1:])
    assert len(CLAIMS[name]) == sum(bool(page.then) for page in pages)
    assert (pages[-1].has_task, pages[-1].hint) == (True, "")
    assert pages[-1].heading == "Recap" or name == "challenge"


def test_a_term_is_explained_in_bold_no_later_than_it_is_used():
    terms = (
        "neurons|held-out|weight|bias|perceptron rule|hidden layer|sigmoid|activation|ReLU|loss|"
        "gradient|learning rate|chain rule|cross-entropy|tanh|seed|batch|optimiser|momentum|Adam|"
        "feature|parameters|overfitting|dropout|softmax|embedding|temperature"
    )
    texts = [
        " ".join([page.text, *(question.text for question in page.questions), page.then])
        for lesson in LESSONS.values()
        for page in lesson.exercise.pages
    ]
    for term in terms.split("|"):
        first = next(text for text in texts if re.search(rf"(?<![\w{{]){term}\b", text, re.I))
        assert re.search(rf"\*\*{term}\*\*", first, re.I), term
