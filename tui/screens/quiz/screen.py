"""Predict the update: the run waits while the player works out the next new value."""

import re
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from engine.wording import counted
from tui.panels.overlays import Overlays, scene_of
from tui.panels.question import highlighted, prompt, quiz_lines
from tui.panels.stars import gold
from tui.render.board.scene import Scene
from tui.render.lines import Line, bold, muted, width_of
from tui.render.palette import Palette
from tui.session.quiz import NUMERALS, Quiz
from tui.session.session import Session
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, panel
from tui.widgets.form import TextField
from tui.widgets.screen import FREE_PLAY, Hints, KeyAction, Page

OPENING_QUESTIONS = 3


class AnswerField(TextField):
    def __init__(self, on_edit: Callable[[], object]) -> None:
        super().__init__("", on_edit)
        self.restrict = f"[ {re.escape(NUMERALS)}]*"

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Other characters are left to be commands."""
        return character is not None and character in NUMERALS


class QuizScreen(Page):
    ACTIONS: ClassVar[Sequence[KeyAction]] = (
        KeyAction("enter", "enter", "Check, then go on", lambda s: s.go_on()),
        KeyAction("space", "space", "Show me the working", lambda s: s.quiz.give_up()),
        KeyAction("escape", "Esc", "Stop", Page.leave),
    )
    HELP = """\
The target: the reward r, plus γ times the value ahead, which comes from the violet cell.
The new value: the old one, in orange, moved a share α of the way to the target.
A sweep: each move is worth its reward plus γ times the value where it lands, averaged over where that may be.
Skipping: moves that change nothing, or repeat an earlier question, are played without asking."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.quiz = Quiz(session)
        self._board = Board(self._scene)
        self._typed = AnswerField(self._retype)
        self._lead = Canvas(lambda palette, *_: prompt(self.quiz, palette)[:1])
        self._prompt = Horizontal(self._lead, self._typed, Canvas(lambda palette, *_: prompt(self.quiz, palette)[1:]))
        self._facts = Canvas(self._fact_lines)
        self._question = Vertical(self._facts, self._prompt, id="question")

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        quiz = self.quiz
        settings = quiz.session.trainer.state.settings
        rule, unit = bold(settings.title, palette.accent), "sweep" if settings.plans else "move"
        skipped = muted(f"  {counted(quiz.skipped, unit)} on" if quiz.skipped else "")
        streak = bold(f"★ streak {quiz.streak}", gold(palette) if quiz.streak else palette.muted)
        return [bold("Predict the update  "), rule, skipped], [muted(self._tally()), streak]

    def _tally(self) -> str:
        return f"{self.quiz.right} of {self.quiz.answered} right  " if self.quiz.answered else ""

    def body(self) -> ComposeResult:
        yield panel(self._board, "Board")
        yield panel(self._question, "Your turn")

    def hints(self) -> Hints:
        if self.quiz.answer is not None:
            return ("enter", "next question"), ("esc", "stop"), ("?", "help")
        asking = ("0-9", "type"), ("enter", "check"), ("space", "show me")
        return *asking * self.quiz.is_asking, ("esc", "stop"), ("?", "help")

    async def go_on(self) -> None:
        quiz = self.quiz
        if quiz.answer is not None:
            quiz.ask()
            self._typed.clear()
            self._show_prompt()
        elif quiz.question is None and not quiz.is_busy:
            await self.leave()
        else:
            quiz.submit(self._typed.value)

    def _retype(self) -> None:
        if self.quiz.question:
            self.quiz.problem = ""
        self.wake()

    def _show_prompt(self) -> None:
        """An answer can be typed while its question is still being looked for."""
        quiz = self.quiz
        self._prompt.display = quiz.answer is None and (quiz.is_busy or quiz.question is not None)
        self._lead.styles.width = width_of(prompt(quiz, self._lead.palette)[0])
        self.set_focus(self._typed if self._prompt.display else None)

    def advance(self) -> bool:
        session = self.quiz.session
        self.quiz.tick()
        self._show_prompt()
        self._board.follow = session.world.cell_of(self.quiz.state)
        return self.quiz.is_busy or session.is_moving

    def _fact_lines(self, palette: Palette, width: int, _: int) -> list[Line]:
        lines = quiz_lines(self.quiz, palette, width, self._question.size.height - self._prompt.display)
        self._facts.styles.height = max(1, len(lines))
        return lines

    def _scene(self, palette: Palette) -> Scene:
        quiz, session = self.quiz, self.quiz.session
        time = None if quiz.answer is None or self.app.reduced_motion else session.now
        scene = scene_of(
            session.trainer, Overlays(path=False, pinned=quiz.layer), palette, time, None, quiz.answer is None
        )
        return highlighted(scene, quiz.question, palette) if quiz.question and quiz.is_asking else scene


class OpeningQuiz(QuizScreen):
    """A few questions, on the way from a stage's briefing to its challenge."""

    ACTIONS = (*QuizScreen.ACTIONS, FREE_PLAY)

    @property
    def _is_finished(self) -> bool:
        return self.quiz.answered >= OPENING_QUESTIONS

    def _tally(self) -> str:
        return f"question {self.quiz.answered + (self.quiz.answer is None)} of {OPENING_QUESTIONS}  "

    def hints(self) -> Hints:
        own = [("enter", "on to the challenge")] if self._is_finished else [*super().hints()[:-2], ("esc", "skip")]
        return *own, ("f", "free play"), ("?", "help")

    async def go_on(self) -> None:
        await (self.leave() if self._is_finished else super().go_on())
