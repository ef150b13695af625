"""A learner's board, curve and table."""

from collections.abc import Sequence
from dataclasses import replace

from engine import solver
from engine.analysis.curves import BY_MOVE, curve_of
from engine.analysis.reference import best_policy, best_return, why_no_reference
from engine.arrays import Floats, Ints
from engine.run.run import Run
from engine.run.state import LearnerState
from engine.wording import counted
from engine.world.world import World
from tui.export.axes import AS_IT_COMES, Framing
from tui.export.curves import SvgSeries, curves_svg
from tui.export.tables import table_csv
from tui.render.board.layer import BoardLayer
from tui.render.board.route import Leg, legs_of, path_in
from tui.render.board.scene import Numbers, Scene
from tui.reports.charts import SMOOTHING_SHARE, in_its_unit, measure_of, smoothed, title_of, wall_changes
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


def state_board(state: LearnerState, show: str | None = None, layer: int = 0, title: str | None = None) -> str:
    settings, world = state.settings, state.world
    done = counted(state.now.episode, "sweep" if settings.plans else "episode")
    path = () if settings.predicts else greedy_path(world, state.greedy)
    numbers = Numbers(q_of(state), state.values, state.visited.astype(int), shows_q=False if settings.plans else None)
    return numbers_board(world, layer, numbers, path, title or titled(world, f"{settings.title} after {done}"), show)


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


def run_curves(runs: Sequence[Run], kind: str, framing: Framing = AS_IT_COMES) -> str:
    """Of those runs that have such a curve."""
    first, title = runs[0].state, titled(runs[0].state.world, title_of(kind, runs[0].state.settings))
    labelled = zip(_labels([run.state for run in runs]), runs, strict=True)
    series = [SvgSeries(label, *in_its_unit(kind, curve_of(run, kind))) for label, run in labelled if _has(run, kind)]
    if kind == "error" or kind in BY_MOVE:
        across = "Move" if kind in BY_MOVE else "Sweep" if first.settings.plans else "Step"
        changes = () if first.settings.plans else wall_changes(first.world)
        return curves_svg(series, title, across, measure_of(kind), framing=framing, changes=changes)
    span = max(1, min(len(one.y) for one in series) // SMOOTHING_SHARE)
    series = [replace(one, y=smoothed(one.y, span), raw=one.y if span > 1 else None) for one in series]
    best = None
    # For a prediction it would be the return of the policy followed, which is not the best.
    if kind == "return" and not any(run.state.settings.predicts for run in runs):
        best = best_return(first.world, first.settings, best_policy(first.world, first.settings.gamma))
    measure = measure_of(kind) + (" (running mean)" if span > 1 else "")
    changes = wall_changes(first.world, first.curve.episodes, first.curve.lengths)
    return curves_svg(series, title, "Episode", measure, best, (), framing, changes)


def _has(run: Run, kind: str) -> bool:
    if kind == "error":
        return why_no_reference(run.state.settings, run.student.against if run.student else None) is None
    return not run.state.settings.plans


def q_of(state: LearnerState) -> Floats | None:
    return None if state.settings.predicts else state.q


def greedy_path(world: World, actions: Ints) -> Sequence[Leg]:
    """None where slip or gusts make one walk meaningless."""
    return () if world.drifts else legs_of(world, solver.walk(world, actions))


def titled(world: World, what: str) -> str:
    return f"{world.level.name}: {what}" if world.level.name else what


def _labels(states: Sequence[LearnerState]) -> list[str]:
    """Each rule's name, with the settings that tell it from the others."""
    in_force = [state.settings.in_full() for state in states]
    differing = {
        name for own in in_force for other in in_force for name in own if other.get(name, own[name]) != own[name]
    }
    apart = [{name: own[name] for name in own if name in differing - {"agent", "n"}} for own in in_force]
    return [" ".join([state.settings.title, *pairs(own)]) for state, own in zip(states, apart, strict=True)]
