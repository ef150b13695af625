"""The `train` command, and how its run went in words and in JSON."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from engine import api, training
from engine.algorithms.registry import Keeps, Rule
from engine.analysis.curves import checked_curve
from engine.analysis.level_faults import level_faults
from engine.analysis.reference import ReferenceValues, TargetPolicy, nearest_fit, why_no_reference
from engine.errors import InputError
from engine.experiment.batch import late_episodes
from engine.run.state import LearnerState
from engine.run.student import reference_rule
from engine.runtime.agent import NO_ACTION
from engine.runtime.records import Update
from engine.settings import Settings, as_words
from engine.training import Training
from engine.wording import counted, plain
from engine.world.table_files import with_tables
from tui.cli import files
from tui.cli.console import progress, say, stopping_at_once
from tui.cli.flags import Typed, learner_options
from tui.cli.printing import board_lines, grid, heading, layer_keys, numbers, q_grid, say_json, settings_line, wrapped
from tui.export.axes import Framing
from tui.export.states import run_curves, state_board, state_table
from tui.render.arrows import best_of
from tui.reports.charts import most_telling
from tui.reports.verdicts import NO_REMEDY, fate, headline, worth

DIFFERENT = 1
OUTPUTS = {
    "trace": files.TRACE,
    "save": files.SAVED_RUN,
    "svg": files.PICTURE,
    "curve_svg": files.PICTURE,
    "csv": files.TABLE,
}


def train(typed: Typed) -> int:
    # What a student's rule prints must not end up in the JSON.
    with redirect_stdout(sys.stderr):
        done = _trained(typed)
    _write_files(done, typed)
    with stopping_at_once():
        if typed["json"]:
            say_json(_document(done))
        else:
            say(*_lines(done), *files.written(typed, OUTPUTS))
    return DIFFERENT if done.difference else 0


def _trained(typed: Typed) -> Training:
    world = files.named_world(typed)
    request, student = api.set_up(typed["agent"], typed["against"], with_tables(world, learner_options(typed)))
    settings = request.settings(world)
    typed["curve"] = typed["curve"] and checked_curve(typed["curve"], world)
    _refuse_impossible_outputs(settings, typed)
    files.check_outputs(typed, OUTPUTS)
    with (
        files.tracing(typed["trace"], world, settings) as on_updates,
        progress(settings.budget[0], f"{settings.budget[1]}s") as show,
    ):
        return training.train(
            world,
            settings,
            request=request,
            student=student,
            layer=typed["layer"] or 0,
            by_episode=typed["json"],
            on_updates=on_updates,
            on_progress=show,
        )


def _refuse_impossible_outputs(settings: Settings, typed: Typed) -> None:
    if settings.plans and typed["trace"]:
        raise InputError(f"{settings.agent} sweeps all states at once and makes no moves to trace; see solve --sweeps")
    files.choice_for(typed, "show", "svg")
    curve = files.choice_for(typed, "curve", "curve_svg")
    framing_of(typed, "curve_svg", "svg")
    if settings.plans and curve not in (None, "error"):
        raise InputError(f"{settings.agent} plays no episodes, so its only curve is its error; leave out --curve")
    if curve == "error" and (reason := why_no_reference(settings, reference_rule(typed["against"]))):
        raise InputError(f"there is no error to draw. {reason}")


def framing_of(typed: Typed, plot: str, board: str) -> Framing:
    """`plot` and `board` are the options that name the pictures."""
    files.choice_for(typed, "title", board if typed[board] else plot)
    for axis in "xy":
        if typed[f"{axis}_range"] and not typed[plot]:
            raise InputError(f"--{axis}-range is for the plot of --{plot.replace('_', '-')}; name a file for that too")
    return Framing(typed["title"], typed["x_range"], typed["y_range"])


def _write_files(done: Training, typed: Typed) -> None:
    state = done.run.state
    if typed["save"]:
        from engine.run.saved import save_run

        save_run(done.run, typed["save"])
    files.write(typed["svg"], lambda: state_board(state, typed["show"], done.layer, typed["title"]))
    curve = typed["curve"] or most_telling(state.world, state.settings)
    files.write(typed["curve_svg"], lambda: run_curves([done.run], curve, framing_of(typed, "curve_svg", "svg")))
    files.write(typed["csv"], lambda: state_table(state))


def _document(done: Training) -> dict[str, Any]:
    state, settings = done.run.state, done.settings
    return {
        "settings": settings.in_force(),
        "steps": done.steps,
        "episodes": state.now.episode,
        "cut": state.truncated_episodes,
        "returns": numbers(done.returns),
        "lengths": done.lengths.tolist(),
        "total_reward": None if settings.plans else numbers(done.total_reward),
        "diverged": done.diverged,
        "weights": None if done.weights is None else done.weights.tolist(),
        "values": grid(state.world, done.layer, state.values),
        "q": None if settings.predicts else q_grid(state.world, done.layer, state.q),
        **layer_keys(state.world, done.layer),
        "greedy": asdict(done.greedy) | {"value": numbers(done.greedy.value), "regret": numbers(done.greedy.regret)},
        "rms_error": numbers(_rms_error(state)) if settings.predicts else None,
        "converged": state.has_settled if settings.plans else None,
        "difference": done.difference and _difference(done, done.difference),
        "hints": list(_hints(done).values()),
        "advice": as_words(done.advice) if done.advice else None,
    }


def _difference(done: Training, update: Update) -> dict[str, Any]:
    row, column = done.run.state.world.cell_of(update.state)
    place = {"step": update.step, "episode": update.episode, "row": row, "column": column, "action": update.action}
    return place | {"old": update.old, "yours": update.new, "expected": numbers(update.by_the_rule)}


def _lines(done: Training) -> list[str]:
    against = done.run.student.against if done.run.student else None
    state, settings = done.run.state, done.settings
    top = [heading(state.world.level, settings.title), settings_line(settings.in_force()), ""]
    if done.difference and against:
        return [*top, *_difference_lines(state, done.difference, against)]
    sentences = [*_effort(state), *(_accuracy(state) if settings.predicts else _verdict(done))]
    if against:
        sentences.append(f"Your rule matched {against.title} on all {counted(done.steps, 'update')}.")
    best = None if settings.predicts else best_of(state.q)
    board = board_lines(state.world, done.layer, state.values, state.visited, best)
    advice = [wrapped(text, f"{label}: ") for label, text in _hints(done).items()]
    return [*top, *board, *map(wrapped, sentences), *advice]


def _hints(done: Training) -> dict[str, str]:
    """By heading: the cause and the cure of an unsolved run, then whatever else `check` would warn of."""
    said = {"Why": done.cause.text} if done.cause else {}
    if done.remedy and done.advice:
        said["Try"] = f"Adding {' '.join(as_words(done.advice))} was tried, and solves it. {done.remedy.reason}"
    elif done.seeks_remedy:
        said["Try"] = NO_REMEDY
    faults = [fault.text for fault in level_faults(done.optimum.world, done.optimum.gamma) if fault != done.cause]
    return said | ({"Warning": " ".join(faults)} if faults and not done.settings.predicts else {})


def _rms_error(state: LearnerState) -> float:
    followed = TargetPolicy(state.world, state.settings.gamma, follow=state.settings.follow)
    return ReferenceValues.of(followed).rms_error(state)


def _effort(state: LearnerState) -> Iterator[str]:
    episodes = state.now.episode
    if episodes == 0:
        yield "The table is judged as it was given."
        return
    if state.settings.plans:
        sweeps = counted(episodes, "sweep")
        yield f"Converged after {sweeps}." if state.has_settled else f"Stopped after {sweeps}, without converging."
        return
    total = f" Total reward: {plain(state.total_reward, 6)}." if state.settings.steps else ""
    late = f" {_late_return(state)}" if episodes else ""
    yield f"{counted(episodes, 'episode')}, {counted(state.now.step, 'step')}.{total}{late}"
    if cut := state.truncated_episodes:
        limit = f"{counted(cut, 'episode')} at the limit of {counted(state.settings.max_steps, 'step')}"
        if state.settings.rule.keeps is Keeps.EPISODE:
            yield f"Monte Carlo dropped {limit}: with no ending there is no return to learn."
        else:
            yield f"Cut {limit}."


def _late_return(state: LearnerState) -> str:
    curve = state.curve
    bins = late_episodes(len(curve.episodes))
    sizes = np.diff(curve.episodes, prepend=0)[-bins:]
    mean = np.average(curve.returns[-bins:], weights=sizes)
    return f"Mean return over the last {counted(int(sizes.sum()), 'episode')}: {plain(float(mean))}."


def _accuracy(state: LearnerState) -> Iterator[str]:
    error, policy = _rms_error(state), f"the {state.settings.follow} policy"
    if np.isnan(error):
        yield f"The exact values of {policy} are unbounded, so there is no error to measure."
    else:
        yield f"RMS error of V against the exact values of {policy}: {plain(error, 3)}."
    if state.basis and not np.isnan(error):
        exact = ReferenceValues.of(TargetPolicy(state.world, state.settings.gamma, follow=state.settings.follow))
        least = exact.rms(nearest_fit(exact, state.basis), exact.q)
        yield f"The least that {state.settings.features} allows is {plain(round(least, 9), 3)}."


def _verdict(done: Training) -> Iterator[str]:
    verdict = done.greedy
    falls_short = ", but not by the best route" if verdict.reaches_goal and not verdict.solved else ""
    does = fate(done.run.state, done.optimum, verdict)
    yield f"{headline(verdict, done.cause)}: the greedy policy {does}{falls_short}."
    yield f"Its exact value at the start is {worth(done.optimum, done.greedy, digits=5)}."


def _difference_lines(state: LearnerState, update: Update, against: Rule) -> list[str]:
    rule, world = against.title, state.world
    here = world.describe(update.state)
    there = "the end of the episode" if update.ended else world.describe(update.next_state)
    then = "" if update.ahead_action == NO_ACTION else f", and chose {world.actions[update.ahead_action].name} next"
    exact = partial(plain, digits=12)
    old, alpha, reward = map(exact, (update.old, update.alpha, update.rewards))
    yours, target = exact(update.new), exact(update.target)
    less_old = f"({old})" if update.old < 0 else old
    formula, sums = "r", reward
    if not update.ended:
        formula += f" + γ × {against.ahead.format(state='s′', action='a′')}"
        sums += f" + {exact(update.discount)} × {exact(update.ahead_value)}"
    taken = world.actions[update.action].name
    return [
        f"Your rule differs from {rule} at step {update.step:,}, in episode {update.episode:,}.",
        wrapped(f"At {here} the agent took {taken}, was paid {reward}, reached {there}{then}."),
        "",
        f"{rule}: Q + α × ({formula} − Q)",
        f"  {old} + {alpha} × ({sums} − {less_old}) = {exact(update.by_the_rule)}",
        f"Your rule returned {yours}, as if its target were {target}:",
        f"  {old} + {alpha} × ({target} − {less_old}) = {yours}",
    ]
