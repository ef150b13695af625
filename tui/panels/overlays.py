"""From a learner and the chosen overlays to the scene on its board."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.algorithms.registry import Keeps
from engine.arrays import Floats
from engine.events import ENDED
from engine.level.level import Cell
from engine.run.state import LearnerState
from engine.runtime.agent import NO_ACTION
from engine.runtime.recording import PLANNED
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Mark, Numbers, Scene, Tint
from tui.render.palette import Palette
from tui.session.trainer import Trainer

VALUE_OVERLAYS = ("Q-values", "values", "visits", "exact values", "error", "no values")
NEED_REFERENCE = ("exact values", "error")
CURVES = ("return", "length", "error")
MOST_LIT = 2000


def cycled(choices: Sequence[str], chosen: str, direction: int = 1) -> str:
    return choices[(choices.index(chosen) + direction) % len(choices)]


@dataclass
class Overlays:
    values: str = VALUE_OVERLAYS[0]
    arrows: bool = True
    path: bool = True
    wrong: bool = False
    curve: str = CURVES[0]

    def next_values(self, direction: int = 1) -> None:
        self.values = cycled(VALUE_OVERLAYS, self.values, direction)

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
        scene = replace(scene, path=route.cells)
    if state.settings.plans:
        return scene
    moved = state.moved
    rests = lingers and not blurred and moved is not None and moved.events & ENDED
    at = state.world.landing_of(*moved[:3]) if moved and rests else state.world.cell_of(state.now.state)
    scene = replace(scene, agent=at, tints=_glows(state, palette))
    if not blurred and overlays.values in VALUE_OVERLAYS[:2]:
        scene = replace(scene, marks=_marks(state, palette, overlays.values == "values"))
    return scene if time is None else trainer.effects.over(scene, state, time, palette)


def learnt_numbers(state: LearnerState) -> Numbers:
    if state.settings.plans:
        return Numbers(state.q, state.values, None if state.now.step else np.zeros(state.world.states, dtype=int))
    if state.settings.predicts:
        return Numbers(values=state.q[:, 0], visits=state.visits)
    return Numbers(state.q, visits=state.visits)


def _numbers(overlay: str, state: LearnerState, learnt: Numbers, exact: Floats | None) -> Numbers | None:
    if overlay in ("Q-values", "values"):
        return replace(learnt, shows_q=overlay == "Q-values")
    if overlay == "visits" and not state.settings.plans:
        return Numbers(values=state.visits, visits=state.visits)
    if exact is None or overlay not in NEED_REFERENCE:
        return None
    table = None if state.settings.predicts else exact
    if overlay == "exact values":
        return Numbers(table, exact[:, 0] if table is None else None)
    return Numbers(state.q, exact=exact, shows_q=table is not None)


def _glows(state: LearnerState, palette: Palette) -> list[Tint]:
    """Live traces, the cells of an n-step target, and the cells that planning has just updated."""
    states, strengths = state.live_traces()
    if not len(states):
        planned = [update.state for update in state.updates if update.kind == PLANNED]
        states = np.array(planned, dtype=int) if planned else state.spanned_states()
        strengths = np.full(len(states), 0.7)
    if not len(states):
        return []
    return [Tint(state.world.cells[states[-MOST_LIT:]], 0.8 * np.sqrt(strengths[-MOST_LIT:]), palette.glow)]


def _marks(state: LearnerState, palette: Palette, by_cell: bool) -> list[Mark]:
    if not state.updates:
        return []
    update, world = state.updates[0], state.world
    marks = [(update.state, update.action, palette.updated)]
    if update.ahead_state != world.end:
        action = state.q[update.ahead_state].argmax() if update.ahead_action == NO_ACTION else update.ahead_action
        if update.ahead_action != NO_ACTION or state.q[update.ahead_state, action] == update.ahead_value:
            marks.insert(0, (update.ahead_state, int(action), palette.ahead))
    if state.settings.predicts:
        return [Mark(world.cell_of(at), None, colour) for at, _, colour in marks]
    return [] if by_cell else [Mark(world.cell_of(at), action, colour) for at, action, colour in marks]
