"""The agent's glide, trail and popups. They follow the run and never hold it up."""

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
from tui.render.board.scene import Popup, Scene, Tint
from tui.render.colour import WHITE
from tui.render.palette import Palette

TRAIL = 6
LONGEST_GLIDE = 0.16
POPUP_SECONDS = 0.8
FLASH_SECONDS = 0.35
BUMP_REACH = 0.25
FACES = ((WON, "^‿^"), (FELL | LOST, "x_x"), (BUMPED, ">_<"), (SLIPPED | BLOWN, "o_O"))
JUMPS = ENDED | FELL | TRUNCATED  # after which the agent is somewhere else
CALM = "•‿•"


class Seen(NamedTuple):
    """A move as it is animated."""

    at: float
    glide: float  # seconds
    origin: Cell
    landing: Cell
    heading: int
    events: int
    caption: str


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
        heading, glide = int(world.heading[moved.action, moved.outcome]), min(LONGEST_GLIDE, seconds_to_next)
        origin = world.cell_of(moved.state)
        self._moves.append(Seen(time, glide, origin, landing, heading, moved.events, _caption(world, moved)))

    def is_active(self, time: float) -> bool:
        return bool(self._moves) and time < self._moves[-1].at + POPUP_SECONDS

    def over(self, scene: Scene, state: LearnerState, time: float, palette: Palette) -> Scene:
        """A scene's own tints, such as traces, are shown in place of the trail."""
        agent, face = self.agent(state, time) if self.is_active(time) else (scene.agent, scene.face)
        tints = scene.tints or self.tints(time, palette)
        return replace(scene, agent=agent, face=face, tints=tints, popups=self.popups(time, palette))

    def agent(self, state: LearnerState, time: float) -> tuple[tuple[float, float], str]:
        """Where to draw it, and its face."""
        move = self._moves[-1]
        share = min(1.0, (time - move.at) / move.glide)
        face = next((face for events, face in FACES if move.events & events), CALM)
        (row, column), (down, right) = move.origin, np.subtract(move.landing, move.origin).tolist()
        if move.origin == move.landing and move.events & BUMPED:
            (down, right), share = state.world.actions[move.heading].direction, BUMP_REACH * (1 - abs(2 * share - 1))
        return (row + down * share, column + right * share), face

    def tints(self, time: float, palette: Palette) -> list[Tint]:
        moves = [move for move in self._moves if not move.events & JUMPS or move is self._moves[-1]]
        if not moves:
            return []
        fading = 0.4 * 0.62 ** np.arange(len(moves))[::-1]
        tints = [Tint(np.array([move.origin for move in moves]), fading, palette.agent)]
        for move in self._moves:
            if move.events & (ENDED | FELL) and (age := (time - move.at) / FLASH_SECONDS) < 1:
                colour = WHITE if move.events & WON else palette.bad
                tints.append(Tint(np.array([move.landing]), np.array([1 - age]), colour))
        return tints

    def popups(self, time: float, palette: Palette) -> list[Popup]:
        live = [move for move in self._moves if move.caption and time < move.at + POPUP_SECONDS][-2:]
        return [
            Popup(move.landing, move.caption, _colour(move, palette), (time - move.at) / POPUP_SECONDS) for move in live
        ]


def _caption(world: World, moved: Moved) -> str:
    """Only what is out of the ordinary: the usual step's reward would bury the board."""
    if moved.events & (ENDED | FELL) or moved.reward != world.level.step:
        return signed(moved.reward, 3)
    return "slip" if moved.events & SLIPPED else "wind" if moved.events & BLOWN else ""


def _colour(move: Seen, palette: Palette) -> int:
    if move.caption.startswith("-") or move.events & (FELL | LOST):
        return palette.bad
    return palette.good if move.caption.startswith("+") or move.events & WON else palette.accent
