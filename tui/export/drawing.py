"""`gridtui.draw`: any result as a picture that a notebook shows."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine import api
from engine.analysis.curves import CURVES, checked_curve
from engine.analysis.reference import why_no_reference
from engine.errors import InputError, suggestion
from engine.experiment.batch import Result
from engine.files import write_atomically
from engine.training import Training
from engine.world.world import World
from tui.export import results, states
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Numbers, Scene

BOARDS = ("values", "arrows", "both", "q-values")
NOTEBOOK_WIDTH = 720


@dataclass(frozen=True, repr=False)
class Drawing:
    svg: str
    title: str

    def __repr__(self) -> str:
        return f"<picture of {self.title}; .save(path) writes it as SVG>"

    def _repr_svg_(self) -> str:
        """Narrower than on a slide."""
        return self.svg.replace("<svg ", f'<svg style="max-width:min(100%,{NOTEBOOK_WIDTH}px);height:auto" ', 1)

    def save(self, path: str | os.PathLike[str]) -> None:
        if Path(path).suffix.lower() != ".svg":
            raise InputError(f"a picture is saved as SVG; name it {Path(path).stem}.svg", file=os.fspath(path))
        write_atomically(path, self.svg.encode())


def draw(subject: object, show: str | None = None) -> Drawing:
    """A level, a run, a solution or a comparison. `show` chooses what is on the tiles, or a curve in their place."""
    if isinstance(subject, Training):
        world = subject.run.state.world
        if (shown := _chosen(show, (*BOARDS, *CURVES))) and shown not in BOARDS:
            curve = _curve_of(subject, checked_curve(shown, world))
            return Drawing(states.run_curves([subject.run], curve), states.titled(world, "a curve"))
        return Drawing(
            states.state_board(subject.run.state, show, subject.layer), states.titled(world, subject.settings.title)
        )
    if isinstance(subject, api.Exact):
        return Drawing(exact_board(subject, _chosen(show, BOARDS)), states.titled(subject.world, subject.subject))
    compared = [subject] if isinstance(subject, Result) else subject
    if isinstance(compared, Sequence) and compared and all(isinstance(one, Result) for one in compared):
        title = states.titled(compared[0].configuration.world, "a comparison")
        return Drawing(results.results_svg(compared, _chosen(show, CURVES)), title)
    level = getattr(getattr(subject, "unwrapped", None), "world", subject)
    if not isinstance(level, str | os.PathLike | World):
        raise InputError(f"draw takes a level, a run, a solution or a comparison, not {type(subject).__name__}")
    if show is not None:
        raise InputError("a level has no numbers to show; draw a run or a solution of it")
    return _level(api.load(level))


def exact_board(exact: api.Exact, show: str | None, title: str | None = None) -> str:
    """A policy's values, and those after a number of sweeps, are not the highest Q, so Q is not drawn with them."""
    world, found = exact.world, exact.by_state
    is_greedy = not (exact.follow or exact.epsilon) and exact.sweeps is None
    path = () if exact.follow else states.greedy_path(world, found.policy)
    shown = Numbers(found.q if is_greedy or show == "q-values" else None, found.values, best=found.best)
    return states.numbers_board(world, exact.layer, shown, path, title or states.titled(world, exact.subject), show)


def _chosen(show: str | None, choices: Sequence[str]) -> str | None:
    is_an_action = CURVES[0] in choices and str(show).startswith("action:")
    if show is not None and show not in choices and not is_an_action:
        raise InputError(f"cannot show {show} of this; {suggestion(str(show), choices)}")
    return show


def _curve_of(done: Training, curve: str) -> str:
    if done.settings.plans and curve != "error":
        raise InputError(f"{done.settings.agent} plays no episodes, so its only curve is its error")
    against = done.run.student.against if done.run.student else None
    if curve == "error" and (reason := why_no_reference(done.settings, against)):
        raise InputError(f"there is no error to draw. {reason}")
    return curve


def _level(world: World) -> Drawing:
    from tui.export.board import board_svg

    name = world.level.name or "a level"
    return Drawing(board_svg(Scene(BoardLayer.of(world)), world.level.name), name)
