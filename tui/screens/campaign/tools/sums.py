"""Working out updates: the quiz, until enough answers in a row are right."""

from dataclasses import replace

from engine.level.level import Cell
from tui.panels.question import highlighted, prompt, quiz_lines
from tui.panels.stars import gold
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Figure, Scene
from tui.render.lines import Line, Span, bold, highlight, muted
from tui.render.palette import Palette
from tui.screens.campaign.sitting import Sitting
from tui.screens.campaign.tools.tool import Tool
from tui.session.quiz import NUMERALS, Quiz
from tui.widgets.screen import Hints

ROWS, FIELD_WIDTH = 7, 12


class SumsTool(Tool):
    NAME, INVITATION, HOLDS_RUN = "answer", "take the first question", True

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self.quiz, self._typed = Quiz(sitting.session), ""

    def hints(self) -> Hints:
        if self.quiz.answer is not None:
            return [("enter", "go on")]
        return [("0-9", "type"), ("enter", "check"), ("space", "show me")] if self.quiz.question else []

    def type(self, character: str) -> bool:
        if character == " " and self.quiz.is_asking:
            self.quiz.give_up()
            self._note_answer()
        elif character in NUMERALS and self.quiz.answer is None:
            self._typed = (self._typed + character)[:FIELD_WIDTH]
            if self.quiz.question:
                self.quiz.problem = ""
        return character in f" {NUMERALS}"

    def erase(self) -> bool:
        self._typed = self._typed[:-1]
        return True

    def confirm(self) -> bool:
        quiz, sitting = self.quiz, self.sitting
        if sitting.is_judged:
            self.restart()
        elif quiz.is_asking:
            quiz.submit(self._typed)
            self._note_answer()
        elif quiz.streak >= sitting.round.stars[-1] or (quiz.question is None and not quiz.is_busy):
            return False
        elif quiz.answer is not None:
            self._typed = ""
            quiz.ask()
        return True

    def _note_answer(self) -> None:
        if self.quiz.answer is not None:
            self.sitting.note(replace(self.sitting.attempt, answers=(*self.sitting.attempt.answers, self.quiz.answer)))

    def restart(self) -> None:
        self.sitting.change(replace(self.sitting.attempt, answers=()))

    def score_so_far(self) -> float | None:
        return self.quiz.streak

    def tick(self) -> bool:
        if self.quiz.session is not self.sitting.session:
            self.quiz, self._typed = Quiz(self.sitting.session), ""
        self.quiz.tick()
        return self.quiz.is_busy

    @property
    def focus(self) -> Cell | None:
        return self.quiz.session.world.cell_of(self.quiz.state)

    def over(self, scene: Scene, palette: Palette) -> Scene:
        quiz, scene = self.quiz, replace(scene, path=scene.path[:0])
        if quiz.question is None or not quiz.is_asking:
            return scene
        agent = scene.agent and Figure(*quiz.session.world.cell_of(quiz.state))
        layer = BoardLayer.of(quiz.session.world, quiz.layer)
        return highlighted(replace(scene, layer=layer, agent=agent, popups=(), sparks=()), quiz.question, palette)

    def story(self, palette: Palette, width: int) -> list[Line] | None:
        quiz, is_asking = self.quiz, self.quiz.is_asking
        lines = quiz_lines(quiz, palette, width, ROWS - is_asking)
        if is_asking:
            before, after = prompt(quiz, palette)
            field = [
                bold(self._typed, palette.updated),
                highlight(" ", palette.text),
                Span(" " * (6 - len(self._typed))),
            ]
            lines.append([*before, *field, *after])
        return [*lines, *[[]] * (ROWS - len(lines))]

    def progress(self, palette: Palette) -> Line | None:
        wanted = int(self.sitting.round.stars[-1])
        right = min(self.quiz.streak, wanted)
        return [muted("In a row "), bold("● " * right, gold(palette)), muted("○ " * min(wanted - right, 10))]
