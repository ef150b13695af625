"""One round of a stage: first its briefing, then the board with the round's tools under it."""

from collections.abc import Callable
from functools import partial
from operator import methodcaller

from textual import events
from textual.app import ComposeResult

from engine.actions import Action
from engine.errors import InputError
from engine.world.world import NO_STATE
from tui.panels.bars import settings_line
from tui.panels.layers import agents_layer
from tui.panels.stars import star_line
from tui.render.lines import Line, bold, gap, muted
from tui.render.palette import Palette
from tui.screens.campaign.art import health_line
from tui.screens.campaign.briefing import WordList, texts_of
from tui.screens.campaign.ending_screen import EndingScreen
from tui.screens.campaign.round_play import RoundPlay
from tui.screens.campaign.sitting import Sitting, Try
from tui.screens.campaign.stage_view import StageView
from tui.screens.campaign.stages import LoadedStage
from tui.screens.campaign.victory_screen import Victory, VictoryScreen
from tui.session.session import Opening, Session
from tui.widgets.board import Board
from tui.widgets.screen import FREE_PLAY, MOVE_KEYS, Hints, KeyAction, Page

SOLVE, STUCK, WATCH, MORE = "The challenge", "Stuck?", "Watch", "More"


def _arrow_key(key: str, move: Action) -> KeyAction:
    shown = "arrows" if key == "up" else ""
    return KeyAction(key, shown, "Move, draw or turn a knob", lambda s: s.arrow(move), SOLVE, listed=False)


class StageScreen(Page):
    ACTIONS = (
        KeyAction("enter", "enter", "Begin, then be tested", lambda s: s.go_on(), SOLVE),
        *(_arrow_key(key, move) for key, move in MOVE_KEYS.items()),
        *(KeyAction(key, "", "", methodcaller("type", key), SOLVE) for key in "0123456789.[]"),
        KeyAction("comma", "", "", methodcaller("type", ","), SOLVE),
        KeyAction(
            "space", "space", "Place a piece, or pause", lambda s: s.type(" ") or s.control(Session.toggle), SOLVE
        ),
        KeyAction("backspace", "bksp", "Undo, or one step back", lambda s: s.erase(), SOLVE),
        KeyAction("tab", "tab", "The next tool", lambda s: s.play.next_tool(), SOLVE),
        KeyAction("R", "R", "Restart", lambda s: s.is_free and s.play.restart(), SOLVE),
        KeyAction("c", "c", "Carry on with fewer stars", lambda s: s.carry_on(), SOLVE),
        KeyAction("h", "h", "A hint", lambda s: s.hint(), STUCK),
        KeyAction("w", "w", "Look up a word", lambda s: s.look_up(), STUCK),
        KeyAction("b", "b", "The briefing", lambda s: s.brief(not s.is_briefing), STUCK),
        KeyAction("s", "s", "Solution, after the hints", lambda s: s.reveal(), STUCK),
        KeyAction("n", "n", "One step", lambda s: s.control(Session.step), WATCH),
        KeyAction("t", "t", "Turbo, to the budget's end", lambda s: s.control(Session.toggle_turbo), WATCH),
        KeyAction("plus,equals_sign", "+", "Faster", lambda s: s.type("+") or s.sitting.session.change_speed(1), WATCH),
        KeyAction("minus", "-", "Slower", lambda s: s.type("-") or s.sitting.session.change_speed(-1), WATCH),
        KeyAction("v", "v", "Q-values, values, visits", lambda s: s.play.next_numbers(s.view.board.scene), WATCH),
        KeyAction("y", "y", "Why this number?", lambda s: s.explain(), WATCH),
        KeyAction("o", "o", "Open in the play screen", lambda s: s.app.play(s.copy_of_session()), MORE),
        KeyAction("g", "g", "Guess the next update", lambda s: s.app.quiz(s.copy_of_session()), MORE),
        KeyAction("H", "H", "Duel with the learner", lambda s: s.app.duel(s.copy_of_session()), MORE),
        FREE_PLAY._replace(group=MORE),
        KeyAction("escape", "Esc", "Leave the stage", Page.leave, MORE),
    )
    HELP = """\
The board: one run. It may be lucky or unlucky, so a test trains many, and then shows a typical one.
Numbers: one in a cell is its value. One on each side is the Q-value of the move that way. The orange one was just \
updated, from the violet one. The gold line follows the best moves from the start.
Stars: hints cost none. A wrong prediction or diagnosis costs one. A stage earns those of its worst round."""

    def __init__(self, loaded: LoadedStage, earned: tuple[int, ...] = ()) -> None:
        """`earned` has the stars of the rounds before this one."""
        super().__init__()
        self.loaded, self._earned, self.round = loaded, earned, loaded.stage.rounds[len(earned)]
        self.sitting = Sitting(self.round, self.app.clock)
        self.play = RoundPlay(self.sitting, self._record)
        self.view, self._has_begun, self._is_shown = StageView(loaded, self.play), False, False
        self._stars = 0
        self.add_class("briefing")

    @property
    def is_briefing(self) -> bool:
        return self.has_class("briefing")

    @property
    def is_free(self) -> bool:
        """Whether keys go to the tools."""
        return not self.is_briefing and self.play.judging is None and not self.sitting.is_due

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        loaded, state = self.loaded, self.sitting.session.trainer.state
        if self.play.judging is None:  # or they would tell how the replay ends
            self._stars = self.app.progress.stars(loaded.key)
        title = [bold(loaded.title), gap(1), *star_line(self._stars, palette)]
        title += [gap(2), *health_line(loaded, len(self._earned), palette)]
        if self.sitting.is_undiagnosed:
            return title, [muted("settings hidden")]
        if "settings" not in self.round.show:
            return title, [muted(loaded.stage.act)]
        room = self.app.size.width - sum(len(span.text) for span in title) - (14 if self.is_roomy else 4)
        return title, settings_line(state.settings, state.now.epsilon, palette.accent, self.is_roomy, room)

    def body(self) -> ComposeResult:
        yield self.view

    def hints(self) -> Hints:
        play, last = self.play, (("w", "words"), ("esc", "leave"), ("?", "help"))
        if self.is_briefing:
            return ("enter", "go on" if self._has_begun else "begin"), *last
        if play.judging:
            return [("enter", "skip")]
        tools = [("tab", play.tools[(play.tools.index(play.tool) + 1) % len(play.tools)].NAME)] * (len(play.tools) > 1)
        onward = [("c", "carry on")] if self.sitting.best else []
        stuck = [("s", "solution")] if self.sitting.offers_solution else [("h", "hint")] if self.round.hints else []
        return *play.tool.hints(), *onward, *stuck, *tools, last[0], last[2], ("b", "briefing"), last[1]

    def on_mount(self) -> None:
        self.call_after_refresh(self._settle_in)

    def _settle_in(self) -> None:
        self._is_shown = True
        self.wake()

    def on_unmount(self) -> None:
        if self.play.judging:
            self.play.judging.trial.cancel()

    # Commands

    def brief(self, shown: bool) -> None:
        self.set_class(shown, "briefing")

    async def go_on(self) -> None:
        if self.is_briefing:
            self.brief(False)
            if self.round.predict and not self._has_begun:
                await self.app.quiz(Session(Opening(run=self.sitting.setup.run(), paused=True), self.app.clock), True)
            self._has_begun = True
        elif self.play.judging:
            self.play.judging.skip()
        elif self.is_free:
            self.play.submit(not self.app.reduced_motion)

    def arrow(self, move: Action) -> None:
        if self.is_briefing:
            self.view.briefing.scroll_relative(y=move.direction[0])
        elif self.is_free:
            self.play.tool.arrow(move)
        elif self.play.judging and not self.play.is_held:
            self.play.judging.skip()

    def type(self, character: str) -> bool:
        return not self.is_free or self.play.tool.type(character)

    def erase(self) -> None:
        if self.is_free and not self.play.tool.erase():
            self.play.step_back()

    def control(self, command: Callable[[Session], None]) -> None:
        if self.is_free:
            self.play.control(command)

    def hint(self) -> None:
        self.sitting.next_hint()
        self.brief(False)

    def reveal(self) -> None:
        if self.is_free:
            self.sitting.reveal_solution()

    async def look_up(self) -> None:
        said = self.sitting.remark.text if self.sitting.remark else ""
        await self.app.push_screen(WordList(self.round.words, f"{said} {texts_of(self.round)}"))

    async def explain(self) -> None:
        from tui.widgets.why import Why

        session, trainer = self.sitting.session, self.sitting.session.trainer
        cell = self.play.tool.focus or session.world.cell_of(trainer.state.now.state)
        if not self.is_free or self.play.is_held:
            return
        if session.world.state_of(cell, agents_layer(trainer.state)) == NO_STATE:
            raise InputError("That cell has no value. Choose one that the agent can stand on.")
        session.pause()

        def jump(step: int | None) -> None:
            if step is not None:
                trainer.seek(step)

        await self.app.push_screen(Why(trainer.run, cell, None), jump)

    def copy_of_session(self) -> Session:
        """So that what is done on another screen leaves the stage as it is."""
        if self.sitting.has_secret:
            raise InputError("That would give the answer away. Win this round first.")
        file = self.loaded.file if self.sitting.setup.level is self.loaded.file.level else None
        return Session(Opening(file, run=self.sitting.session.trainer.run.fork()), self.app.clock)

    def on_board_pointed(self, event: Board.Pointed) -> None:
        if event.pressed and event.cell and self.is_free:
            with self.app.showing_errors():
                self.play.tool.point(event.cell)
            self.wake()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self.view.deck)
        if offset is not None and offset.y in self.play.tool_rows and self.is_free:
            self.play.tool, row = self.play.tool_rows[offset.y]
            with self.app.showing_errors():
                self.play.tool.click(offset.x, row)
            self.wake()

    # Winning

    def _record(self, latest: Try) -> None:
        if len(self._earned) + 1 == len(self.loaded.stage.rounds):
            try:
                self.app.progress.record(self.loaded.key, min([*self._earned, latest.score.stars]))
            except InputError as error:
                self.app.complain(InputError(f"Your stars count until you quit, but were not saved. {error}"))

    async def carry_on(self) -> None:
        if self.sitting.best is None:
            raise InputError("Earn a star first, or press Esc to choose another stage.")
        if self.is_free:
            await self._celebrate(self.sitting.best)

    async def _celebrate(self, best: Try) -> None:
        if self.is_active:
            victory = Victory(self.loaded, (*self._earned, best.score.stars), best, self.play.outcome)
            await self.app.push_screen(VictoryScreen(victory, partial(self._move_on, victory.earned)))

    async def _move_on(self, earned: tuple[int, ...]) -> None:
        loaded = self.loaded
        if len(earned) < len(loaded.stage.rounds):
            await self.app.switch_screen(StageScreen(loaded, earned))
        elif loaded.following and not loaded.is_boss:
            await self.app.switch_screen(StageScreen(loaded.following))
        elif loaded.number and not loaded.following:
            await self.app.switch_screen(EndingScreen())
        else:
            await self.leave()

    # A frame

    def advance(self) -> bool:
        if self._is_shown:  # this must not delay the first frame
            self.sitting.session.trainer.warm_up()
        if self.is_briefing:
            return False
        is_moving, session = self.play.tick(not self.app.reduced_motion), self.sitting.session
        self.view.board.follow = self.play.tool.focus or session.world.cell_of(session.trainer.state.now.state)
        if won := self.play.won:
            self.play.won = None
            self.call_later(self._celebrate, won)
        return is_moving

    def is_hurried(self) -> bool:
        return not self.is_briefing and self.sitting.session.is_hurried

    def work(self) -> None:
        self.sitting.session.tick()

    def has_more_to_draw(self) -> bool:
        return self.sitting.session.trainer.analysis.take_behind()
