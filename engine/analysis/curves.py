"""The curves that can be drawn of a run, by name."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.analysis.reference import ReferenceValues, target_policy_of
from engine.arrays import Bools, Floats, Ints
from engine.errors import InputError, suggestion
from engine.level.level import Cell, place
from engine.run.learner import Breakpoint
from engine.run.run import Run
from engine.run.state import LearnerState
from engine.world.world import World

BY_EPISODE, BY_MOVE = ("return", "length"), ("cumulative-reward", "episodes")
CURVES = (*BY_EPISODE, "error", *BY_MOVE)
ACTION = "action:R,C,NAME"
REPLAY_SLICE = 1 << 16


class Points(NamedTuple):
    x: Floats | Ints
    y: Floats
    band: Floats | None = None  # of a mean over runs: half the height of its 95% interval


class ActionAt(NamedTuple):
    """An action at a cell, in any layer."""

    cell: Cell
    action: str

    @property
    def curve(self) -> str:
        return f"action:{self.cell[0]},{self.cell[1]},{self.action}"

    def __str__(self) -> str:
        return f"{self.action} at {place(self.cell)}"

    def states(self, world: World) -> Bools:
        return np.asarray((world.cells == self.cell).all(axis=1))

    def share_of(self, tally: Ints, world: World) -> Floats:
        """From counts whose last axis is the action. NaN where the agent was not there."""
        visits = tally.sum(axis=-1)
        taken = tally[..., [action.name for action in world.actions].index(self.action)]
        return np.asarray(taken / np.where(visits > 0, visits, np.nan))


def choice_in(curve: str) -> ActionAt | None:
    match = re.fullmatch(r"action: *([0-9]{1,9}) *, *([0-9]{1,9}) *, *(.+)", curve)
    return match and ActionAt((int(match[1]), int(match[2])), match[3])


def checked_curve(text: str, world: World) -> str:
    curve = str(text).strip().lower()
    if curve in CURVES:
        return curve
    if not curve.startswith("action"):
        raise InputError(f"unknown curve {text}; {suggestion(curve, (*CURVES, ACTION))}")
    if (choice := choice_in(curve)) is None:
        raise InputError(f"write that curve as {ACTION}, such as action:0,2,left, not {text}")
    if not choice.states(world).any():
        raise InputError(f"the agent never chooses an action at {place(choice.cell)}; name a cell that it can stand on")
    names = {action.name.replace(" ", "-"): action.name for action in world.actions}
    if (name := choice.action.replace(" ", "-")) not in names:
        raise InputError(f"this level has no action {choice.action}; {suggestion(name, names)}")
    return choice._replace(action=names[name]).curve


def curve_of(run: Run, curve: str) -> Points:
    state = run.state
    if curve == "error":
        if isinstance(policy := target_policy_of(state, run.student.against if run.student else None), str):
            raise InputError(f"there is no error to draw. {policy}")
        return Points(*ReferenceValues.of(policy).error_curve(run.course()))
    if state.settings.plans:
        raise InputError(f"{state.settings.agent} plays no episodes, so its only curve is its error")
    return choice_curve(run.fork(), choice) if (choice := choice_in(curve)) else kept_curve(state, curve)


def kept_curve(state: LearnerState, curve: str) -> Points:
    """One that needs only what the state holds. Against moves, it has a point for each bin of episodes and for now."""
    episodes, returns, lengths, _ = state.curve
    if curve in BY_EPISODE:
        return Points(episodes, returns if curve == "return" else lengths)
    sizes, now = np.diff(episodes, prepend=0), state.now
    moves = np.concatenate([[0], np.rint(np.cumsum(lengths * sizes)), [now.step]])
    gained, in_all = (
        (episodes, now.episode) if curve == "episodes" else (np.cumsum(returns * sizes), state.total_reward)
    )
    is_new = np.diff(moves, prepend=-1) > 0
    return Points(moves[is_new], np.concatenate([[0], gained, [in_all]]).astype(float)[is_new])


def choice_curve(run: Run, choice: ActionAt, cancelled: Callable[[], bool] = lambda: False) -> Points:
    """By episode: the share of the visits to a cell on which an action was taken. Replays the run, so give a fork."""
    world, episodes, shift = run.state.world, run.state.curve.episodes, run.state.now.curve_shift
    end, tally = run.step - run.state.now.length, np.zeros((len(episodes), world.action_count), dtype=np.int64)
    run.restore(run.checkpoints.latest_by(0))
    while run.step < end and not cancelled():
        moves, then = min(end, run.next_change, run.step + REPLAY_SLICE) - run.step, run.state.world
        counts = (tally, shift) if then.actions == world.actions else None
        run.advance(moves, stop_at=Breakpoint(states=choice.states(then), tally=counts))
    shares = choice.share_of(tally, world)
    return Points(episodes[~np.isnan(shares)], shares[~np.isnan(shares)])
