"""Beat the agent: the player walks a generated level in the dark, or the level that was on the board."""

import math
from contextlib import suppress
from dataclasses import replace

from textual.app import ComposeResult

from engine.actions import STRAIGHT_MOVES, Action
from engine.errors import InputError
from engine.wording import plain, signed
from tui.panels.layers import agents_layer, holdings
from tui.panels.stars import star_line
from tui.panels.steering import OTHER_KEYS, own_story, steering_hints
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Figure, Numbers, Scene
from tui.render.lines import Line, Span, bold, muted, paragraph, wrapped
from tui.render.palette import Palette
from tui.screens.duel.duel import EPISODES, Comparison, Duel, Standards, in_an_arena, rival_settings
from tui.session.session import Session
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, panel
from tui.widgets.screen import MOVE_KEYS, Hints, KeyAction, Page

TRAINING_FRAME_SECONDS = 0.2
NAME_WIDTH, SCORE_WIDTH = 20, 11
ARENAS_PLAYED = "arenas_played"  # a preference, so that no level comes twice
OUTCOMES = {1: "✓ you win", 0: "✓ level", -1: "✗ you lose"}


def _move_key(key: str, move: Action) -> KeyAction:
    shown = move.glyph if key == move.name else key
    return KeyAction(key, shown, f"Move {move.name}", lambda s: s.duel.move(move), "Move", listed=False)


def _other_key(character: str, action: Action) -> KeyAction:
    return KeyAction(
        character, character, action.name.capitalize(), lambda s: s.duel.move(character), "Move", listed=False
    )


class DuelScreen(Page):
    ACTIONS = (
        *(_move_key(key, move) for key, move in MOVE_KEYS.items()),
        *(_other_key(key, action) for key, action in OTHER_KEYS.items()),
        KeyAction("r", "r", "Play again", lambda s: s.rematch()),
        KeyAction("l", "l", "Your level, or a new one", lambda s: s.switch_level()),
        KeyAction("enter", "", "Take the exit, or leave the result", lambda s: s.go_on()),
        KeyAction("escape", "Esc", "Back", Page.leave),
    )
    HELP = """\
Fog: you see only the cells that you have walked into, and what each paid last. Scores are not discounted.
Moves: ice, wind and monsters treat you as they treat the agent. The last line lists the actions of this level."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._world, self._student = session.world.layouts[0], session.student
        self._settings = rival_settings(self._world, session.trainer.state.settings)
        self._is_own_level, self._rematches = False, 0
        self.duel = self._new_duel()
        self._board = Board(self._scene)

    def _new_duel(self) -> Duel:
        world, settings = self._world, replace(self._settings, seed=self._settings.seed + self._rematches)
        if not self._is_own_level:
            played = self.app.progress.preference(ARENAS_PLAYED, 0)
            world, settings = in_an_arena(settings, played)
            with suppress(InputError):  # it still counts until the app closes
                self.app.progress.prefer(ARENAS_PLAYED, played + 1)
        return Duel(world, settings, self._student, self.app.clock)

    @property
    def _layer(self) -> BoardLayer:
        state = self.duel.run.state
        return BoardLayer.of(state.world, agents_layer(state))

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        duel = self.duel
        title = [bold("Beat the agent  "), muted(f"{duel.world.level.name}  "), *holdings(self._layer, palette)]
        if duel.is_over:
            return title, [Span(f"Revealed: plain floor pays {signed(duel.world.level.step)}", palette.good)]
        moves = muted(f"  Move {duel.run.state.now.length:,} of at most {duel.settings.max_steps:,}")
        return title, [bold(f"Episode {len(duel.yours) + 1} of {EPISODES}"), moves]

    def body(self) -> ComposeResult:
        yield panel(self._board, "Board")
        yield panel(Canvas(lambda *room: _score_lines(self.duel, *room), id="scores"), "Scores")

    def hints(self) -> Hints:
        again = "r", "play again" if self._is_own_level else "another cave"
        rest = again, ("l", "a new cave" if self._is_own_level else "your level"), ("esc", "back"), ("?", "help")
        return rest if self.duel.is_over else (*steering_hints(self.duel.world), *rest)

    def on_unmount(self) -> None:
        self.duel.abandon()

    def rematch(self) -> None:
        self.duel.abandon()
        self._rematches += self._is_own_level
        self.duel = self._new_duel()

    def switch_level(self) -> None:
        self.duel.abandon()
        self._is_own_level = not self._is_own_level
        self.duel = self._new_duel()

    async def go_on(self) -> None:
        if self.duel.is_over:
            await self.leave()
        elif self.duel.is_on_exit:
            self.duel.move(STRAIGHT_MOVES[0])

    def advance(self) -> bool:
        duel = self.duel
        self._board.follow = duel.world.cell_of(duel.run.state.now.state)
        self.wake_at(TRAINING_FRAME_SECONDS if duel.is_training else None)
        return duel.effects.is_active(self.app.clock())

    def _scene(self, palette: Palette) -> Scene:
        duel, world, now = self.duel, self.duel.run.state.world, self.app.clock()
        if duel.is_over:
            scene = self._revealed()
        else:
            agent, found = Figure(*world.cell_of(duel.run.state.now.state)), duel.footprints
            scene = Scene(self._layer, found.numbers(world), agent=agent, seen=found.seen)
        if self.app.reduced_motion or not duel.effects.is_active(now):
            return scene
        return duel.effects.over(scene, now, palette)

    def _revealed(self) -> Scene:
        world, standards = self.duel.rival.state.world, self.duel.standards
        if not isinstance(standards, Standards):
            return Scene(BoardLayer.of(world))
        return Scene(BoardLayer.of(world), arrows=Numbers.solved(standards.solution), path=standards.path)


def _score_lines(duel: Duel, palette: Palette, width: int, _: int) -> list[Line]:
    standards = duel.standards
    if isinstance(standards, InputError):
        return paragraph(f"The learner could not finish: {standards}", width, palette.bad)
    if duel.is_over and standards:
        return _result(duel, standards, palette, width)
    return [*_scores(duel, palette), *wrapped(_news(duel, palette), width)]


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


def _news(duel: Duel, palette: Palette) -> Line:
    moved = duel.run.state.moved
    if duel.is_over:
        done, budget = duel.rival.progress
        return [Span(f"The learner is still training: {duel.settings.budget[1]} {done:,} of {budget:,}…")]
    if duel.refusal:
        return [Span(duel.refusal, palette.bad)]
    if duel.is_on_exit:
        return [bold("You are on an exit. Press any arrow to take it.", palette.accent)]
    if moved is None:
        words = f"Earn all you can in {EPISODES} episodes. Like the agent, you know only what you have walked into."
        return [Span(words)]
    return own_story(duel.world, moved, palette)


def _result(duel: Duel, standards: Standards, palette: Palette, width: int) -> list[Line]:
    comparisons, settings = duel.comparisons(standards), duel.settings
    held = sum(comparison.margin >= 0 for comparison in comparisons)
    head = f" You held your own against {held} of {len(comparisons)}"
    columns = muted(f"{'you':>{SCORE_WIDTH}}{'rival':>{SCORE_WIDTH}}")
    matched, budget = duel.episodes_to_match(), duel.rival.state.now.episode
    when = f"first matched your best in episode {matched:,}" if matched else "never matched your best"
    note = f"{settings.title} {when}. Trained is its greedy policy after {budget:,} episodes. The arrows are the best."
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
