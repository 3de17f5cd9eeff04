from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.engine.design import built_in_state
from sandbox.workspace.scheduling.budget import FrameBudget


def test_only_large_work_skips_measuring_after_a_slow_measurement():
    small, large = (built_in_state(generate(Recipe("moons", n)), [8], 0) for n in (200, 10_000))
    budget = FrameBudget()
    budget.note_measurement(0.05, now=1.0)
    assert [budget.should_skip_evaluation(state, now=1.1) for state in (small, large)] == [
        False,
        True,
    ]
    assert not budget.should_skip_evaluation(large, now=2.0)
