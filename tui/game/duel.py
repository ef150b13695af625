"""Beat the agent: the player walks the level with its rewards hidden."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from textual.app import ComposeResult

from engine.level import ACTION_NAMES
from engine.wording import signed
from engine.world import EXIT
from tui.board.scene import Layer, Scene
from tui.draw.lines import BOLD, Line, Span
from tui.game.contest import EPISODES, Contest, Standards
from tui.game.duel_panels import duel_lines
from tui.game.page import Hints, Page, panel
from tui.palette import Palette
from tui.session.session import Session
from tui.widgets.base import Action
from tui.widgets.board import Board
from tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from tui.play.screen import PlayScreen

# In the order of the actions. The diagonals are where a number pad has them.
MOVE_KEYS = ("up", "right", "down", "left", "pageup", "pagedown", "end", "home")
SHOWN_KEYS = ("↑", "→", "↓", "←", "PgUp", "PgDn", "End", "Home")
TRAINING_FRAME_SECONDS = 0.2


async def duel_on_played_level(screen: "PlayScreen") -> None:
    if screen.is_active:
        screen.session.pause()
        await screen.app.push_screen(DuelScreen(screen.session))


def _move(screen: "DuelScreen", action: int) -> None:
    screen.contest.move(action)


class DuelScreen(Page):
    ACTIONS = (
        *(
            Action(key, shown, f"Move {name}", partial(_move, action=action), "Move", listed=False)
            for action, (key, shown, name) in enumerate(zip(MOVE_KEYS, SHOWN_KEYS, ACTION_NAMES, strict=True))
        ),
        Action("r", "r", "Play again, on the next seed", lambda screen: screen.rematch()),
        Action("enter", "", "Take the exit, or leave the result", lambda screen: screen.go_on()),
        Action("escape", "Esc", "Back", Page.leave),
    )
    HELP = """\
Rewards: hidden until you are paid. A cell then shows what it paid last. Scores are not discounted.
Moves: ice and wind treat you as they treat the agent. Diagonals need a level with eight moves."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.contest = Contest(session.world, session.lane.state.settings, session.student, self.app.clock)
        self._board = Board(self._scene)

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        contest = self.contest
        title = [Span("Beat the agent  ", palette.text, flags=BOLD), Span(contest.world.level.name, palette.muted)]
        if contest.is_over:
            return title, [Span(f"Revealed: plain floor pays {signed(contest.world.level.step)}", palette.good)]
        moves = Span(
            f"  Move {contest.run.state.now.length:,} of at most {contest.settings.max_steps:,}", palette.muted
        )
        return title, [Span(f"Episode {len(contest.yours) + 1} of {EPISODES}", palette.text, flags=BOLD), moves]

    def body(self) -> ComposeResult:
        yield panel(self._board, "Board")
        yield panel(Sheet(lambda *room: duel_lines(self.contest, *room), id="scores"), "Scores")

    def hints(self) -> Hints:
        if self.contest.is_over:
            return ("r", "play again"), ("esc", "back"), ("?", "help")
        diagonals = [("Home PgUp End PgDn", "diagonals")] * (self.contest.world.actions > 4)
        return ("arrows", "move"), *diagonals, ("r", "restart"), ("esc", "back"), ("?", "help")

    def on_unmount(self) -> None:
        self.contest.abandon()

    def rematch(self) -> None:
        self.contest = self.contest.rematch()

    async def go_on(self) -> None:
        if self.contest.is_over:
            await self.leave()
        elif self.contest.is_on_exit:
            self.contest.move(EXIT)

    def advance(self) -> bool:
        contest = self.contest
        self._board.follow = contest.world.cell_of(contest.run.state.now.state)
        self.wake_at(TRAINING_FRAME_SECONDS if contest.is_training else None)
        return contest.effects.is_active(self.app.clock())

    def _scene(self, palette: Palette) -> Scene:
        contest, world, now = self.contest, self.contest.world, self.app.clock()
        if contest.is_over:
            scene = self._revealed()
        else:
            paid, here = contest.paid_by_state(), world.cell_of(contest.run.state.now.state)
            scene = Scene(
                world, Layer(values=paid, visits=np.isfinite(paid).astype(int)), agent=here, hides_rewards=True
            )
        if self.app.reduced_motion or not contest.effects.is_active(now):
            return scene
        agent, face = contest.effects.agent(contest.run.state, now)
        tints, popups = contest.effects.tints(now, palette), contest.effects.popups(now, palette)
        return replace(scene, agent=agent, face=face, tints=tints, popups=popups)

    def _revealed(self) -> Scene:
        world, standards = self.contest.world, self.contest.standards
        if not isinstance(standards, Standards):
            return Scene(world)
        return Scene(world, arrows=Layer.solved(standards.solution), path=np.array(standards.path))
