"""Being scored over many seeds, and the stars that come of it."""

import math
from collections.abc import Awaitable, Callable

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from engine.campaign.progress import MOST_STARS
from engine.errors import InputError
from tui.panels.stars import EFFECT_SECONDS, large_stars
from tui.render.lines import Line, bold, muted, paragraph
from tui.render.palette import Palette
from tui.screens.campaign import panels
from tui.screens.campaign.panels import knobs_text
from tui.screens.campaign.stages import Attempts, Try
from tui.session.background_experiment import BackgroundExperiment
from tui.widgets.canvas import Canvas, panel
from tui.widgets.dialogs import Prose
from tui.widgets.screen import FREE_PLAY, SCROLL, Hints, KeyAction, Page


class ResultScreen(Page):
    ACTIONS = (
        KeyAction("enter", "enter", "Go on; with stars left, retry", lambda s: s.go_on()),
        KeyAction("n", "n", "Next stage", lambda s: s.next_stage()),
        KeyAction("r,escape", "r", "Try again (also Esc)", Page.leave),
        KeyAction("s", "s", "Solution, after two scores", lambda s: s.reveal()),
        SCROLL,
        FREE_PLAY,
    )
    HELP = """\
The score: a mean over many fixed seeds, so the same knobs always earn the same stars.
The curve: the mean over those seeds at each episode, with its 95% confidence band. The grey one is the try before."""

    def __init__(self, attempts: Attempts, move_on: Callable[[], Awaitable[None]]) -> None:
        super().__init__()
        self.attempts, self._move_on = attempts, move_on
        self.trial = BackgroundExperiment(attempts.experiment())
        self.latest: Try | None = None
        self._error: InputError | None = None
        self._lesson = Static()
        self._scored_at = math.inf

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        attempts = self.attempts
        seeds = muted(f"  {attempts.stage.runs:,} seeds")
        return [bold(attempts.loaded.title)], [bold(knobs_text(attempts.knobs), palette.accent), seeds]

    def body(self) -> ComposeResult:
        with Horizontal(id="award"):
            yield Canvas(self._stars)
            yield Canvas(self._verdict)
        with Horizontal():
            yield panel(Canvas(self._curve, id="curve"), panels.CURVE_TITLES[self.attempts.loaded.curve])
            yield panel(Canvas(self._tries), "Your tries")
        yield panel(Prose(self._lesson), "Lesson")

    def hints(self) -> Hints:
        if self.latest is None:
            return ("esc", "back"), ("f", "free play")
        onward = "next stage" if self.attempts.loaded.following else "finish"
        if self._has_won:
            return ("enter", onward), ("r", "try other knobs"), ("f", "free play"), ("?", "help")
        solution = [("s", "solution")] if self.attempts.offers_solution else []
        return ("enter", "try again"), ("n", onward), *solution, ("f", "free play"), ("?", "help")

    def on_unmount(self) -> None:
        self.trial.experiment.cancel()

    @property
    def _has_won(self) -> bool:
        return self.latest is not None and self.latest.score.stars == MOST_STARS

    @property
    def _is_scoring(self) -> bool:
        return self.latest is None and self._error is None

    async def go_on(self) -> None:
        if self._has_won:
            await self.next_stage()
        elif not self._is_scoring:
            await self.leave()

    async def next_stage(self) -> None:
        """Not before the score is in, or its stars would be lost."""
        if not self._is_scoring:
            await self.leave()
            await self._move_on()

    async def reveal(self) -> None:
        self.attempts.reveal_solution()
        await self.leave()

    # A frame

    def advance(self) -> bool:
        if self.trial.is_running:
            return True
        if self._is_scoring:
            self._take_score()
        return self.latest is not None and self.effect_age(self._scored_at) < EFFECT_SECONDS

    def _take_score(self) -> None:
        try:
            if self.trial.error:
                raise self.trial.error
            latest = self.attempts.score(self.trial.experiment)
        except InputError as error:
            self._error = error
            return
        self.latest, self._scored_at = latest, self.app.clock()
        label = "" if self.is_roomy else "Lesson: "
        self._lesson.update(Content.assemble((label, "$warning bold"), self.attempts.stage.lesson))
        try:
            self.app.progress.record(self.attempts.loaded.key, latest.score.stars)
        except InputError as error:
            self.app.complain(InputError(f"Your stars count until you quit, but were not saved. {error}"))

    def _stars(self, palette: Palette, width: int, height: int) -> list[Line]:
        stars = self.latest.score.stars if self.latest else 0
        return large_stars(stars, self.effect_age(self._scored_at), palette, width, height)

    def _verdict(self, palette: Palette, width: int, height: int) -> list[Line]:
        if self.latest:
            lines = panels.verdict_lines(self.attempts.stage, self.latest, palette, width)
        elif self._error:
            lines = paragraph(f"These knobs cannot be scored: {self._error}.", width, palette.bad)
        else:
            lines = panels.progress_lines(self.trial, palette, width)
        return [*[[]] * ((height - len(lines)) // 2), *lines]

    def _curve(self, palette: Palette, width: int, height: int) -> list[Line]:
        return panels.curve_lines(self.attempts, palette, width, height) if self.latest else []

    def _tries(self, palette: Palette, width: int, height: int) -> list[Line]:
        return panels.try_lines(self.attempts, palette, width, height) if self.latest else []
