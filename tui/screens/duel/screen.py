"""Beat the agent: the player walks the level with its rewards hidden."""

from dataclasses import replace

import numpy as np
from textual.app import ComposeResult

from engine.actions import KING_MOVES, Action
from engine.wording import signed
from engine.world.world import EXIT
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Numbers, Scene
from tui.render.lines import Line, Span, bold
from tui.render.palette import Palette
from tui.screens.duel.duel import EPISODES, Duel, Standards
from tui.screens.duel.panels import duel_lines
from tui.session.session import Session
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, panel
from tui.widgets.page import Hints, Page
from tui.widgets.screen import MOVE_KEYS, KeyAction

TRAINING_FRAME_SECONDS = 0.2


def _move_key(key: str, move: Action) -> KeyAction:
    shown, action = move.glyph if key == move.name else key, KING_MOVES.index(move)
    return KeyAction(key, shown, f"Move {move.name}", lambda screen: screen.duel.move(action), "Move", listed=False)


class DuelScreen(Page):
    ACTIONS = (
        *(_move_key(key, move) for key, move in MOVE_KEYS.items()),
        KeyAction("r", "r", "Play again, on the next seed", lambda screen: screen.rematch()),
        KeyAction("enter", "", "Take the exit, or leave the result", lambda screen: screen.go_on()),
        KeyAction("escape", "Esc", "Back", Page.leave),
    )
    HELP = """\
Rewards: hidden until you are paid. A cell then shows what it paid last. Scores are not discounted.
Moves: ice and wind treat you as they treat the agent. Diagonals need a level with eight moves."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.duel = Duel(session.world, session.trainer.state.settings, session.student, self.app.clock)
        self._board = Board(self._scene)

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        duel = self.duel
        title = [bold("Beat the agent  "), Span(duel.world.level.name, palette.muted)]
        if duel.is_over:
            return title, [Span(f"Revealed: plain floor pays {signed(duel.world.level.step)}", palette.good)]
        moves = Span(f"  Move {duel.run.state.now.length:,} of at most {duel.settings.max_steps:,}", palette.muted)
        return title, [bold(f"Episode {len(duel.yours) + 1} of {EPISODES}"), moves]

    def body(self) -> ComposeResult:
        yield panel(self._board, "Board")
        yield panel(Canvas(lambda *room: duel_lines(self.duel, *room), id="scores"), "Scores")

    def hints(self) -> Hints:
        if self.duel.is_over:
            return ("r", "play again"), ("esc", "back"), ("?", "help")
        diagonals = [("Home PgUp End PgDn", "diagonals")] if self.duel.world.level.has_diagonals else []
        return ("arrows", "move"), *diagonals, ("r", "restart"), ("esc", "back"), ("?", "help")

    def on_unmount(self) -> None:
        self.duel.abandon()

    def rematch(self) -> None:
        self.duel = self.duel.rematch()

    async def go_on(self) -> None:
        if self.duel.is_over:
            await self.leave()
        elif self.duel.is_on_exit:
            self.duel.move(EXIT)

    def advance(self) -> bool:
        duel = self.duel
        self._board.follow = duel.world.cell_of(duel.run.state.now.state)
        self.wake_at(TRAINING_FRAME_SECONDS if duel.is_training else None)
        return duel.effects.is_active(self.app.clock())

    def _scene(self, palette: Palette) -> Scene:
        duel, world, now = self.duel, self.duel.world, self.app.clock()
        if duel.is_over:
            scene = self._revealed()
        else:
            paid, here = duel.paid_by_state(), world.cell_of(duel.run.state.now.state)
            numbers = Numbers(values=paid, visits=np.isfinite(paid).astype(int))
            scene = Scene(BoardLayer.of(world), numbers, agent=here, hides_rewards=True)
        if self.app.reduced_motion or not duel.effects.is_active(now):
            return scene
        agent, face = duel.effects.agent(duel.run.state, now)
        tints, popups = duel.effects.tints(now, palette), duel.effects.popups(now, palette)
        return replace(scene, agent=agent, face=face, tints=tints, popups=popups)

    def _revealed(self) -> Scene:
        world, standards = self.duel.world, self.duel.standards
        if not isinstance(standards, Standards):
            return Scene(BoardLayer.of(world))
        return Scene(BoardLayer.of(world), arrows=Numbers.solved(standards.solution), path=np.array(standards.path))
