"""The agent's glide, poses and trail, popups and sparks. They follow the run and never hold it up."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Ints
from engine.events import (
    BLOWN,
    BUMPED,
    CAUGHT,
    ENDED,
    FELL,
    LOST,
    MISTAKEN,
    SERVED,
    SLIPPED,
    TOOK,
    TRUNCATED,
    WARPED,
    WON,
)
from engine.level.level import Cell
from engine.run.state import LearnerState
from engine.runtime.records import Moved
from engine.wording import signed
from engine.world.layers import name_at
from engine.world.world import NO_STATE, World
from tui.render.board.scene import Creature, Figure, Popup, Pose, Scene, Spark, Tint, creatures_of
from tui.render.colour import WHITE
from tui.render.palette import Palette

TRAIL = 3
LONGEST_GLIDE = 0.16
POPUP_SECONDS = 0.8
FLASH_SECONDS = 0.35
RIPPLE_SECONDS, MOST_TURNED = 1.4, 20_000
BUMP_REACH = 0.25
LONGEST_FLOW = 0.45
HOPS, HOP_HEIGHT, CONFETTI = 2, 0.2, 10
JUMPS = ENDED | FELL | WARPED | TRUNCATED  # after which the agent is somewhere else


class Seen(NamedTuple):
    """A move as it is animated."""

    at: float
    lasts: float  # seconds until the next
    origin: Cell
    landing: Cell
    heading: tuple[int, int]
    events: int
    caption: str
    arrival: Cell  # beyond a portal
    creatures: tuple[Sequence[Creature], Sequence[Creature]]  # before and after
    turned: Ints  # the cells whose arrows point another way now that something is taken or set down

    @property
    def glide(self) -> float:
        return min(LONGEST_GLIDE, self.lasts)


class Effects:
    def __init__(self) -> None:
        self._moves: deque[Seen] = deque(maxlen=TRAIL)
        self._news: Seen | None = None  # the latest move that changed what the agent has, which outlasts the trail

    def clear(self) -> None:
        self._moves.clear()
        self._news = None

    def show(self, state: LearnerState, time: float, seconds_to_next: float) -> None:
        world, moved = state.world, state.moved
        if moved is None:
            return
        if self._moves and self._moves[-1].events & JUMPS:
            self._moves = deque([self._moves[-1]], maxlen=TRAIL)
        landing = world.landing_of(moved.state, moved.action, moved.outcome)
        origin, heading = world.cell_of(moved.state), heading_of(world, moved)
        arrival = world.cell_of(moved.next_state) if moved.events & WARPED and not moved.events & ENDED else landing
        creatures = creatures_of(world.level, world.layers[world.layer_of[moved.state]]), creatures_after(world, moved)
        told = moved.events, _caption(world, moved), arrival, creatures, _turned(state, moved)
        self._moves.append(Seen(time, seconds_to_next, origin, landing, heading, *told))
        self._news = self._moves[-1] if moved.events & (TOOK | SERVED) and not moved.events & ENDED else self._news

    def is_active(self, time: float) -> bool:
        is_rippling = self._news is not None and time < self._news.at + RIPPLE_SECONDS
        return is_rippling or (bool(self._moves) and time < self._moves[-1].at + POPUP_SECONDS)

    def over(self, scene: Scene, time: float, palette: Palette) -> Scene:
        """A scene's own tints, such as traces, are shown in place of the trail."""
        tints = [*(scene.tints or self.tints(time, palette)), *_ripple(self._news, time, palette)]
        scene = replace(scene, tints=tints, popups=self.popups(time, palette))
        if not self._moves or time >= self._moves[-1].at + POPUP_SECONDS:
            return scene
        move = self._moves[-1]
        if list(scene.monsters) == list(move.creatures[1]):  # unless the board is pinned to another layer
            scene = replace(scene, creatures=_prowling(move, time - move.at))
        sparks = [*_flow(move, scene, time - move.at), *_confetti(move, time - move.at, palette)]
        return replace(scene, agent=_figure(move, time - move.at), sparks=sparks)

    def tints(self, time: float, palette: Palette) -> list[Tint]:
        moves = [move for move in self._moves if not move.events & JUMPS or move is self._moves[-1]]
        if not moves:
            return []
        # It fades in a few steps, since every change repaints its rows.
        left = max(0, math.ceil(TRAIL * (1 - (time - moves[-1].at) / POPUP_SECONDS))) / TRAIL
        fading = 0.35 * left * 0.5 ** np.arange(len(moves))[::-1]
        tints = [Tint(np.array([move.origin for move in moves]), fading, palette.agent)]
        for move in self._moves:
            if move.events & (ENDED | FELL) and 0 <= (age := (time - move.at - move.glide) / FLASH_SECONDS) < 1:
                colour = WHITE if move.events & WON else palette.bad
                tints.append(Tint(np.array([move.landing]), np.array([0.7 * (1 - age)]), colour))
        return tints

    def popups(self, time: float, palette: Palette) -> list[Popup]:
        live = [move for move in self._moves if move.caption and time < move.at + POPUP_SECONDS][-2:]
        return [
            Popup(move.landing, move.caption, _colour(move, palette), (time - move.at) / POPUP_SECONDS) for move in live
        ]


def heading_of(world: World, moved: Moved) -> tuple[int, int]:
    return world.headings[moved.action][moved.outcome].direction


def creatures_after(world: World, moved: Moved) -> list[Creature]:
    """The table has no layer for after a catch, so then the nearest monster is put on the agent."""
    has_ended = moved.next_state == world.end
    creatures = creatures_of(world.level, world.layers[world.layer_of[moved.state if has_ended else moved.next_state]])
    if moved.events & CAUGHT:
        row, column = world.landing_of(*moved[:3])
        nearest = min(creatures, key=lambda one: abs(one.row - row) + abs(one.column - column))
        creatures[creatures.index(nearest)] = nearest._replace(row=row, column=column)
    return creatures


def _prowling(move: Seen, age: float) -> list[Creature]:
    left = max(0.0, 1 - age / move.glide)
    return [
        new._replace(row=new.row + (old.row - new.row) * left, column=new.column + (old.column - new.column) * left)
        for old, new in zip(*move.creatures, strict=True)
    ]


def _turned(state: LearnerState, moved: Moved) -> Ints:
    world = state.world
    if not moved.events & (TOOK | SERVED) or moved.events & ENDED or state.settings.predicts:
        return world.cells[:0]
    old, new = (world.state_grid(int(world.layer_of[one])).ravel() for one in (moved.state, moved.next_state))
    old, new = (states[(old != NO_STATE) & (new != NO_STATE)][:MOST_TURNED] for states in (old, new))
    differs = state.q[old].argmax(axis=1) != state.q[new].argmax(axis=1)
    return np.asarray(world.cells[new[differs & (state.visits[old] > 0) & (state.visits[new] > 0)]])


def _ripple(move: Seen | None, time: float, palette: Palette) -> list[Tint]:
    """A wave of light goes out from what was taken, over the cells whose arrows have turned."""
    if move is None or not len(move.turned) or time >= move.at + RIPPLE_SECONDS:
        return []
    distances = np.abs(move.turned - move.landing).sum(axis=1)
    lit_for = 2 * (time - move.at) / RIPPLE_SECONDS - distances / (distances.max() + 1)
    return [Tint(move.turned, np.where(lit_for >= 0, 0.75 * np.ceil(4 * (1 - lit_for).clip(0)) / 4, 0), palette.glow)]


def _figure(move: Seen, age: float) -> Figure:
    share, after = min(1.0, age / move.glide), max(0.0, age - move.glide) / (POPUP_SECONDS - move.glide)
    (row, column), (down, right) = move.origin, np.subtract(move.landing, move.origin).tolist()
    if move.origin == move.landing and move.events & BUMPED:
        (down, right), share = move.heading, BUMP_REACH * (1 - abs(2 * share - 1))
    figure = Figure(row + down * share, column + right * share, Pose.facing(move.heading))
    if move.events & WARPED and share == 1:  # it shrinks into the portal, and grows at the far end
        return Figure(*(move.landing if after < 0.25 else move.arrival), size=min(1.0, 0.3 + abs(after - 0.25) * 3))
    if move.events & WON:
        hop = HOP_HEIGHT * abs(math.sin(after * HOPS * math.pi))
        return figure._replace(row=figure.row - hop, pose=Pose.HAPPY)
    if move.events & (FELL | LOST):
        return figure._replace(pose=Pose.HURT, size=min(1.0, 1.4 - after))
    is_shaken = move.events & (BUMPED | SLIPPED | MISTAKEN) and after < 0.4
    return figure._replace(pose=Pose.HURT) if is_shaken else figure


def _flow(move: Seen, scene: Scene, age: float) -> list[Spark]:
    """The value that was learnt from travels back into the cell that it updates."""
    share = age / min(LONGEST_FLOW, move.lasts)
    if not scene.marks or share >= 1:
        return []
    source, updated = scene.marks[0], scene.marks[-1]
    row, column = source.cell if len(scene.marks) > 1 else move.landing
    down, right = updated.cell[0] - row, updated.cell[1] - column
    shares = [(share - 0.15 * behind, size) for behind, size in enumerate((0.4, 0.2, 0.1))]
    return [Spark(row + at * down, column + at * right, source.colour, size) for at, size in shares if at > 0]


def _confetti(move: Seen, age: float, palette: Palette) -> list[Spark]:
    if not move.events & (WON | TOOK) or age < move.glide:
        return []
    (row, column), reach = move.landing, 0.4 + 1.2 * age / POPUP_SECONDS
    angles = np.linspace(0, 2 * math.pi, CONFETTI, endpoint=False)
    places = zip(row + reach * np.sin(angles) + age**2, column + reach * np.cos(angles), strict=True)
    colours = palette.series if move.events & WON else (palette.goal,)
    return [Spark(*place, colours[index % len(colours)], 0) for index, place in enumerate(places)]


def _caption(world: World, moved: Moved) -> str:
    """Only what is out of the ordinary: the usual step's reward would bury the board."""
    if moved.events & (ENDED | FELL) or moved.reward != world.level.step:
        return signed(moved.reward, 3)
    if moved.events & TOOK:
        return f"{name_at(world.level, world.landing_of(*moved[:3]))}!"
    if moved.events & BLOWN and world.level.tile_at(world.cell_of(moved.state)).push:
        return ""
    return "slip" if moved.events & SLIPPED else "wind" if moved.events & BLOWN else ""


def _colour(move: Seen, palette: Palette) -> int:
    if move.caption.startswith("-") or move.events & (FELL | LOST):
        return palette.bad
    return palette.good if move.caption.startswith("+") or move.events & WON else palette.accent
