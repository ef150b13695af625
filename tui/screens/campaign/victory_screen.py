"""Winning a round: the stars, a beaten boss, and only now the lesson."""

import math
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import numpy as np
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from engine.campaign.progress import MOST_STARS
from engine.campaign.stage import Round
from tui.panels.stars import EFFECT_SECONDS, star_surface
from tui.render.board.actors import agent_sprite
from tui.render.board.picture import Picture
from tui.render.board.scene import Pose, Scene
from tui.render.lines import Line, Span, bold, centred
from tui.render.palette import Palette
from tui.render.surface import CHARACTER
from tui.screens.campaign.art import boss_sprite, health_line
from tui.screens.campaign.briefing import WordList, marked
from tui.screens.campaign.sitting import Try
from tui.screens.campaign.stages import Act, LoadedStage
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, is_plain
from tui.widgets.dialogs import Prose
from tui.widgets.screen import FREE_PLAY, SCROLL, Hints, KeyAction, Page

PARTY_SECONDS = EFFECT_SECONDS + 1.5
CONFETTI_A_STAR = 16
CHEERS = ("One star.", "Two stars!", "Three stars!")


class Victory(NamedTuple):
    loaded: LoadedStage
    earned: tuple[int, ...]  # by round, this one last
    best: Try
    scene_of: Callable[[Palette], Scene]

    @property
    def round(self) -> Round:
        return self.loaded.stage.rounds[len(self.earned) - 1]

    @property
    def is_final(self) -> bool:
        return len(self.earned) == len(self.loaded.stage.rounds)

    @property
    def stars(self) -> int:
        return min(self.earned) if self.is_final else self.earned[-1]

    @property
    def lessons(self) -> list[str]:
        """The stage's own waits for its last round."""
        own, whole = self.round.lesson, self.loaded.stage.lesson
        return [*([own] if own != whole else []), *([whole] if self.is_final else [])]


def party_lines(
    stars: int, boss: tuple[Act | None, bool] | None, age: float, plain: bool, palette: Palette, width: int, height: int
) -> list[Line]:
    """The stars light up while the agent hops and confetti falls. A boss reels, and with `True` falls over."""
    picture, scale, time = Picture(width, height, palette), 1 + (height >= 12 and width >= 130), min(age, PARTY_SECONDS)
    left, floor = 1 - time / PARTY_SECONDS, height + 5 * scale
    random = np.random.default_rng(0)
    for index, (x, y, speed) in enumerate(random.random((CONFETTI_A_STAR * stars * scale * (not plain), 3)).tolist()):
        fallen = 2 * height * ((1.6 + speed) * time / PARTY_SECONDS * 1.3 - y)
        speck = np.full((1, 1), palette.series[index % len(palette.series)], dtype=np.uint32)
        picture.paint(round(x * width + 2 * math.sin(5 * time + index)), round(fallen), speck)
    if not plain and (agent := agent_sprite(9 * scale, 9 * scale, palette.agent, Pose.HAPPY)) is not None:
        hop = round(3 * scale * abs(math.sin(7 * time)) * (left > 0))
        picture.paint(width // 2 - 32 * scale, floor - len(agent) - hop, agent)
    if not plain and boss:
        sprite, shake = boss_sprite(boss[0], scale, boss[1] and age > EFFECT_SECONDS), math.sin(40 * time)
        picture.paint(width // 2 + 22 * scale + round(shake * (age < EFFECT_SECONDS)), floor - len(sprite), sprite)
    surface, lit = picture.surface(), star_surface(stars, age, palette, min(width, 40 * scale), height).cells
    np.copyto(
        surface.area((width - lit.shape[1]) // 2, 0, lit.shape[1], height), lit, where=lit[..., [CHARACTER]] != ord(" ")
    )
    return surface.lines()


class VictoryScreen(Page):
    ACTIONS = (
        KeyAction("enter,n", "enter", "Go on", lambda s: s.go_on()),
        KeyAction("r,escape", "r", "Back to the board (also Esc)", Page.leave),
        KeyAction("w", "w", "Look up a word", lambda s: s.app.push_screen(WordList((), " ".join(s.victory.lessons)))),
        SCROLL,
        FREE_PLAY,
    )
    HELP = (
        "The score: where agents are tested, it is a mean over many fixed seeds, so the same try earns the same stars."
    )

    def __init__(self, victory: Victory, move_on: Callable[[], Awaitable[None]]) -> None:
        super().__init__()
        self.victory, self._move_on, self._opened = victory, move_on, self.app.clock()

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        loaded, won = self.victory.loaded, len(self.victory.earned)
        return [bold(loaded.title)], health_line(loaded, won, palette)[:-1]

    def body(self) -> ComposeResult:
        yield Canvas(self._party, id="party")
        yield Canvas(self._cheer, id="cheer")
        with Prose():
            for index, lesson in enumerate(self.victory.lessons):
                yield Static(
                    Content.styled("" if index else "Lesson: ", "$warning bold")
                    + marked(lesson, self.victory.round.words)
                )
        yield Board(self.victory.scene_of)

    def hints(self) -> Hints:
        victory = self.victory
        onward = "next stage" if victory.loaded.following and not victory.loaded.is_boss else "go on"
        first = "enter", onward if victory.is_final else "next round"
        return first, ("r", "back to the board"), ("w", "words"), ("f", "free play"), ("?", "help")

    async def go_on(self) -> None:
        if self.is_active:
            await self.leave()
            await self._move_on()

    def advance(self) -> bool:
        return self.effect_age(self._opened) < PARTY_SECONDS

    def _party(self, palette: Palette, width: int, height: int) -> list[Line]:
        victory, age = self.victory, self.effect_age(self._opened)
        boss = (victory.loaded.act, victory.is_final) if victory.loaded.is_boss else None
        return party_lines(victory.stars, boss, age, is_plain(self.app), palette, width, height)

    def _cheer(self, palette: Palette, width: int, _: int) -> list[Line]:
        victory, best, act = self.victory, self.victory.best, self.victory.loaded.act
        cheer = CHEERS[victory.stars - 1] if victory.is_final else "A hit!" if victory.loaded.is_boss else "Round won!"
        cheer = f"Act {act.numeral} is yours!" if act and victory.is_final and victory.loaded.is_boss else cheer
        if victory.stars < best.score.stars:
            told = "Its stars are those of your worst round."
        elif best.attempt.misses and victory.stars < MOST_STARS:
            told = "Each wrong guess cost a star. Play it again for all three."
        elif victory.round.is_right_or_wrong:
            told = "You were right the first time."
        else:
            told = f"You got {victory.round.describe(best.score.value)}."
        return [centred([bold(f"{cheer} ", palette.good), Span(told)], width)]
