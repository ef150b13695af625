"""Beat the agent: the player walks the level with its rewards hidden."""

import math

import numpy as np
from textual.app import ComposeResult

from engine.actions import KING_MOVES, Action
from engine.errors import InputError
from engine.events import DRIVEN
from engine.level.level import Kind, place
from engine.wording import plain, signed
from engine.world.world import EXIT
from tui.panels.move import reward_colour, story
from tui.panels.stars import star_line
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Figure, Numbers, Scene
from tui.render.lines import Line, Span, bold, fitting, muted, paragraph, wrapped
from tui.render.palette import Palette
from tui.screens.duel.duel import EPISODES, Comparison, Duel, Standards
from tui.session.session import Session
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, panel
from tui.widgets.screen import MOVE_KEYS, Hints, KeyAction, Page

TRAINING_FRAME_SECONDS = 0.2
NAME_WIDTH, SCORE_WIDTH = 20, 11
OUTCOMES = {1: "✓ you win", 0: "✓ level", -1: "✗ you lose"}


def _move_key(key: str, move: Action) -> KeyAction:
    shown, action = move.glyph if key == move.name else key, KING_MOVES.index(move)
    return KeyAction(key, shown, f"Move {move.name}", lambda s: s.duel.move(action), "Move", listed=False)


class DuelScreen(Page):
    ACTIONS = (
        *(_move_key(key, move) for key, move in MOVE_KEYS.items()),
        KeyAction("r", "r", "Play again, on the next seed", lambda s: s.rematch()),
        KeyAction("enter", "", "Take the exit, or leave the result", lambda s: s.go_on()),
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
        title = [bold("Beat the agent  "), muted(duel.world.level.name)]
        if duel.is_over:
            return title, [Span(f"Revealed: plain floor pays {signed(duel.world.level.step)}", palette.good)]
        moves = muted(f"  Move {duel.run.state.now.length:,} of at most {duel.settings.max_steps:,}")
        return title, [bold(f"Episode {len(duel.yours) + 1} of {EPISODES}"), moves]

    def body(self) -> ComposeResult:
        yield panel(self._board, "Board")
        yield panel(Canvas(lambda *room: _score_lines(self.duel, *room), id="scores"), "Scores")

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
            scene = Scene(BoardLayer.of(world), numbers, agent=Figure(*here), hides_rewards=True)
        if self.app.reduced_motion or not duel.effects.is_active(now):
            return scene
        return duel.effects.over(scene, now, palette)

    def _revealed(self) -> Scene:
        world, standards = self.duel.world, self.duel.standards
        if not isinstance(standards, Standards):
            return Scene(BoardLayer.of(world))
        return Scene(BoardLayer.of(world), arrows=Numbers.solved(standards.solution), path=np.array(standards.path))


def _score_lines(duel: Duel, palette: Palette, width: int, _: int) -> list[Line]:
    standards = duel.standards
    if isinstance(standards, InputError):
        return paragraph(f"The learner could not finish: {standards}", width, palette.bad)
    if duel.is_over and standards:
        return _result(duel, standards, palette, width)
    return [*_scores(duel, palette), _discoveries(duel, palette, width), *wrapped(_news(duel, palette), width)]


def _scores(duel: Duel, palette: Palette) -> list[Line]:
    """The learner's score for an episode is shown once the player has finished theirs."""
    yours = duel.yours if duel.is_over else [*duel.yours, duel.run.state.now.score]
    heads = [*(f"episode {number}" for number in range(1, EPISODES + 1)), "total"]
    return [
        [muted(" " * NAME_WIDTH + "".join(head.rjust(SCORE_WIDTH) for head in heads))],
        _score_row("You", yours, palette.agent),
        _score_row(duel.settings.title, duel.theirs[: len(duel.yours)], palette.accent),
    ]


def _score_row(name: str, returns: list[float], colour: int) -> Line:
    cells = [*map(plain, returns), *"·" * (EPISODES - len(returns))]
    total = bold((plain(sum(returns)) if returns else "·").rjust(SCORE_WIDTH), colour)
    scores = Span("".join(cell.rjust(SCORE_WIDTH) for cell in cells), colour)
    return [bold(name.ljust(NAME_WIDTH), colour), scores, total]


def _discoveries(duel: Duel, palette: Palette, width: int) -> Line:
    """What the board has no place for: the rewards of goals, holes and cliffs, the newest first."""
    found: dict[str, float] = {}
    for cell, reward in reversed(duel.paid.items()):
        kind = duel.world.level.tile_at(cell).kind
        if kind not in (Kind.FLOOR, Kind.START):
            found.setdefault("cliff" if kind is Kind.CLIFF else f"{kind} at {place(cell)}", reward)
    parts: list[Line] = [
        [Span(f"{name} "), bold(signed(reward), reward_colour(reward, palette))] for name, reward in found.items()
    ]
    return fitting([[bold("Found:", palette.updated)], *parts], width) if parts else []


def _news(duel: Duel, palette: Palette) -> Line:
    moved = duel.run.state.moved
    if duel.is_over:
        done, budget = duel.rival.state.now.episode, duel.settings.episodes
        return [Span(f"The learner is still training: episode {done:,} of {budget:,}…")]
    if duel.refusal:
        return [Span(duel.refusal, palette.bad)]
    if duel.is_on_exit:
        return [bold("You are on an exit. Press any arrow to take it.", palette.accent)]
    if moved is None:
        words = (
            f"Earn all you can in {EPISODES} episodes. Like the agent, you learn what a tile pays only by being paid."
        )
        return [Span(words)]
    told = story(duel.world, moved._replace(events=moved.events & ~DRIVEN), palette, brief=True)
    return [span._replace(text=span.text.replace(" it ", " you ").replace("was ", "were ")) for span in told]


def _result(duel: Duel, standards: Standards, palette: Palette, width: int) -> list[Line]:
    comparisons, settings = duel.comparisons(standards), duel.settings
    held = sum(comparison.margin >= 0 for comparison in comparisons)
    head = f" You held your own against {held} of {len(comparisons)}"
    columns = muted(f"{'you':>{SCORE_WIDTH}}{'rival':>{SCORE_WIDTH}}")
    note = (
        f"Beginner is {settings.title} from scratch. Trained (greedy, after {max(settings.episodes, EPISODES):,} "
        f"episodes) and Best policy (the arrows, at γ {plain(settings.gamma)}) score their exact mean."
    )
    return [
        [*star_line(held, palette), bold(head.ljust(2 * NAME_WIDTH - 3)), columns],
        *(_comparison_row(comparison, palette) for comparison in comparisons),
        *paragraph(note, width, palette.muted),
    ]


def _comparison_row(comparison: Comparison, palette: Palette) -> Line:
    theirs = plain(comparison.theirs) if math.isfinite(comparison.theirs) else "never ends"
    return [
        bold(f"{comparison.rival:13}"),
        muted(comparison.basis.ljust(2 * NAME_WIDTH - 13)),
        bold(plain(comparison.yours).rjust(SCORE_WIDTH), palette.agent),
        bold(theirs.rjust(SCORE_WIDTH), palette.accent),
        Span(f"   {OUTCOMES[comparison.margin]}", palette.bad if comparison.margin < 0 else palette.good),
    ]
