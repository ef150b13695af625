"""The agent's glide, poses and trail, popups and sparks. They follow the run and never hold it up."""

import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.events import BLOWN, BUMPED, ENDED, FELL, LOST, SLIPPED, TRUNCATED, WON
from engine.level.level import Cell
from engine.run.state import LearnerState
from engine.runtime.records import Moved
from engine.wording import signed
from engine.world.world import World
from tui.render.board.scene import Figure, Popup, Pose, Scene, Spark, Tint
from tui.render.colour import WHITE
from tui.render.palette import Palette

TRAIL = 3
LONGEST_GLIDE = 0.16
POPUP_SECONDS = 0.8
FLASH_SECONDS = 0.35
BUMP_REACH = 0.25
LONGEST_FLOW = 0.45
HOPS, HOP_HEIGHT, CONFETTI = 2, 0.2, 10
JUMPS = ENDED | FELL | TRUNCATED  # after which the agent is somewhere else


class Seen(NamedTuple):
    """A move as it is animated."""

    at: float
    lasts: float  # seconds until the next
    origin: Cell
    landing: Cell
    heading: tuple[int, int]
    events: int
    caption: str

    @property
    def glide(self) -> float:
        return min(LONGEST_GLIDE, self.lasts)


class Effects:
    def __init__(self) -> None:
        self._moves: deque[Seen] = deque(maxlen=TRAIL)

    def clear(self) -> None:
        self._moves.clear()

    def show(self, state: LearnerState, time: float, seconds_to_next: float) -> None:
        world, moved = state.world, state.moved
        if moved is None:
            return
        if self._moves and self._moves[-1].events & JUMPS:
            self._moves = deque([self._moves[-1]], maxlen=TRAIL)
        landing = world.landing_of(moved.state, moved.action, moved.outcome)
        origin, heading = world.cell_of(moved.state), heading_of(world, moved)
        self._moves.append(Seen(time, seconds_to_next, origin, landing, heading, moved.events, _caption(world, moved)))

    def is_active(self, time: float) -> bool:
        return bool(self._moves) and time < self._moves[-1].at + POPUP_SECONDS

    def over(self, scene: Scene, time: float, palette: Palette) -> Scene:
        """A scene's own tints, such as traces, are shown in place of the trail."""
        scene = replace(scene, tints=scene.tints or self.tints(time, palette), popups=self.popups(time, palette))
        if not self.is_active(time):
            return scene
        move = self._moves[-1]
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


def _figure(move: Seen, age: float) -> Figure:
    share, after = min(1.0, age / move.glide), max(0.0, age - move.glide) / (POPUP_SECONDS - move.glide)
    (row, column), (down, right) = move.origin, np.subtract(move.landing, move.origin).tolist()
    if move.origin == move.landing and move.events & BUMPED:
        (down, right), share = move.heading, BUMP_REACH * (1 - abs(2 * share - 1))
    figure = Figure(row + down * share, column + right * share, Pose.facing(move.heading))
    if move.events & WON:
        hop = HOP_HEIGHT * abs(math.sin(after * HOPS * math.pi))
        return figure._replace(row=figure.row - hop, pose=Pose.HAPPY)
    if move.events & (FELL | LOST):
        return figure._replace(pose=Pose.HURT, size=min(1.0, 1.4 - after))
    is_shaken = move.events & (BUMPED | SLIPPED) and after < 0.4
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
    if not move.events & WON or age < move.glide:
        return []
    (row, column), reach = move.landing, 0.4 + 1.2 * age / POPUP_SECONDS
    angles = np.linspace(0, 2 * math.pi, CONFETTI, endpoint=False)
    places = zip(row + reach * np.sin(angles) + age**2, column + reach * np.cos(angles), strict=True)
    return [Spark(*place, palette.series[index % len(palette.series)], 0) for index, place in enumerate(places)]


def _caption(world: World, moved: Moved) -> str:
    """Only what is out of the ordinary: the usual step's reward would bury the board."""
    if moved.events & (ENDED | FELL) or moved.reward != world.level.step:
        return signed(moved.reward, 3)
    return "slip" if moved.events & SLIPPED else "wind" if moved.events & BLOWN else ""


def _colour(move: Seen, palette: Palette) -> int:
    if move.caption.startswith("-") or move.events & (FELL | LOST):
        return palette.bad
    return palette.good if move.caption.startswith("+") or move.events & WON else palette.accent
