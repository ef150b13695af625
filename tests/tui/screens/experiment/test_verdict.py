import numpy as np
import pytest

from engine.experiment.batch import Result
from engine.experiment.configurations import configurations_of
from engine.experiment.statistics import RunStatistics
from engine.level.reading import load_level
from engine.world.building import build_world
from tui.reports.verdicts import conclusion

WORLD = build_world(load_level("cliff").level)


def result(agent, late, final, *, spread=0.0, runs=20, finished=20, solved=20, moves=30, **swept):
    """Runs that score `late` ± `spread` in turn. With a spread of 1, twenty have an interval of 0.48."""
    (configuration,) = configurations_of(WORLD, {}, [{"agent": agent}], {key: [value] for key, value in swept.items()})
    noise = spread * (-1.0) ** np.arange(runs)
    evaluations = RunStatistics.of(np.where(np.arange(runs) < finished, final + noise, np.nan)[:, None])
    lengths = RunStatistics.of(np.full((runs, 2), float(moves)))
    scores, nothing = RunStatistics.of(late + noise), RunStatistics.of(np.zeros((runs, 0)))
    first = configuration, -13, runs, solved, solved, evaluations, lengths, np.array([500]), evaluations, scores, ()
    return Result(*first, 0, scores, scores, scores, np.zeros(0), nothing, nothing, None, nothing)


def test_a_better_policy_that_scores_worse():
    assert conclusion([result("sarsa", -24, -17), result("q-learning", -50, -13)]) == (
        "Q-learning learns a better greedy policy than SARSA (-13 against -17), yet scores worse while exploring"
        " (-50 against -24): exploring costs it 37 an episode, and SARSA only 7."
    )


def test_a_greedy_policy_that_often_loops_is_not_called_better():
    said = conclusion([result("sarsa", -24, -17), result("q-learning", -50, -13, finished=12)])
    assert said == "SARSA scores better than Q-learning while exploring (-24 against -50)."


def test_a_winner_on_both_counts():
    assert "greedy policy is better too (-13 against -17)" in conclusion(
        [result("sarsa", -24, -13), result("q-learning", -50, -17)]
    )


@pytest.mark.parametrize(("other", "expected"), [(-20.9, "do not tell"), (-21.0, "SARSA scores better")])
def test_a_difference_is_claimed_only_when_the_intervals_are_apart(other, expected):
    assert expected in conclusion([result("sarsa", -20, -13, spread=1), result("q-learning", other, -13, spread=1)])


def test_nothing_is_said_of_few_runs_of_one_agent_or_of_unlike_ones():
    assert not conclusion([result("sarsa", -24, -17, runs=5), result("q-learning", -50, -13)])
    assert not conclusion([result("sarsa", -24, -17)])
    assert not conclusion([result("sarsa", -24, -17), result("td", -50, 3)])


def test_equal_returns_are_told_apart_by_the_moves_taken():
    assert conclusion([result("sarsa", 1, 1, moves=900), result("q-learning", 1, 1, moves=200)]) == (
        "Q-learning and SARSA are level in late return, but the first takes fewer moves over a whole run"
        " (400 against 1800)."
    )


def test_when_nobody_solves_it():
    results = [result("sarsa", -24, -17, solved=0), result("q-learning", -50, -13, solved=0)]
    assert conclusion(results) == "No run learnt to reach the goal in 500 episodes."


def test_a_sweep_names_every_value_that_may_be_best():
    sarsa = [result("sarsa", late, -17, spread=1, alpha=alpha) for alpha, late in ((0.1, -20), (0.5, -20.5), (1, -90))]
    level = [result("q-learning", -50, -13, spread=1, alpha=alpha) for alpha in (0.1, 0.5, 1)]
    assert conclusion(sarsa + level) == (
        "In late return, SARSA does best at α 0.1 or 0.5; Q-learning has no clearly best α."
    )


def test_for_predictions_the_smaller_error_wins():
    assert "does best at n 4" in conclusion([result("td", 9, 0.5, n=1), result("td", 0, 0.25, n=4)])
