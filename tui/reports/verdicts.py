"""The verdict on a run or an experiment in words, the same on every screen and on the command line."""

from collections.abc import Callable, Sequence

import numpy as np

from engine import solver
from engine.analysis.finding import Finding
from engine.experiment.batch import Result, late_episodes
from engine.level.level import Kind, Level, place
from engine.run.state import LearnerState
from engine.wording import counted, percent, plain
from tui.reports.results import (
    Estimate,
    agent_name,
    by_agent,
    final,
    finished,
    full_name,
    key_name,
    late,
    swept_value,
    total,
)

NO_REMEDY = "Other settings were tried, but none of them solved it in the time allowed."
LEFT_OUT = "Runs that diverged are left out of the scores, and count as not solved."
FEWEST_RUNS = 10
# The greedy return leaves out trials that never finish, so it says little unless most do.
MOSTLY = 0.9


def is_cautious(cause: Finding | None) -> bool:
    """Whether the learner took the route that is safer while exploring, which is neither solved nor a failure."""
    return cause is not None and cause.name == "safer-route"


def headline(verdict: solver.Verdict, cause: Finding | None) -> str:
    if cause is not None and cause.name == "diverged":
        return "Diverged"
    if verdict.solved:
        return "Solved"
    return "Safer route" if is_cautious(cause) else "Not solved"


def winning(level: Level, usual: str = "reaches a goal") -> str:
    if level.has(Kind.GOAL) or not level.can_be_won:
        return usual
    return "delivers the passenger" if level.has_passenger else "takes the last coin"


def fate(state: LearnerState, optimum: solver.Optimum, verdict: solver.Verdict) -> str:
    """What the greedy policy does."""
    world, wins = state.world, winning(state.world.level)
    moves, limit = counted(verdict.moves or 0, "move"), counted(optimum.max_steps, "move")
    if world.level.endless and not verdict.success:
        return f"never {wins}" if world.level.can_be_won else "plays on without a goal"
    if verdict.outcome is None or len(world.starts) > 1:
        best = percent(optimum.success)
        return f"{wins} within {limit} in {percent(verdict.success)} of episodes (the best policy: {best})"
    if verdict.outcome == "goal":
        return f"{wins} in {moves}" if verdict.success else f"cannot finish its {moves} within the limit of {limit}"
    cell = solver.walk(world, state.greedy).cells[-1]
    if verdict.outcome == "loop":
        return f"never finishes; its walk loops after {moves}, at {place(cell)}"
    doom = "ends in a hole" if world.level.tile_at(cell).kind is Kind.HOLE else "is caught"
    return f"{doom} after {moves}"


def worth(optimum: solver.Optimum, verdict: solver.Verdict, digits: int = 4) -> str:
    """The greedy policy's value beside the best, with enough digits to tell the two apart."""
    own, best = verdict.value, optimum.solution.start_value
    if not verdict.regret:
        return plain(own, digits) + (", the best possible" if verdict.solved else ", and so is the best")
    digits = next((more for more in range(digits, 12) if plain(own, more) != plain(best, more)), digits)
    return f"{plain(own, digits)}; the best possible is {plain(best, digits)}"


def conclusion(results: Sequence[Result]) -> str:
    """One sentence, which claims a difference only where the 95% intervals are apart."""
    kinds = {result.settings.predicts for result in results}
    if len(results) < 2 or len(kinds) > 1 or min(result.runs for result in results) < FEWEST_RUNS:
        return ""
    if lost := [result for result in results if result.diverged_runs]:
        worst = max(lost, key=lambda result: result.diverged)
        return f"{full_name(worst.configuration)} diverged in {percent(worst.diverged)} of its runs. {LEFT_OUT}"
    if any(result.configuration.swept for result in results):
        return _of_sweep(results)
    return _of_predictions(results) if kinds == {True} else _of_control(results)


def _name(result: Result) -> str:
    return agent_name(result.configuration)


def _leaders(results: Sequence[Result]) -> list[Result]:
    """Those that are not clearly behind the best."""
    top = _merit(_ranked(results)[0])
    return [result for result in results if not top.is_above(_merit(result))]


def _ranked(results: Sequence[Result]) -> list[Result]:
    return sorted(results, key=lambda result: -_merit(result).mean)


def _merit(result: Result) -> Estimate:
    return Estimate(-final(result).mean, final(result).ci95) if result.settings.predicts else late(result)


def _of_predictions(results: Sequence[Result]) -> str:
    first, second, *_ = _ranked(results)
    one, other = _name(first), _name(second)
    if len(_leaders(results)) > 1:
        return _too_close(results, "final error")
    return f"{one} ends with a smaller error than {other} ({_against(final, first, second)})."


def _of_control(results: Sequence[Result]) -> str:
    first, second, *_ = ranked = _ranked(results)
    if not any(result.reaching_runs or result.configuration.world.level.endless for result in results):
        return f"No run learnt to reach the goal in {counted(*first.settings.budget)}."
    most, next_most, *_ = sorted(results, key=lambda result: -result.total_reward)
    if (
        len({result.settings.steps for result in results}) == 1
        and most.settings.steps
        and total(most).is_above(total(next_most))
    ):
        return f"{_name(most)} collects more reward than {_name(next_most)} ({_against(total, most, next_most)})."
    for other in ranked[1:]:
        if late(first).is_above(late(other)) and _has_better_policy(other, first):
            return _paradox(other, first)
    if len(_leaders(results)) > 1:
        return _quicker(_leaders(results)) or _too_close(results, "late return")
    lead = f"{_name(first)} scores better than {_name(second)} while exploring"
    too = f", and its greedy policy is better too ({_against(final, first, second)})"
    return f"{lead} ({_against(late, first, second)}){too * _has_better_policy(first, second)}."


def _moves(result: Result) -> Estimate:
    """Of a whole run. The interval of a sum is at most the sum of the intervals."""
    return Estimate(round(result.mean_length.sum()), float(result.lengths.ci95.sum()))


def _quicker(level: Sequence[Result]) -> str:
    """Where only the goal pays, returns are equal and learning shows in the moves that it took."""
    first, second, *_ = sorted(level, key=_moves)
    if first.settings.steps or first.reaches_goal < MOSTLY or not _moves(second).is_above(_moves(first)):
        return ""
    return (
        f"{_name(first)} and {_name(second)} are level in late return, but the first"
        f" takes fewer moves over a whole run ({_against(_moves, first, second)})."
    )


def _too_close(results: Sequence[Result], measure: str) -> str:
    one, other = map(_name, _ranked(_leaders(results))[:2])
    return f"These runs do not tell {one} and {other} apart in {measure}: the 95% intervals overlap."


def _has_better_policy(one: Result, other: Result) -> bool:
    return finished(one) >= max(MOSTLY, finished(other)) and final(one).is_above(final(other))


def _paradox(bold: Result, careful: Result) -> str:
    cost, lesser = _cost_of_exploring(bold), _cost_of_exploring(careful)
    why = f": exploring costs it {plain(cost, 2)} an episode, and {_name(careful)} only {plain(lesser, 2)}"
    return (
        f"{_name(bold)} learns a better greedy policy than {_name(careful)}"
        f" ({_against(final, bold, careful)}), yet scores worse while exploring ({_against(late, bold, careful)})"
        f"{why * (cost > lesser >= 0)}."
    )


def _cost_of_exploring(result: Result) -> float:
    """How far the late episodes fell short of the greedy trials made among them."""
    episodes = result.settings.episodes
    among = result.evaluated_at > episodes - late_episodes(episodes)
    trials = result.evaluations.count[among].sum()
    if trials < MOSTLY * result.runs * among.sum():
        return np.nan
    return float(result.evaluations.total[among].sum() / trials) - late(result).mean


def _against(score: Callable[[Result], Estimate], one: Result, other: Result) -> str:
    return f"{plain(score(one).mean)} against {plain(score(other).mean)}"


def _of_sweep(results: Sequence[Result]) -> str:
    clauses = [_best_values(line) for line in by_agent(results).values() if len(line) > 1]
    measure = "final error" if results[0].settings.predicts else "late return"
    return f"In {measure}, {'; '.join(clauses)}." if clauses else ""


def _best_values(line: Sequence[Result]) -> str:
    leaders, name, key = _leaders(line), _name(line[0]), key_name(next(iter(line[0].configuration.swept)))
    if len(leaders) == len(line):
        return f"{name} has no clearly best {key}"
    return f"{name} does best at {key} {' or '.join(str(swept_value(result.configuration)) for result in leaders)}"
