"""From a learner and the chosen overlays to the scene on its board."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.algorithms.registry import Keeps
from engine.analysis import curves
from engine.arrays import Floats, Ints
from engine.events import CAUGHT, ENDED, FELL, WARPED, WON
from engine.level.level import Cell, Kind
from engine.run.state import LearnerState
from engine.runtime.agent import NO_ACTION
from engine.runtime.recording import PLANNED
from engine.world.world import NO_STATE
from tui.panels.features import feature_numbers, features_at, spread_tints
from tui.panels.layers import agents_layer, agents_state
from tui.render.board.layer import BoardLayer
from tui.render.board.route import Leg, path_in
from tui.render.board.scene import Figure, Mark, Numbers, Pose, Scene, Tint
from tui.render.palette import Palette
from tui.session.effects import creatures_after, heading_of
from tui.session.trainer import Trainer

VALUE_OVERLAYS = ("values", "Q-values", "visits", "exact values", "error", "no values")
# With features, these come after the error. The first two are its parts.
UNLEARNT, UNREPRESENTABLE, FEATURE = FEATURE_OVERLAYS = "not yet learnt", "beyond the features", "feature"
ERRORS = ("error", UNLEARNT, UNREPRESENTABLE)
NEED_REFERENCE = ("exact values", *ERRORS)
ACTION = "action"  # the curve of one action, at the chosen cell
CURVES = (*curves.CURVES, ACTION)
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
    pinned: int | None = None  # the layer to show, in place of the agent's
    feature: int = 0  # counts round those of the chosen cell
    action: int = 0  # likewise

    def layer_of(self, state: LearnerState, blurred: bool, lingers: bool) -> int:
        """A run that is too fast to follow, or a planner, is shown in one layer from the start of an episode."""
        if self.pinned is not None and self.pinned < len(state.world.layers):
            return self.pinned
        return state.world.fullest_layer if blurred or state.settings.plans else agents_layer(state, lingers)

    def shown_in(self, scene: Scene | None) -> str:
        return self.values or ("Q-values" if scene and scene.shows_q else "values")

    def exported(self, scene: Scene | None) -> str:
        """The choice of `--show` that is most like the screen."""
        shown = {"Q-values": "q-values", "no values": "arrows"}.get(self.shown_in(scene))
        return shown or ("both" if self.arrows else "values")

    def next_values(self, scene: Scene | None, direction: int = 1, has_features: bool = False) -> None:
        shown = self.shown_in(scene)
        more = FEATURE_OVERLAYS if has_features or shown in FEATURE_OVERLAYS else ()
        self.values = cycled((*VALUE_OVERLAYS[:-1], *more, VALUE_OVERLAYS[-1]), shown, direction)

    def next_feature(self) -> None:
        self.values, self.feature = FEATURE, self.feature + (self.values == FEATURE)

    def next_action(self) -> None:
        self.curve, self.action = ACTION, self.action + (self.curve == ACTION)

    def feature_in(self, state: LearnerState, cursor: Cell | None, layer: int) -> int | None:
        """The one to show: a feature of the cursor's cell, or else of the agent's."""
        if self.values != FEATURE or state.basis is None:
            return None
        at = state.world.state_of(
            cursor or state.world.cell_of(state.moved.state if state.moved else state.now.state), layer
        )
        features = features_at(state.basis, state.world.states_in(layer).start if at == NO_STATE else at)
        return features[self.feature % len(features)]

    def curve_in(self, state: LearnerState, cursor: Cell | None) -> str:
        """By its name after `--curve`. An action is one of those at the cursor, or else at the start."""
        if self.curve != ACTION:
            return self.curve
        world = state.world
        at = np.append(np.flatnonzero((world.cells == (cursor or -1)).all(axis=1)), world.starts)[0]
        actions = np.flatnonzero(world.allowed[at])
        return curves.ActionAt(world.cell_of(at), world.actions[actions[self.action % len(actions)]].name).curve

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
    nearest = trainer.analysis.nearest(state) if overlays.values in (UNLEARNT, UNREPRESENTABLE) else None
    numbers = _numbers(overlays.values, state, learnt, reference.q if reference else None, nearest)
    arrows = learnt
    if state.settings.rule.keeps is Keeps.POLICY:
        arrows = Numbers(best=state.sweep.chances > 0)
    if reference and overlays.values == "exact values" and not state.settings.predicts:
        arrows = Numbers.solved(reference.solution)
    layer = BoardLayer.of(state.world, overlays.layer_of(state, blurred, lingers))
    if state.basis and (feature := overlays.feature_in(state, cursor, layer.number)) is not None:
        numbers, arrows = feature_numbers(state.basis, feature), Numbers()
    scene = Scene(layer, numbers, arrows if overlays.arrows else None, cursor=cursor)
    if reference and arrows is learnt and (overlays.wrong or overlays.values in ERRORS):
        scene = replace(scene, wrong=~reference.solution.best)
    if overlays.path and arrows is learnt:
        scene = replace(scene, path=path_in(greedy_legs(trainer, blurred, lingers), layer.contents))
    if state.settings.plans:
        return scene
    if state.world.layers[agents_layer(state, lingers and not blurred)].progress != layer.contents.progress:
        return scene  # the agent is not here
    glows = [] if blurred and trainer.run.is_over else _glows(state, layer.number, palette)
    if not blurred and overlays.values != FEATURE:
        glows += spread_tints(state, layer.number, palette)
    if lingers and not blurred and state.moved and state.moved.events & CAUGHT:
        scene = replace(scene, creatures=creatures_after(state.world, state.moved))
    scene = replace(scene, agent=_figure(state, lingers and not blurred), tints=glows)
    if not blurred and overlays.values in (None, "values", "Q-values"):
        scene = replace(scene, marks=_marks(state, palette))
    return scene if time is None else trainer.effects.over(scene, time, palette)


def greedy_legs(trainer: Trainer, blurred: bool, lingers: bool) -> Sequence[Leg]:
    """From the start or, where chance decides so much that one start says little, from where the agent is."""
    state, level = trainer.state, trainer.state.world.level
    if state.settings.predicts:
        return ()
    has_wanderer = level.has(Kind.MONSTER) and state.world.as_meant.sum() > 1
    is_chancy = level.has_passenger or level.starts == "anywhere" or has_wanderer
    start = agents_state(state, lingers) if is_chancy and not blurred and not state.settings.plans else None
    route = trainer.analysis.route(state, start)
    return route.legs if route else ()


def _figure(state: LearnerState, lingers: bool) -> Figure:
    world, moved = state.world, state.moved
    if moved and moved.events & ENDED and lingers:
        return Figure(*world.landing_of(*moved[:3]), Pose.HAPPY if moved.events & WON else Pose.HURT)
    has_walked = moved and not moved.events & (ENDED | FELL | WARPED)
    return Figure(
        *world.cell_of(state.now.state), Pose.facing(heading_of(world, moved) if moved and has_walked else (1, 0))
    )


def learnt_numbers(state: LearnerState) -> Numbers:
    if state.settings.plans:
        visits = None if state.now.step else np.zeros(state.world.states, dtype=int)
        return Numbers(state.q, state.values, visits, shows_q=False)
    visits = state.visited.astype(int) if state.basis or isinstance(state.settings.q0, str) else state.visits
    return Numbers(values=state.q[:, 0], visits=visits) if state.settings.predicts else Numbers(state.q, visits=visits)


def _numbers(
    overlay: str | None, state: LearnerState, learnt: Numbers, exact: Floats | None, nearest: Floats | None
) -> Numbers | None:
    """`nearest` is as near to `exact` as the learner's values can be."""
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
    own, other = {UNLEARNT: (state.q, nearest), UNREPRESENTABLE: (nearest, exact)}.get(overlay, (state.q, exact))
    return None if own is None or other is None else Numbers(own, exact=other, shows_q=False if table is None else None)


def _glows(state: LearnerState, layer: int, palette: Palette) -> list[Tint]:
    """Live traces, the cells of an n-step target, the cells that planning has just updated, and those in its queue."""
    states, strengths = state.live_traces()
    if not len(states):
        planned = [update.state for update in state.updates if update.kind == PLANNED]
        states = np.array(planned, dtype=int) if planned else state.spanned_states()
        strengths = np.full(len(states), 0.7)
    queued, _, priorities = state.queued()
    urgency = 0.15 + 0.85 * priorities / priorities.max(initial=1e-300)
    return [
        *_lit(state, layer, queued[::-1], urgency[::-1], palette.accent),
        *_lit(state, layer, states, strengths, palette.glow),
    ]


def _lit(state: LearnerState, layer: int, states: Ints, strengths: Floats, colour: int) -> list[Tint]:
    progress = state.world.layers.progress_numbers
    is_here = progress[state.world.layer_of[states]] == progress[layer]
    states, strengths = states[is_here], strengths[is_here]
    if not len(states):
        return []
    return [Tint(state.world.cells[states[-MOST_LIT:]], 0.6 * np.sqrt(strengths[-MOST_LIT:]), colour)]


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
