"""The `train` command."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import Any

from engine import api, training
from engine.analysis.reference import why_no_reference
from engine.errors import InputError
from engine.run.student import reference_rule
from engine.runtime.records import Update
from engine.settings import Settings, as_words
from engine.training import Training
from tui.cli import outputs, summary
from tui.cli.console import progress, say, stopping_at_once
from tui.cli.flags import Typed, learner_options
from tui.cli.inputs import named_world
from tui.cli.json_output import grid, numbers, q_grid, say_json
from tui.cli.trace import tracing
from tui.export.states import run_curves, state_board, state_table
from tui.reports.curves import most_telling

DIFFERENT = 1
OUTPUTS = {
    "trace": outputs.TRACE,
    "save": outputs.SAVED_RUN,
    "svg": outputs.PICTURE,
    "curve_svg": outputs.PICTURE,
    "csv": outputs.TABLE,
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
            say(*summary.lines(done), *outputs.written(typed, OUTPUTS))
    return DIFFERENT if done.difference else 0


def _trained(typed: Typed) -> Training:
    world = named_world(typed)
    request, student = api.set_up(typed["agent"], typed["against"], learner_options(typed))
    settings = request.settings(world)
    _refuse_impossible_outputs(settings, typed)
    outputs.check_outputs(typed, OUTPUTS)
    with (
        tracing(typed["trace"], world, settings) as on_updates,
        progress(settings.episodes, "sweeps" if settings.plans else "episodes") as show,
    ):
        return training.train(
            world,
            settings,
            request=request,
            student=student,
            by_episode=typed["json"],
            on_updates=on_updates,
            on_progress=show,
        )


def _refuse_impossible_outputs(settings: Settings, typed: Typed) -> None:
    if settings.plans and typed["trace"]:
        raise InputError(f"{settings.agent} sweeps all states at once and makes no moves to trace; see solve --sweeps")
    curve = outputs.curve_for(typed, "curve_svg")
    if settings.plans and curve not in (None, "error"):
        raise InputError(f"{settings.agent} plays no episodes, so its only curve is its error; leave out --curve")
    if curve == "error" and (reason := why_no_reference(settings, reference_rule(typed["against"]))):
        raise InputError(f"there is no error to draw. {reason}")


def _write_files(done: Training, typed: Typed) -> None:
    state = done.run.state
    if typed["save"]:
        from engine.run.saved import save_run

        save_run(done.run, typed["save"])
    outputs.write(typed["svg"], lambda: state_board(state))
    curve = typed["curve"] or most_telling(state.world, state.settings)
    outputs.write(typed["curve_svg"], lambda: run_curves([done.run], curve))
    outputs.write(typed["csv"], lambda: state_table(state))


def _document(done: Training) -> dict[str, Any]:
    state, settings = done.run.state, done.settings
    return {
        "settings": settings.in_force(),
        "steps": done.steps,
        "episodes": state.now.episode,
        "cut": state.truncated_episodes,
        "returns": numbers(done.returns),
        "lengths": done.lengths.tolist(),
        "values": grid(state.world, numbers(state.values)),
        "q": None if settings.predicts else q_grid(state.world, state.q),
        "greedy": asdict(done.greedy) | {"value": numbers(done.greedy.value), "regret": numbers(done.greedy.regret)},
        "rms_error": numbers(summary.rms_error(state)) if settings.predicts else None,
        "converged": state.has_settled if settings.plans else None,
        "difference": done.difference and _difference(done, done.difference),
        "hints": list(summary.hints(done).values()),
        "advice": as_words(done.advice) if done.advice else None,
    }


def _difference(done: Training, update: Update) -> dict[str, Any]:
    row, column = done.run.state.world.cell_of(update.state)
    place = {"step": update.step, "episode": update.episode, "row": row, "column": column, "action": update.action}
    return place | {"old": update.old, "yours": update.new, "expected": numbers(update.by_the_rule)}
