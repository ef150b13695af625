"""How a training run went, in words."""

from collections.abc import Iterator

import numpy as np

from engine.algorithms.registry import Keeps, Rule
from engine.analysis.level_faults import level_faults
from engine.analysis.reference import ReferenceValues, TargetPolicy
from engine.experiment.batch import late_episodes
from engine.level.level import place
from engine.run.state import LearnerState
from engine.runtime.agent import NO_ACTION
from engine.runtime.records import Update
from engine.settings import as_words
from engine.training import Training
from engine.wording import counted, plain
from tui.cli.grids import board_lines
from tui.cli.prose import heading, settings_line, wrapped
from tui.render.arrows import best_of
from tui.reports.verdicts import NO_REMEDY, fate, headline, worth


def lines(done: Training) -> list[str]:
    against = done.run.student.against if done.run.student else None
    state, settings = done.run.state, done.settings
    top = [heading(state.world.level, settings.title), settings_line(settings.in_force()), ""]
    if done.difference and against:
        return [*top, *_difference(state, done.difference, against)]
    sentences = [*_effort(state), *(_accuracy(state) if settings.predicts else _verdict(done))]
    if against:
        sentences.append(f"Your rule matched {against.title} on all {counted(done.steps, 'update')}.")
    board = board_lines(state.world, state.values, state.visited, None if settings.predicts else best_of(state.q))
    advice = [wrapped(text, f"{label}: ") for label, text in hints(done).items()]
    return [*top, *board, *map(wrapped, sentences), *advice]


def hints(done: Training) -> dict[str, str]:
    """By heading: the cause and the cure of an unsolved run, then whatever else `check` would warn of."""
    said = {"Why": done.cause.text} if done.cause else {}
    if done.remedy and done.advice:
        said["Try"] = f"Adding {' '.join(as_words(done.advice))} was tried, and solves it. {done.remedy.reason}"
    elif done.seeks_remedy:
        said["Try"] = NO_REMEDY
    faults = [fault.text for fault in level_faults(done.optimum.world, done.optimum.gamma) if fault != done.cause]
    return said | ({"Warning": " ".join(faults)} if faults and not done.settings.predicts else {})


def rms_error(state: LearnerState) -> float:
    return ReferenceValues.of(TargetPolicy(state.world, state.settings.gamma, follow=state.settings.follow)).rms_error(
        state
    )


def _effort(state: LearnerState) -> Iterator[str]:
    episodes = state.now.episode
    if state.settings.plans:
        sweeps = counted(episodes, "sweep")
        yield f"Converged after {sweeps}." if state.has_settled else f"Stopped after {sweeps}, without converging."
        return
    yield f"{counted(episodes, 'episode')}, {counted(state.now.step, 'step')}. {_late_return(state)}"
    if cut := state.truncated_episodes:
        limit = f"{counted(cut, 'episode')} at the limit of {counted(state.settings.max_steps, 'step')}"
        is_dropped = state.settings.rule.keeps is Keeps.EPISODE
        yield (
            f"Monte Carlo dropped {limit}: with no ending there is no return to learn."
            if is_dropped
            else f"Cut {limit}."
        )


def _late_return(state: LearnerState) -> str:
    curve = state.curve
    bins = late_episodes(len(curve.episodes))
    sizes = np.diff(curve.episodes, prepend=0)[-bins:]
    mean = np.average(curve.returns[-bins:], weights=sizes)
    return f"Mean return over the last {counted(int(sizes.sum()), 'episode')}: {plain(float(mean))}."


def _accuracy(state: LearnerState) -> Iterator[str]:
    error, policy = rms_error(state), f"the {state.settings.follow} policy"
    if np.isnan(error):
        yield f"The exact values of {policy} are unbounded, so there is no error to measure."
    else:
        yield f"RMS error of V against the exact values of {policy}: {plain(error, 3)}."


def _verdict(done: Training) -> Iterator[str]:
    verdict = done.greedy
    falls_short = ", but not by the best route" if verdict.reaches_goal and not verdict.solved else ""
    does = fate(done.run.state, done.optimum, verdict)
    yield f"{headline(verdict, done.cause)}: the greedy policy {does}{falls_short}."
    yield f"Its exact value at the start is {worth(done.optimum, done.greedy, digits=5)}."


def _difference(state: LearnerState, update: Update, against: Rule) -> list[str]:
    rule, world = against.title, state.world
    here = place(world.cell_of(update.state))
    there = "the end of the episode" if update.ended else place(world.cell_of(update.next_state))
    then = "" if update.ahead_action == NO_ACTION else f", and chose {world.actions[update.ahead_action].name} next"
    old, alpha, reward, gamma, ahead, expected, yours, target = (
        plain(value, 12)
        for value in (
            *(update.old, update.alpha, update.rewards, update.discount, update.ahead_value),
            *(update.by_the_rule, update.new, update.target),
        )
    )
    less_old = f"({old})" if update.old < 0 else old
    formula, sums = (
        ("r", reward)
        if update.ended
        else (f"r + γ × {against.ahead.format(state='s′', action='a′')}", f"{reward} + {gamma} × {ahead}")
    )
    return [
        f"Your rule differs from {rule} at step {update.step:,}, in episode {update.episode:,}.",
        wrapped(
            f"At {here} the agent took {world.actions[update.action].name}, was paid {reward}, reached {there}{then}."
        ),
        "",
        f"{rule}: Q + α × ({formula} − Q)",
        f"  {old} + {alpha} × ({sums} − {less_old}) = {expected}",
        f"Your rule returned {yours}, as if its target were {target}:",
        f"  {old} + {alpha} × ({target} − {less_old}) = {yours}",
    ]
