"""Predict the update: the run waits while the player works out the next new value."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult

from engine.wording import counted
from tui.board.scene import Scene
from tui.draw.lines import BOLD, Line, Span
from tui.game.page import FREE_PLAY, Hints, Page, panel
from tui.game.questioning import Quiz, why_no_quiz
from tui.game.quiz_panels import highlighted, quiz_lines
from tui.game.stars import gold
from tui.palette import Palette
from tui.play.overlays import Overlays, scene_of
from tui.session.session import Session
from tui.widgets.base import Action
from tui.widgets.board import Board
from tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from tui.play.screen import PlayScreen

TYPING = {**{digit: digit for digit in "0123456789e"}, "minus": "-", "full_stop,comma": "."}
OPENING_QUESTIONS = 3


async def quiz_played_run(screen: "PlayScreen") -> None:
    if reason := why_no_quiz(screen.session.lane.state.settings):
        screen.session.say(reason)
    elif screen.is_active:
        await screen.app.push_screen(QuizScreen(screen.session))


def _type(screen: "QuizScreen", character: str) -> None:
    screen.quiz.type(character)


class QuizScreen(Page):
    ACTIONS: ClassVar[Sequence[Action]] = (
        Action("enter", "enter", "Check, then go on", lambda screen: screen.go_on()),
        Action("space", "space", "Show me the working", lambda screen: screen.quiz.give_up()),
        *(Action(key, "", "Type", partial(_type, character=character)) for key, character in TYPING.items()),
        Action("backspace", "", "Erase", lambda screen: screen.quiz.erase()),
        Action("escape", "Esc", "Stop", Page.leave),
    )
    HELP = """\
The target: the reward r, plus γ times the value ahead, which comes from the violet cell.
The new value: the old one, in orange, moved a share α of the way to the target.
Skipping: moves that change nothing, or repeat an earlier question, are played without asking."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.quiz = Quiz(session)
        self._board = Board(self._scene)

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        quiz = self.quiz
        title = Span("Predict the update  ", palette.text, flags=BOLD)
        rule = Span(quiz.session.lane.state.settings.title, palette.accent, flags=BOLD)
        skipped = Span(f"  {counted(quiz.skipped, 'move')} on" * bool(quiz.skipped), palette.muted)
        streak = Span(f"★ streak {quiz.streak}", gold(palette) if quiz.streak else palette.muted, flags=BOLD)
        return [title, rule, skipped], [Span(self._tally(), palette.muted), streak]

    def _tally(self) -> str:
        return f"{self.quiz.right} of {self.quiz.answered} right  " * bool(self.quiz.answered)

    def body(self) -> ComposeResult:
        yield panel(self._board, "Board")
        yield panel(Sheet(partial(quiz_lines, self.quiz), id="question"), "Your turn")

    def hints(self) -> Hints:
        if self.quiz.answer is not None:
            return ("enter", "next question"), ("esc", "stop"), ("?", "help")
        asking = ("0-9", "type"), ("enter", "check"), ("space", "show me")
        return *asking * self.quiz.is_asking, ("esc", "stop"), ("?", "help")

    async def go_on(self) -> None:
        quiz = self.quiz
        if quiz.answer is not None:
            quiz.ask()
        elif quiz.question is None and not quiz.is_busy:
            await self.leave()
        else:
            quiz.submit()

    def advance(self) -> bool:
        session = self.quiz.session
        self.quiz.tick()
        self._board.follow = session.world.cell_of(session.lane.state.now.state)
        return self.quiz.is_busy or session.lane.effects.is_active(session.now)

    def _scene(self, palette: Palette) -> Scene:
        quiz, session = self.quiz, self.quiz.session
        moving = quiz.answer is not None and not self.app.reduced_motion
        scene = scene_of(
            session.lane, Overlays(path=False), palette, session.now if moving else None, None, quiz.answer is None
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
