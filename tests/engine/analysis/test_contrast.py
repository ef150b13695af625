import pytest

from engine.algorithms.registry import Q_LEARNING, SARSA
from engine.analysis.working import Contrast, contrasts
from tests.engine.runs import WORLDS, bits, drive, run_of
from tests.engine.solver.worlds import RIGHT, UP, world_of


def test_a_bump_is_contrasted_on_the_values_before_its_update():
    run = run_of(world_of("S.G", gamma=0.5), "q-learning:epsilon=0")
    run.state.q[0] = 8, 6, 0, 0
    # Up falls to 5.5, so the next move will be right.
    assert contrasts(drive(run, UP).learner) == {
        Q_LEARNING: Contrast(-1 + 0.5 * 8, UP),
        SARSA: Contrast(-1 + 0.5 * 6, RIGHT),
    }


@pytest.mark.parametrize("agent", ["q-learning", "sarsa", "expected-sarsa"])
def test_both_targets_agree_with_the_table_and_the_next_move(agent):
    run, untouched = (run_of(WORLDS[0], agent, epsilon=0.4) for _ in range(2))
    for _ in range(150):
        before = run.state.q.copy()
        run.advance(1)
        (update,), both, ahead = run.state.updates, contrasts(run.learner), run.fork()
        ahead.advance(1)
        if update.ended:
            assert both == {}
            continue
        values = before[update.next_state]
        assert both[Q_LEARNING].target == update.reward + 0.9 * values.max()
        assert both[SARSA].target == update.reward + 0.9 * values[ahead.state.moved.action]
    untouched.advance(150)
    assert bits(run.state) == bits(untouched.state)


@pytest.mark.parametrize("spec", ["td", "double-q", "sarsa:lambda=0.5"])
def test_other_rules_have_no_contrast(spec):
    assert contrasts(drive(run_of(WORLDS[3], spec), RIGHT).learner) == {}
