"""A stage: first its briefing, then its learner playing live under the knobs."""

from collections.abc import Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from tui.board.scene import Scene
from tui.draw.lines import BOLD, Line, Span, gap
from tui.game import stage_panels
from tui.game.attempts import Attempts
from tui.game.duel import DuelScreen
from tui.game.ending import EndingScreen
from tui.game.missions import Mission
from tui.game.page import FREE_PLAY, Hints, Page, panel
from tui.game.quiz import OpeningQuiz, QuizScreen
from tui.game.result import ResultScreen
from tui.game.result_panels import try_lines
from tui.game.stars import star_line
from tui.opening import Opening
from tui.palette import Palette
from tui.play import curves
from tui.play.bars import settings_line
from tui.play.overlays import Overlays, scene_of
from tui.play.screen import SLOW_SECONDS
from tui.play.update_panel import update_lines
from tui.session.session import Session
from tui.widgets.base import Action
from tui.widgets.board import Board
from tui.widgets.form import Form
from tui.widgets.scrolling import Prose
from tui.widgets.sheet import Sheet, slowed

# Without panels, the equation is shown only if the board still has three rows a cell after this many others.
OTHER_ROWS = 12
TRIES_SHOWN = 5
SOLVE, WATCH, MORE = "The challenge", "Watch", "More"


class StageScreen(Page):
    ACTIONS = (
        Action("enter", "enter", "Begin, then be scored", lambda s: s.go_on(), SOLVE),
        Action("right", "←→", "Turn the knob", lambda s: s.arrow("right"), SOLVE, listed=False),
        Action("down", "↑↓", "Choose a knob", lambda s: s.arrow("down"), SOLVE, listed=False),
        Action("left", "", "Turn the knob back", lambda s: s.arrow("left"), SOLVE),
        Action("up", "", "The knob above", lambda s: s.arrow("up"), SOLVE),
        Action("b", "b", "The briefing", lambda s: s.brief(not s.is_briefing), SOLVE),
        Action("s", "s", "Solution, after two scores", lambda s: s.reveal(), SOLVE),
        Action("space", "space", "Play or pause", lambda s: s.attempts.control(Session.toggle), WATCH),
        Action("n", "n", "One step", lambda s: s.attempts.control(Session.step), WATCH),
        Action("t", "t", "Turbo, to the budget's end", lambda s: s.attempts.control(Session.toggle_turbo), WATCH),
        Action("plus,equals_sign", "+", "Faster", lambda s: s.attempts.session.change_speed(1), WATCH),
        Action("minus", "-", "Slower", lambda s: s.attempts.session.change_speed(-1), WATCH),
        Action("R", "R", "Restart", lambda s: s.attempts.watch_again(), WATCH),
        Action("o", "o", "Open in the play screen", lambda s: s.open_in_full(), MORE),
        Action("g", "g", "Guess the next update", lambda s: s.open_quiz(QuizScreen), MORE),
        Action("h", "h", "Beat the agent, by hand", lambda s: s.app.push_screen(DuelScreen(s.attempts.session)), MORE),
        FREE_PLAY._replace(group=MORE),
        Action("escape", "Esc", "Leave the stage", Page.leave, MORE),
    )
    HELP = """\
The board: one run with your knobs. It may be lucky or unlucky, so the score is a mean over many runs.
Numbers: each is the Q-value of the move toward its side. The orange one was just updated, from the violet one.
Return: the total reward of one episode.
Solved: always taking the best-looking move now reaches a goal, and earns nearly as much as the best policy does."""

    def __init__(self, mission: Mission) -> None:
        super().__init__()
        self.mission, self.attempts = mission, Attempts(mission, self.app.clock)
        self._has_begun = self._is_in_quiz = False
        self._form = Form(lambda _: stage_panels.knob_fields(self.attempts), help_rows=3)
        self._form.edits, self._form.can_focus = self.attempts.turned, False
        self._briefing = Prose(self._briefing_lines, id="briefing")
        self._board = Board(self._scene, lambda _, palette, width: self._caption(palette, width))
        self.add_class("briefing")

    @property
    def is_briefing(self) -> bool:
        return self.has_class("briefing")

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        state, stars = self.attempts.session.lane.state, self.app.progress.stars(self.mission.key)
        title = [Span(self.mission.title, palette.text, flags=BOLD), gap(1), *star_line(stars, palette)]
        return title, settings_line(state.settings, state.now.epsilon, palette, palette.accent, self.is_roomy)

    def body(self) -> ComposeResult:
        challenge = Prose(self._challenge, id="challenge")
        slow = partial(slowed, while_=lambda: self.attempts.session.is_blurred, seconds=SLOW_SECONDS)
        with Container(id="main"):
            with Vertical(id="run"):
                yield panel(self._board, "One run, with your knobs")
                yield panel(Sheet(slow(self._update), id="update"), "Last update")
            with Container(id="side"):
                yield panel(self._briefing, "Briefing")
                yield panel(Container(self._form, id="knobs"), "Knobs")
                yield panel(challenge, "Challenge")
                yield panel(Sheet(slow(self._curve), id="curve"), curves.TITLES[self.mission.curve])

    def hints(self) -> Hints:
        if self.is_briefing:
            return ("enter", "begin"), ("f", "free play"), ("esc", "leave"), ("?", "help")
        turn = "←→" if len(self.mission.stage.knobs) == 1 else "↑↓←→"
        first = [
            ("?", "help"),
            (turn, "knobs"),
            ("enter", "score"),
            *[("s", "solution")] * self.attempts.offers_solution,
        ]
        more = ("b", "briefing"), ("o", "open"), ("f", "free play"), ("h", "duel"), ("g", "quiz")
        toggle = "pause" if self.attempts.session.is_busy else "play"
        return *first, *more, ("space", toggle), ("n", "step"), ("t", "turbo"), ("esc", "leave")

    def on_resize(self) -> None:
        self.set_class(3 * self.mission.world.level.rows + OTHER_ROWS > self.app.size.height, "crowded")

    def on_screen_resume(self) -> None:
        """A quiz pauses the run. Any other screen leaves it as it was."""
        if self._is_in_quiz and self.is_active:
            self._is_in_quiz = False
            self.attempts.keep_to_budget()
            self._play_on()

    def on_form_changed(self) -> None:
        self.wake()

    # Commands

    def brief(self, shown: bool) -> None:
        self.set_class(shown, "briefing")
        self._play_on()

    def _play_on(self) -> None:
        session = self.attempts.session
        session.pause() if self.is_briefing or session.is_over else session.play()

    def reveal(self) -> None:
        self.attempts.reveal_solution()
        self.brief(False)

    def arrow(self, key: str) -> None:
        if self.is_briefing:
            self._briefing.move({"up": -1, "down": 1}.get(key, 0))
        else:
            self._form.on_key(events.Key(key, None))

    async def go_on(self) -> None:
        if not self.is_active:
            return
        if not self.is_briefing:
            await self.app.push_screen(ResultScreen(self.attempts, self._move_on))
            return
        self.brief(False)
        if self.mission.stage.predict and not self._has_begun:
            await self.open_quiz(OpeningQuiz)
        self._has_begun = True

    async def open_quiz(self, kind: type[QuizScreen]) -> None:
        if self.is_active:
            self.attempts.follow_knobs()
            self._is_in_quiz = True
            await self.app.push_screen(kind(self.attempts.session))

    async def _move_on(self) -> None:
        if following := self.mission.following:
            await self.app.switch_screen(StageScreen(following))
        elif self.mission.number:
            await self.app.switch_screen(EndingScreen())
        else:
            await self.leave()

    async def open_in_full(self) -> None:
        """On a copy of the run, so that what is changed there leaves the stage as it is."""
        self.attempts.follow_knobs()
        if self.is_active:
            opening = Opening(self.mission.file, run=self.attempts.session.lane.run.fork())
            await self.app.open(Session(opening, self.app.clock))

    # A frame

    def advance(self) -> bool:
        self.attempts.follow_knobs()
        session = self.attempts.session
        session.tick()
        session.lane.warm_up()
        return session.is_busy or session.lane.effects.is_active(session.now)

    def has_more_to_draw(self) -> bool:
        return self.attempts.session.lane.insights.take_behind()

    def _scene(self, palette: Palette) -> Scene:
        session = self.attempts.session
        time = None if self.app.reduced_motion else session.now
        return scene_of(session.lane, Overlays(), palette, time, None, session.is_blurred)

    def _caption(self, palette: Palette, width: int) -> Sequence[Line]:
        return [] if self.is_briefing else stage_panels.watch_lines(self.attempts, palette, width)

    def _briefing_lines(self, palette: Palette, width: int) -> Sequence[Line]:
        return stage_panels.briefing_lines(self.mission.stage, self.is_briefing, palette, width)

    def _challenge(self, palette: Palette, width: int) -> Sequence[Line]:
        tries = try_lines(self.attempts, palette, width, TRIES_SHOWN) if self.is_roomy else []
        return [*stage_panels.challenge_lines(self.attempts, palette, width), *[[]] * bool(tries), *tries]

    def _update(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        return update_lines(self.attempts.session.lane, None, palette, width, height)

    def _curve(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        return curves.curve_lines(self.attempts.session.lanes, self.mission.curve, palette, width, height, titled=False)
