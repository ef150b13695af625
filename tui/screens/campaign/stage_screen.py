"""A stage: first its briefing, then its learner playing live under the knobs."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widgets import Static

from tui.panels import curves
from tui.panels.bars import settings_line
from tui.panels.overlays import Overlays, scene_of
from tui.panels.stars import star_line
from tui.panels.update import update_lines
from tui.render.board.scene import Scene
from tui.render.lines import Line, bold, gap
from tui.render.palette import Palette
from tui.reports.charts import TITLES
from tui.screens.campaign import panels
from tui.screens.campaign.ending_screen import EndingScreen
from tui.screens.campaign.panels import try_lines
from tui.screens.campaign.result_screen import ResultScreen
from tui.screens.campaign.stages import Attempts, LoadedStage
from tui.session.session import Opening, Session
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, panel, slowed
from tui.widgets.dialogs import Prose
from tui.widgets.form import Form
from tui.widgets.screen import FREE_PLAY, Hints, KeyAction, Page

# Without panels, the equation is shown only if the board still has three rows a cell after this many others.
OTHER_ROWS = 12
TRIES_SHOWN = 5
SOLVE, WATCH, MORE = "The challenge", "Watch", "More"


class StageScreen(Page):
    ACTIONS = (
        KeyAction("enter", "enter", "Begin, then be scored", lambda s: s.go_on(), SOLVE),
        KeyAction("right", "←→", "Turn the knob", lambda s: s.arrow(0, 1), SOLVE, listed=False),
        KeyAction("down", "↑↓", "Choose a knob", lambda s: s.arrow(1, 0), SOLVE, listed=False),
        KeyAction("left", "", "Turn the knob back", lambda s: s.arrow(0, -1), SOLVE),
        KeyAction("up", "", "The knob above", lambda s: s.arrow(-1, 0), SOLVE),
        KeyAction("b", "b", "The briefing", lambda s: s.brief(not s.is_briefing), SOLVE),
        KeyAction("s", "s", "Solution, after two scores", lambda s: s.reveal(), SOLVE),
        KeyAction("space", "space", "Play or pause", lambda s: s.attempts.control(Session.toggle), WATCH),
        KeyAction("n", "n", "One step", lambda s: s.attempts.control(Session.step), WATCH),
        KeyAction("t", "t", "Turbo, to the budget's end", lambda s: s.attempts.control(Session.toggle_turbo), WATCH),
        KeyAction("plus,equals_sign", "+", "Faster", lambda s: s.attempts.session.change_speed(1), WATCH),
        KeyAction("minus", "-", "Slower", lambda s: s.attempts.session.change_speed(-1), WATCH),
        KeyAction("R", "R", "Restart", lambda s: s.attempts.watch_again(), WATCH),
        KeyAction("o", "o", "Open in the play screen", lambda s: s.open_in_full(), MORE),
        KeyAction("g", "g", "Guess the next update", lambda s: s.open_quiz(), MORE),
        KeyAction("h", "h", "Beat the agent, by hand", lambda s: s.app.duel(s.attempts.session), MORE),
        FREE_PLAY._replace(group=MORE),
        KeyAction("escape", "Esc", "Leave the stage", Page.leave, MORE),
    )
    HELP = """\
The board: one run with your knobs. It may be lucky or unlucky, so the score is a mean over many runs.
Numbers: each is the Q-value of the move toward its side. The orange one was just updated, from the violet one.
Return: the total reward of one episode.
Solved: always taking the best-looking move now reaches a goal, and earns nearly as much as the best policy does."""

    def __init__(self, loaded: LoadedStage) -> None:
        super().__init__()
        self.loaded, self.attempts = loaded, Attempts(loaded, self.app.clock)
        self._has_begun = self._is_in_quiz = False
        self._form = Form(lambda _: panels.knob_fields(self.attempts), self.attempts.turned)
        self._briefing = Prose(can_focus=False)
        self._board = Board(self._scene, self._caption)
        self._challenge = Canvas(self._challenge_lines, id="challenge")
        self.add_class("briefing")

    @property
    def is_briefing(self) -> bool:
        return self.has_class("briefing")

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        state, stars = self.attempts.session.trainer.state, self.app.progress.stars(self.loaded.key)
        title = [bold(self.loaded.title), gap(1), *star_line(stars, palette)]
        return title, settings_line(state.settings, state.now.epsilon, palette.accent, self.is_roomy)

    def body(self) -> ComposeResult:
        slow = partial(slowed, while_=lambda: self.attempts.session.is_blurred)
        with Container(id="main"):
            with Vertical():
                yield panel(self._board, "One run, with your knobs")
                yield panel(Canvas(slow(self._update_lines), id="update"), "Last update")
            with Container(id="side"):
                with panel(self._briefing, "Briefing"):
                    yield Static(self.loaded.stage.briefing, markup=False)
                    yield Static(panels.invitation(self.loaded.stage), id="invitation")
                yield panel(self._form, "Knobs")
                yield panel(self._challenge, "Challenge")
                yield panel(Canvas(slow(self._curve), id="curve"), TITLES[self.loaded.curve])

    def hints(self) -> Hints:
        if self.is_briefing:
            return ("enter", "begin"), ("f", "free play"), ("esc", "leave"), ("?", "help")
        turn = "←→" if len(self.loaded.stage.knobs) == 1 else "↑↓←→"
        solution = [("s", "solution")] if self.attempts.offers_solution else []
        first = ("?", "help"), (turn, "knobs"), ("enter", "score"), *solution
        more = ("b", "briefing"), ("o", "open"), ("f", "free play"), ("h", "duel"), ("g", "quiz")
        toggle = "pause" if self.attempts.session.is_busy else "play"
        return *first, *more, ("space", toggle), ("n", "step"), ("t", "turbo"), ("esc", "leave")

    def on_resize(self) -> None:
        self.set_class(3 * self.loaded.world.level.rows + OTHER_ROWS > self.app.size.height, "crowded")

    async def on_screen_resume(self) -> None:
        """A quiz pauses the run. Any other screen leaves it as it was."""
        await self._form.update_rows()  # the result's screen can turn the knobs to the solution
        if self._is_in_quiz and self.is_active:
            self._is_in_quiz = False
            self.attempts.keep_to_budget()
            self._play_on()

    def on_select_changed(self) -> None:
        self.wake()

    # Commands

    def brief(self, shown: bool) -> None:
        self.set_class(shown, "briefing")
        self._form.move()
        self._play_on()

    def _play_on(self) -> None:
        session = self.attempts.session
        session.pause() if self.is_briefing or session.is_over else session.play()

    async def reveal(self) -> None:
        self.attempts.reveal_solution()
        await self._form.update_rows()
        self.brief(False)

    async def arrow(self, down: int, right: int) -> None:
        if self.is_briefing:
            self._briefing.scroll_relative(y=down)
        elif down:
            self._form.move(down)
        else:
            await self._form.step(right)

    async def go_on(self) -> None:
        if not self.is_briefing:
            await self.app.push_screen(ResultScreen(self.attempts, self._move_on))
            return
        self.brief(False)
        if self.loaded.stage.predict and not self._has_begun:
            await self.open_quiz(is_opening=True)
        self._has_begun = True

    async def open_quiz(self, is_opening: bool = False) -> None:
        self.attempts.follow_knobs()
        self._is_in_quiz = True
        await self.app.quiz(self.attempts.session, is_opening)

    async def _move_on(self) -> None:
        if following := self.loaded.following:
            await self.app.switch_screen(StageScreen(following))
        elif self.loaded.number:
            await self.app.switch_screen(EndingScreen())
        else:
            await self.leave()

    async def open_in_full(self) -> None:
        """On a copy of the run, so that what is changed there leaves the stage as it is."""
        self.attempts.follow_knobs()
        await self.app.open(Opening(self.loaded.file, run=self.attempts.session.trainer.run.fork()))

    # A frame

    def advance(self) -> bool:
        self.attempts.follow_knobs()
        session = self.attempts.session
        session.tick()
        session.trainer.warm_up()
        return session.is_moving

    def has_more_to_draw(self) -> bool:
        return self.attempts.session.trainer.analysis.take_behind()

    def _scene(self, palette: Palette) -> Scene:
        session = self.attempts.session
        time = None if self.app.reduced_motion else session.now
        # The stages teach Q-values, so they show wherever each has its own side, and not only where they have air.
        view = self._board.camera.view
        has_room = view and not view.zoom.is_stack and view.zoom.holds_q(session.world.level)
        overlays = Overlays("Q-values" if has_room and not session.trainer.state.settings.plans else None)
        return scene_of(session.trainer, overlays, palette, time, None, session.is_blurred)

    def _caption(self, _: Scene | None, palette: Palette, width: int) -> Sequence[Line]:
        return [] if self.is_briefing else panels.watch_lines(self.attempts, palette, width)

    def _update_lines(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        # Another rule's target would mean nothing until a stage lets the player choose between rules.
        contrasts_rules = "agent" in self.loaded.stage.knobs
        return update_lines(self.attempts.session.trainer, None, palette, width, height, contrasts_rules)

    def _challenge_lines(self, palette: Palette, width: int, _: int) -> Sequence[Line]:
        tries = try_lines(self.attempts, palette, width, TRIES_SHOWN) if self.is_roomy else []
        lines = [*panels.challenge_lines(self.attempts, palette, width), *([[]] if tries else []), *tries]
        self._challenge.styles.height = len(lines) + self._challenge.gutter.height
        return lines

    def _curve(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        trainers = self.attempts.session.trainers
        return curves.curve_lines(trainers, self.loaded.curve, palette, width, height, titled=False)
