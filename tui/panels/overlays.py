"""From a learner and the chosen overlays to the scene on its board."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.algorithms.registry import Keeps
from engine.arrays import Floats
from engine.events import ENDED, FELL, WON
from engine.level.level import Cell
from engine.run.state import LearnerState
from engine.runtime.agent import NO_ACTION
from engine.runtime.recording import PLANNED
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Figure, Mark, Numbers, Pose, Scene, Tint
from tui.render.palette import Palette
from tui.session.effects import heading_of
from tui.session.trainer import Trainer

VALUE_OVERLAYS = ("values", "Q-values", "visits", "exact values", "error", "no values")
NEED_REFERENCE = ("exact values", "error")
CURVES = ("return", "length", "error")
MOST_LIT = 2000


def cycled(choices: Sequence[str], chosen: str, direction: int = 1) -> str:
    return choices[(choices.index(chosen) + direction) % len(choices)]


@dataclass
class Overlays:
    values: str | None = None  # until one is chosen: Q-values where they have air round them, and otherwise values
    arrows: bool = True
    path: bool = True
    wrong: bool = False
    curve: str = CURVES[0]

    def shown_in(self, scene: Scene | None) -> str:
        return self.values or ("Q-values" if scene and scene.shows_q else "values")

    def exported(self, scene: Scene | None) -> str:
        """The choice of `--show` that is most like the screen."""
        shown = {"Q-values": "q-values", "no values": "arrows"}.get(self.shown_in(scene))
        return shown or ("both" if self.arrows else "values")

    def next_values(self, scene: Scene | None, direction: int = 1) -> None:
        self.values = cycled(VALUE_OVERLAYS, self.shown_in(scene), direction)

    def toggle(self, name: str) -> None:
        setattr(self, name, not getattr(self, name))

    def next_curve(self) -> None:
        self.curve = cycled(CURVES, self.curve)

    @property
    def needs_reference(self) -> bool:
        return self.wrong or self.values in NEED_REFERENCE


def scene_of(
    trainer: Trainer,
    overlays: Overlays,
    palette: Palette,
    time: float | None,
    cursor: Cell | None,
    blurred: bool,
    lingers: bool = False,
) -> Scene:
    """Without a `time` nothing is animated. A `blurred` run is too fast for one move's highlights to mean anything.

    If it `lingers`, the agent stays where its episode ended until its next move.
    """
    state, learnt = trainer.state, learnt_numbers(trainer.state)
    reference = trainer.analysis.reference(state) if overlays.needs_reference else None
    numbers = _numbers(overlays.values, state, learnt, reference.q if reference else None)
    arrows = learnt
    if state.settings.rule.keeps is Keeps.POLICY:
        arrows = Numbers(best=state.sweep.chances > 0)
    if reference and overlays.values == "exact values" and not state.settings.predicts:
        arrows = Numbers.solved(reference.solution)
    scene = Scene(BoardLayer.of(state.world), numbers, arrows if overlays.arrows else None, cursor=cursor)
    if reference and arrows is learnt and (overlays.wrong or overlays.values == "error"):
        scene = replace(scene, wrong=~reference.solution.best)
    if overlays.path and arrows is learnt and not state.settings.predicts and (route := trainer.analysis.route(state)):
        scene = replace(scene, path=route.learnt)
    if state.settings.plans:
        return scene
    glows = [] if blurred and trainer.run.is_over else _glows(state, palette)
    scene = replace(scene, agent=_figure(state, lingers and not blurred), tints=glows)
    if not blurred and overlays.values in (None, "values", "Q-values"):
        scene = replace(scene, marks=_marks(state, palette))
    return scene if time is None else trainer.effects.over(scene, time, palette)


def _figure(state: LearnerState, lingers: bool) -> Figure:
    world, moved = state.world, state.moved
    if moved and moved.events & ENDED and lingers:
        return Figure(*world.landing_of(*moved[:3]), Pose.HAPPY if moved.events & WON else Pose.HURT)
    has_walked = moved and not moved.events & (ENDED | FELL)
    return Figure(
        *world.cell_of(state.now.state), Pose.facing(heading_of(world, moved) if moved and has_walked else (1, 0))
    )


def learnt_numbers(state: LearnerState) -> Numbers:
    if state.settings.plans:
        visits = None if state.now.step else np.zeros(state.world.states, dtype=int)
        return Numbers(state.q, state.values, visits, shows_q=False)
    if state.settings.predicts:
        return Numbers(values=state.q[:, 0], visits=state.visits)
    return Numbers(state.q, visits=state.visits)


def _numbers(overlay: str | None, state: LearnerState, learnt: Numbers, exact: Floats | None) -> Numbers | None:
    if overlay is None:
        return learnt
    if overlay in ("Q-values", "values"):
        return replace(learnt, shows_q=overlay == "Q-values")
    if overlay == "visits" and not state.settings.plans:
        return Numbers(values=state.visits, visits=state.visits)
    if exact is None or overlay not in NEED_REFERENCE:
        return None
    table = None if state.settings.predicts else exact
    if overlay == "exact values":
        return Numbers(table, exact[:, 0] if table is None else None)
    return Numbers(state.q, exact=exact, shows_q=False if table is None else None)


def _glows(state: LearnerState, palette: Palette) -> list[Tint]:
    """Live traces, the cells of an n-step target, and the cells that planning has just updated."""
    states, strengths = state.live_traces()
    if not len(states):
        planned = [update.state for update in state.updates if update.kind == PLANNED]
        states = np.array(planned, dtype=int) if planned else state.spanned_states()
        strengths = np.full(len(states), 0.7)
    if not len(states):
        return []
    return [Tint(state.world.cells[states[-MOST_LIT:]], 0.6 * np.sqrt(strengths[-MOST_LIT:]), palette.glow)]


def _marks(state: LearnerState, palette: Palette) -> list[Mark]:
    """The value learnt from, unless it is a mean or a later one, and then the value updated."""
    if not state.updates:
        return []
    update, world = state.updates[0], state.world
    marks = [(update.state, update.action, palette.updated)]
    if update.ahead_state != world.end:
        action = state.q[update.ahead_state].argmax() if update.ahead_action == NO_ACTION else update.ahead_action
        if update.ahead_action != NO_ACTION or state.q[update.ahead_state, action] == update.ahead_value:
            marks.insert(0, (update.ahead_state, int(action), palette.ahead))
    return [mark_at(state, *mark) for mark in marks]


def mark_at(state: LearnerState, at: int, action: int, colour: int) -> Mark:
    if state.settings.predicts:
        return Mark(state.world.cell_of(at), None, float(state.values[at]), colour)
    return Mark(state.world.cell_of(at), action, float(state.q[at, action]), colour)
