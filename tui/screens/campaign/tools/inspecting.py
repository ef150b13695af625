"""The debugger: a cursor that reads a cell's values, and the suspects that it helps to choose between."""

from dataclasses import replace

from engine.campaign.challenges import Diagnose
from tui.panels.inspector import inspector_line
from tui.render.lines import Line, Span, bold, muted, padded
from tui.render.palette import Palette
from tui.screens.campaign.sitting import Remark, Sitting
from tui.screens.campaign.tools.tool import CursorTool
from tui.widgets.screen import Hints

BEDSIDE_SPEED = 4  # moves a second, slow enough to read


class InspectingTool(CursorTool):
    NAME, INVITATION = "inspect", "watch it learn"

    def hints(self) -> Hints:
        if self.sitting.round.is_right_or_wrong and not self.sitting.is_undiagnosed:
            return [("enter", "go on")]
        return ("arrows", "inspect"), ("y", "why"), ("n", "step"), ("t", "to the end")

    def lines(self, palette: Palette, width: int, is_active: bool) -> list[Line]:
        session = self.sitting.session
        layer = 0 if session.is_blurred or self.sitting.is_judged else None  # as on the board
        return [inspector_line(session.trainer.state, self.cursor, palette, width, layer)] if is_active else []


class SuspectsTool(InspectingTool):
    INVITATION = "watch it, and look for the cause"

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self._suspects, self._cleared = self.challenge(Diagnose).suspects, set[int]()
        sitting.session.speed = BEDSIDE_SPEED

    def hints(self) -> Hints:
        return (f"1-{len(self._suspects)}", "name it"), *super().hints()

    def type(self, character: str) -> bool:
        if character not in map(str, range(1, len(self._suspects) + 1)):
            return False
        sitting, index = self.sitting, int(character) - 1
        attempt, reply = sitting.attempt, self._suspects[index].reply
        if index == self.challenge(Diagnose).culprit:
            sitting.note(replace(attempt, cause=index))
            sitting.session.speed = BEDSIDE_SPEED if sitting.round.is_right_or_wrong else None
            sitting.remark = Remark("Right", reply, "good")
        else:
            sitting.note(replace(attempt, misses=attempt.misses + (index not in self._cleared)))
            sitting.remark = Remark("Not that", reply, "bad")
            self._cleared.add(index)
        return True

    def confirm(self) -> bool:
        self.sitting.remark = Remark("Not yet", "Name the cause first, by its number. A wrong one costs a star.", "bad")
        return True

    def lines(self, palette: Palette, width: int, is_active: bool) -> list[Line]:
        named: list[Line] = [
            [muted(f"✗ {one.cause}")]
            if index in self._cleared
            else [bold(f"{index + 1} ", palette.accent), Span(one.cause)]
            for index, one in enumerate(self._suspects)
        ]
        if all(len(one.cause) + 4 <= width // 2 for one in self._suspects):
            pairs = (named[first : first + 2] for first in range(0, len(named), 2))
            named = [[span for part in pair for span in padded(part, width // 2)] for pair in pairs]
        return [*super().lines(palette, width, is_active), *named]
