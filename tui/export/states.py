"""A learner's board, curve and table."""

from collections.abc import Sequence
from dataclasses import replace

from engine import solver
from engine.analysis.reference import ReferenceValues, best_policy, best_return, target_policy_of
from engine.arrays import Floats, Ints
from engine.run.run import Run
from engine.run.state import LearnerState
from engine.wording import counted
from engine.world.world import World
from tui.export.curves import SvgSeries, curves_svg
from tui.export.tables import table_csv
from tui.render.board.layer import BoardLayer
from tui.render.board.route import Leg, legs_of, path_in
from tui.render.board.scene import Numbers, Scene
from tui.reports.charts import SMOOTHING_SHARE, smoothed, title_of
from tui.reports.results import pairs


def run_files(runs: Sequence[Run], curve: str, show: str | None = None, layer: int = 0) -> dict[str, bytes]:
    """By the end of its name, as in `-board.svg`: each learner's board and table, and their curves on one plot."""
    files: dict[str, str] = {}
    for number, run in enumerate(runs, 1):
        which = f"-{number}" if len(runs) > 1 else ""
        files |= {
            f"-board{which}.svg": state_board(run.state, show, layer),
            f"-table{which}.csv": state_table(run.state),
        }
    files["-curve.svg"] = run_curves(runs, curve)
    return {suffix: text.encode() for suffix, text in files.items()}


def state_board(state: LearnerState, show: str | None = None, layer: int = 0) -> str:
    settings, world = state.settings, state.world
    done = counted(state.now.episode, "sweep" if settings.plans else "episode")
    path = () if settings.predicts else greedy_path(world, state.greedy)
    numbers = Numbers(q_of(state), state.values, state.visited.astype(int), shows_q=False if settings.plans else None)
    return numbers_board(world, layer, numbers, path, titled(world, f"{settings.title} after {done}"), show)


def numbers_board(world: World, layer: int, numbers: Numbers, path: Sequence[Leg], title: str, show: str | None) -> str:
    """`show` is as `--show` gives it. Without it there are arrows and values, or on a small level Q-values."""
    from tui.export.board import board_svg  # it brings in Rich, which a command without a picture can do without

    shown = replace(numbers, shows_q=show == "q-values") if show else numbers
    board = BoardLayer.of(world, layer)
    route = path_in(() if show == "values" else path, board.contents)
    scene = Scene(board, None if show == "arrows" else shown, None if show == "values" else numbers, path=route)
    return board_svg(scene, f"{title}, layer {layer}" if world.level.has_layers else title)


def state_table(state: LearnerState) -> str:
    return table_csv(state.world, q_of(state), state.values)


def run_curves(runs: Sequence[Run], kind: str) -> str:
    states = [run.state for run in runs]
    first, title = states[0], titled(states[0].world, title_of(kind, states[0].settings))
    if kind == "error":
        errors = [_errors(label, run) for label, run in zip(_labels(states), runs, strict=True)]
        return curves_svg(list(filter(None, errors)), title, "Sweep" if first.settings.plans else "Step", "RMS error")
    states = [state for state in states if not state.settings.plans]
    span = max(1, min(len(state.curve.episodes) for state in states) // SMOOTHING_SHARE)
    series = []
    for label, state in zip(_labels(states), states, strict=True):
        raw = state.curve.returns if kind == "return" else state.curve.lengths
        series.append(SvgSeries(label, state.curve.episodes, smoothed(raw, span), raw=raw if span > 1 else None))
    best = None
    # For a prediction it would be the return of the policy followed, which is not the best.
    if kind == "return" and not any(state.settings.predicts for state in states):
        best = best_return(first.world, first.settings, best_policy(first.world, first.settings.gamma))
    measure = "Return" if kind == "return" else "Moves"
    return curves_svg(series, title, "Episode", f"{measure} (running mean)" if span > 1 else measure, best)


def _errors(label: str, run: Run) -> SvgSeries | None:
    policy = target_policy_of(run.state, run.student.against if run.student else None)
    return None if isinstance(policy, str) else SvgSeries(label, *ReferenceValues.of(policy).error_curve(run.course()))


def q_of(state: LearnerState) -> Floats | None:
    return None if state.settings.predicts else state.q


def greedy_path(world: World, actions: Ints) -> Sequence[Leg]:
    """None where slip or gusts make one walk meaningless."""
    return () if world.drifts else legs_of(world, solver.walk(world, actions))


def titled(world: World, what: str) -> str:
    return f"{world.level.name}: {what}" if world.level.name else what


def _labels(states: Sequence[LearnerState]) -> list[str]:
    """Each rule's name, with the settings that tell it from the others."""
    in_force = [state.settings.in_force() for state in states]
    differing = {
        name for own in in_force for other in in_force for name in own if other.get(name, own[name]) != own[name]
    }
    apart = [{name: own[name] for name in own if name in differing - {"agent", "n"}} for own in in_force]
    return [" ".join([state.settings.title, *pairs(own)]) for state, own in zip(states, apart, strict=True)]
